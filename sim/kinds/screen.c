/* Labels, banners, questions, chat and cameras, which have no place in the world. sim/systems/screen.c keeps them. */
#include "sim/systems/screen.h"
#include "base/utf8.h"
#include "sim/kinds/declare.h"

#define SYSTEM SYSTEM_SCREEN

static bool show(const command_call *call) {
    orr_world *world = call->world;
    const __typeof__(call->command->show) *given = &call->command->show;
    if (!needs_audience(call, given->team)) return false;
    label *shown = label_find(world, given->key, call->command->ship, given->team);
    if (!*given->text) {
        if (shown) label_remove(world, shown);
        return true;
    }
    if (!shown && !needs_space(call, world->labels.pool.count - world->labels.gone, LABELS_MAX, "labels")) return false;
    if (!shown) shown = label_add(world, given->key, call->command->ship, given->team);
    shown->value = given->value;
    shown->max = given->max;
    shown->expires_tick = given->seconds > 0 ? world->tick + 1 + most_int(1, ticks_in(world, given->seconds)) : 0;
    memset(shown->text, 0, sizeof shown->text);
    memcpy(shown->text, given->text, strlen(given->text));
    world->screen_edits++;
    return true;
}

static bool raise_banner(const command_call *call) {
    if (!needs_audience(call, call->command->announce.team)) return false;
    orr_event *event = announce(call->world, ORR_EVENT_ANNOUNCE, call->command->ship, (vec3){0});
    event->team = call->command->announce.team;
    event->text = event_text(call->world, call->command->announce.text);
    return true;
}

static bool ask(const command_call *call) {
    size_t asked = call->world->questions.pool.count - call->world->questions.gone;
    if (!needs_ship(call) || !needs_space(call, asked, QUESTIONS_MAX, "questions")) return false;
    *call->created = question_add(call->world, call->command);
    return true;
}

static bool choose(const command_call *call) {
    if (!needs_ship(call)) return false;
    const __typeof__(call->command->choose) *answer = &call->command->choose;
    question *open = question_open_for(call->world, call->ship->id);
    if (!open) return REFUSE(call->error, "ship", "ship %" PRId64 " has no question to answer", call->ship->id);
    if (strcmp(open->key, answer->key) != 0)
        return REFUSE(call->error, "key", "the question open for ship %" PRId64 " is \"%s\", not \"%s\"", open->ship,
                      open->key, answer->key);
    if ((size_t)answer->choice > open->choices.count)
        return REFUSE(call->error, "choice", "choice is %" PRId64 "; \"%s\" has the choices 1 to %zu", answer->choice,
                      open->key, open->choices.count);
    question_answer(call->world, open, answer->choice, false);
    return true;
}

/* Neither event of chat has a place, so none can give a hidden ship away. */
static void announce_line(orr_world *world, orr_event_type type, const ship *speaker, int64_t ship, int64_t team,
                          const char *text) {
    orr_event *event = announce(world, type, ship, (vec3){0});
    event->team = team;
    event->text = event_text(world, text);
    if (!speaker) return;
    event->other = speaker->id;
    memcpy(event->name, speaker->name, sizeof event->name);
}

static bool needs_words(const command_call *call, char *text) {
    utf8_make_plain(text);
    return *text || REFUSE(call->error, "text", "text has nothing in it to read");
}

static bool speak(const command_call *call) {
    __typeof__(call->command->speak) *line = &call->command->speak;
    if (!needs_ship(call) || !needs_words(call, line->text)) return false;
    if (line->to_team && call->ship->team == 0)
        return REFUSE(call->error, "to_team", "ship %" PRId64 " is on no team", call->ship->id);
    int64_t team = line->to_team ? call->ship->team : 0;
    announce_line(call->world, ORR_EVENT_SAY, call->ship, call->ship->id, team, line->text);
    if (line->pass_on) announce_line(call->world, ORR_EVENT_CHAT, call->ship, 0, team, line->text);
    return true;
}

static bool say(const command_call *call) {
    __typeof__(call->command->say) *line = &call->command->say;
    if (!allows_ship(call, "from", line->from) || !needs_audience(call, line->team) || !needs_words(call, line->text))
        return false;
    const ship *speaker = ship_find(call->world, line->from);
    announce_line(call->world, ORR_EVENT_CHAT, speaker, call->command->ship, line->team, line->text);
    return true;
}

static bool set_camera(const command_call *call) {
    const __typeof__(call->command->set_camera) *given = &call->command->set_camera;
    if (!needs_audience(call, 0) || !allows_ship(call, "follow", given->follow)) return false;
    *(call->ship ? &call->ship->camera : &call->world->camera) =
        (orr_camera){given->follow, given_or(given->x, 0), given_or(given->y, 0), given->x != ORR_AUTO};
    return true;
}

static bool check_camera(const orr_command *command, orr_error *error) {
    const __typeof__(command->set_camera) *given = &command->set_camera;
    if (!check_optional_place(PLACE_OF(given), error)) return false;
    return !given->follow || given->x == ORR_AUTO || REFUSE(error, "follow", "give follow, or x and y, not both");
}

/* clang-format off */
#define VALUE_MAX 1e15
#define CHOICES .min = 1, .max = ORR_TEXT_SIZE - 1, .length_min = 1, .length_max = ORR_CHOICES_MAX
#define LINE(command) \
    ARGUMENT(command, text, .length_min = 1, .length_max = ORR_CHAT_SIZE - 1, .required = true, .doc = "The line.")
#define AUDIENCE(command) \
    OPTIONAL_SHIP("Only for this ship."), TEAM(command, "Only for this team. With neither, it is for all.")

static const field label_fields[] = {
    ROW(labels, id, ENTITY_ID),
    ROW(labels, key, UP_TO(ORR_NAME_SIZE, "Its key.")),
    ROW(labels, text, UP_TO(ORR_TEXT_SIZE, "Its text.")),
    ROW(labels, value, WITHIN(-VALUE_MAX, VALUE_MAX, "How full a bar is.")),
    ROW(labels, max, WITHIN(0, VALUE_MAX, "A full bar's value, or 0.")),
    ROW(labels, ship, WITHIN(0, SHIP_ID_MAX, "The ship that it is for, or 0.")),
    ROW(labels, team, WITHIN(0, ORR_TEAM_MAX, "The team that it is for, or 0.")),
    ROW(labels, expires_tick, WHOLE("The first tick without it, or 0.")),
};

static const field question_fields[] = {
    ROW(questions, id, ENTITY_ID),
    ROW(questions, ship, WITHIN(1, SHIP_ID_MAX, "The ship that is asked.")),
    ROW(questions, key, UP_TO(ORR_NAME_SIZE, "Its key.")),
    ROW(questions, text, UP_TO(ORR_TEXT_SIZE, "Its text.")),
    ROW(questions, choices, CHOICES, .doc = "Its choices."),
    ROW(questions, seconds, WITHIN(0, DURATION_MAX_S, "Its time limit, or 0.")),
    ROW(questions, open, .doc = "False while it waits behind another."),
    ROW(questions, opened_tick, WHOLE("When it opened.")),
    ROW(questions, deadline_tick, WHOLE("When its first choice is taken, or 0.")),
};

static const field camera_fields[] = {
    ONE(camera, follow, WITHIN(0, SHIP_ID_MAX, "The ship that spectators watch, or 0."), .since = 3),
    ONE(camera, fixed, .doc = "Whether all watch a place.", .since = 3),
    ONE(camera, x, WITHIN(-PLACE_MAX, PLACE_MAX, "That place."), .since = 3),
    ONE(camera, y, WITHIN(-PLACE_MAX, PLACE_MAX, "That place."), .since = 3),
};

static const field screen_system[] = {LATE_NEXT_ID(labels, 2)};

static const table tables[] = {
    MANY("labels", label_fields, labels, LABELS_MAX, REHASHED, "Labels and bars."),
    MANY("questions", question_fields, questions, QUESTIONS_MAX, REHASHED, "Questions without an answer yet."),
    SINGLE("camera", camera_fields, "The camera of whoever has none of their own."),
    SINGLE("systems.screen", screen_system, "Bookkeeping for labels and questions, which share their ids."),
};

static const command_def commands[] = {
    [ORR_CMD_SHOW] = {show, .schema = SCHEMA("show",
        "Puts a label or a bar on screen, in place of any with the same key and audience.",
        NAME(show, key, "Its name."), TEXT(show, "Its text; none removes it."),
        NUMBER(show, value, 0, -VALUE_MAX, VALUE_MAX, "How full the bar is."),
        NUMBER(show, max, 0, 0, VALUE_MAX, "A full bar's value; 0 for text alone."),
        NUMBER(show, seconds, 0, 0, DURATION_MAX_S, "How long it stays; 0 for the rest of the round."),
        AUDIENCE(show))},
    [ORR_CMD_ANNOUNCE] = {raise_banner, .schema = SCHEMA("announce",
        "Shows a banner for a moment.",
        TEXT(announce, "Its text.", .length_min = 1, .required = true), AUDIENCE(announce))},
    [ORR_CMD_ASK] = {ask, .schema = SCHEMA("ask",
        "Asks a ship a question, once it has answered any earlier ones.", SHIP,
        NAME(ask, key, "Its name, which the answer repeats."), TEXT(ask, "The question."),
        ARGUMENT(ask, choices, CHOICES, .required = true, .doc = "The choices."),
        NUMBER(ask, seconds, 0, 0, DURATION_MAX_S, "Time from its opening until the first choice is taken; 0 for no limit."))},
    [ORR_CMD_CHOOSE] = {choose, .schema = SCHEMA("choose",
        "Answers a ship's open question.", SHIP,
        NAME(choose, key, "The question's."),
        NUMBER(choose, choice, 1, 1, ORR_CHOICES_MAX, "Its number, from 1.", .required = true))},
    [ORR_CMD_SPEAK] = {speak, .since = 3, .schema = SCHEMA("speak",
        "Is what a player typed. It gives a say event.", SHIP, LINE(speak),
        ARGUMENT(speak, to_team, .doc = "Whether it is only for the ship's team."),
        ARGUMENT(speak, pass_on, .doc = "Whether it goes straight into the chat, as when no mode has on.say."))},
    [ORR_CMD_SAY] = {say, .since = 3, .schema = SCHEMA("say",
        "Puts a line in the chat.", LINE(say),
        NUMBER(say, from, 0, 0, SHIP_ID_MAX, "The ship that says it; 0 for the game itself."), AUDIENCE(say))},
    [ORR_CMD_SET_CAMERA] = {set_camera, check_camera, .since = 3, .schema = SCHEMA("set_camera",
        "Points a player's view at a ship or a place for this round, or with neither gives it back.",
        OPTIONAL_SHIP("The player's. Without it, a place is for everybody, and a ship to follow is for spectators."),
        NUMBER(set_camera, follow, 0, 0, SHIP_ID_MAX, "The ship to watch, until that leaves or the player's respawns."),
        PLACE(set_camera, x, ORR_AUTO, "The middle of the view."), PLACE(set_camera, y, ORR_AUTO, "Given together with x."))},
};

static const schema events[] = {
    [ORR_EVENT_ANNOUNCE] = SCHEMA("announce", "A command raised a banner.", HAS(ship, "The ship that it is for, or 0."),
        HAS(team, "The team that it is for, or 0."), HAS(text, "Its text.")),
    [ORR_EVENT_CHOICE] = SCHEMA("choice", "A question was answered.", EVENT_SHIP, AS("key", name, "The question's."),
        AS("choice", amount, "Its number, from 1."), HAS(text, "The choice's text."),
        HAS(timed_out, "Whether the time limit chose.")),
    [ORR_EVENT_SAY] = SCHEMA("say", "A player typed a line. Clients are not sent this.", EVENT_SHIP, HAS(name, "Its name."),
        HAS(team, "Its team if the line is only for that, or 0."), HAS(text, "The line.")),
    [ORR_EVENT_CHAT] = SCHEMA("chat", "A line went into the chat. Clients get it as a message of its own.",
        AS("from", other, "The ship that said it, or 0."), HAS(name, "That ship's name."),
        HAS(ship, "The ship that it is for, or 0."), HAS(team, "The team that it is for, or 0."), HAS(text, "The line.")),
};
/* clang-format on */

const declarations screen_declarations = {"screen", 2, .tables = LIST(tables), .commands = LIST(commands),
                                          .events = LIST(events)};
