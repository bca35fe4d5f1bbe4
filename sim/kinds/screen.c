/* Labels, banners and questions, which have no place in the world. sim/systems/screen.c keeps them. */
#include "sim/systems/screen.h"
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

/* clang-format off */
static const field tunables[] = {
    TUNABLE(game.id, 0, 0, 0, FIXED, "Whose matches these are. Without it, a game is known by the name of its mode's "
            "first file.", .length_max = GAME_ID_BYTES_MAX, .cosmetic = true, .since = 3),
    TUNABLE(game.buttons, 4, 0, 4, LIVE, "How many action buttons, from the first, players are offered while a mode or "
            "a subscriber listens to button events. One with an ability is always offered.", .legacy = 2,
            .cosmetic = true, .since = 3),
};

#define VALUE_MAX 1e15
#define CHOICES .min = 1, .max = ORR_TEXT_SIZE - 1, .length_min = 1, .length_max = ORR_CHOICES_MAX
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

static const field screen_system[] = {LATE_NEXT_ID(labels, 2)};

static const table tables[] = {
    MANY("labels", label_fields, labels, LABELS_MAX, REHASHED, "Labels and bars."),
    MANY("questions", question_fields, questions, QUESTIONS_MAX, REHASHED, "Questions without an answer yet."),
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
};

static const schema events[] = {
    [ORR_EVENT_ANNOUNCE] = SCHEMA("announce", "A command raised a banner.", HAS(ship, "The ship that it is for, or 0."),
        HAS(team, "The team that it is for, or 0."), HAS(text, "Its text.")),
    [ORR_EVENT_CHOICE] = SCHEMA("choice", "A question was answered.", EVENT_SHIP, AS("key", name, "The question's."),
        AS("choice", amount, "Its number, from 1."), HAS(text, "The choice's text."),
        HAS(timed_out, "Whether the time limit chose.")),
};
/* clang-format on */

const declarations screen_declarations = {
    "screen", 2, LIST(tunables), .tables = LIST(tables), .commands = LIST(commands), .events = LIST(events)};
