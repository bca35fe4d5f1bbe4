#include "client/view/stage/effects.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"
#include "client/view/stage/maths.h"
#include "client/view/stage/standings.h"

static void add_mark(effects *effects, mark mark) {
    effects->marks[effects->mark_total++ % MARKS_MAX] = mark;
}

void effects_add_gain(effects *effects, int64_t ship, int64_t xp, double start_s) {
    if (ship != effects->gaining_ship) effects->gain_total = 0;
    effects->gaining_ship = ship;
    const gain *last = &effects->gains[(effects->gain_total - 1) % GAINS_MAX];
    bool continues = effects->gain_total > 0 && start_s - last->start_s < POPUP_LIFE_S;
    int64_t running_xp = xp + (continues ? last->running_xp : 0);
    effects->gains[effects->gain_total++ % GAINS_MAX] =
        (gain){running_xp < ORR_INT_MAX ? running_xp : ORR_INT_MAX, start_s};
}

popup effects_popup(const effects *effects, int64_t ship, double time_s) {
    if (ship != effects->gaining_ship) return (popup){0};
    for (size_t back = 1; back <= effects->gain_total && back <= GAINS_MAX; back++) {
        const gain *gain = &effects->gains[(effects->gain_total - back) % GAINS_MAX];
        double age_s = time_s - gain->start_s;
        if (age_s >= 0) return (popup){age_s < POPUP_LIFE_S ? gain->running_xp : 0, age_s};
    }
    return (popup){0};
}

void effects_add_notice(effects *effects, int64_t ship, double start_s, const char *format, ...) {
    notice *added = &effects->notices[effects->notice_total++ % NOTICES_MAX];
    *added = (notice){.ship = ship, .start_s = start_s};
    va_list values;
    va_start(values, format);
    vsnprintf(added->text, sizeof added->text, format, values);
    va_end(values);
}

static int64_t whole(const mirror_event *event, const char *key) {
    return (int64_t)clamp(mirror_event_number(event, key), 0, (double)ORR_INT_MAX);
}

static bool is(const mirror_event *event, const char *name) {
    return strcmp(event->name, name) == 0;
}

static void mark_the_place(effects *effects, const mirror_event *event, double start_s) {
    static const struct {
        const char *event;
        mark_kind kind;
        double life_s;
    } rows[] = {
        {"death", MARK_BLAST, 0.7},     {"asteroid_broken", MARK_RUBBLE, 0.6}, {"join", MARK_ARRIVAL, 0.6},
        {"respawn", MARK_ARRIVAL, 0.6}, {"bounce", MARK_BUMP, 0.25},           {"level_up", MARK_LEVEL, 1.3},
        {"talent", MARK_TALENT, 1.3},   {"compress", MARK_PULSE, 1.0},         {"actor_died", MARK_POP, 0.3},
        {"blast", MARK_SHOCK, 0.45},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (!is(event, rows[i].event)) continue;
        orr_point place = {mirror_event_number(event, "x"), mirror_event_number(event, "y")};
        add_mark(effects, (mark){rows[i].kind, place, whole(event, rows[i].kind == MARK_SHOCK ? "radius" : "level"),
                                 start_s, rows[i].life_s});
    }
}

/* The orbs are gone from the newest snapshot, but the mirror still has them at the event's own tick. */
static void launch_shards(effects *effects, mirror *mirror, int64_t tick, double start_s) {
    mirror_entities before = mirror_sample(mirror, (double)tick);
    for (size_t i = 0; i < before.count; i++) {
        const mirror_entity *orb = &before.items[i];
        if (orb->kind != ORR_ORB || orb->status.orb.locked_to != 0) continue;
        add_mark(effects, (mark){MARK_SHARD, {orb->motion.x, orb->motion.y}, 0, start_s, 0.9 + noise(orb->id, 0) / 2});
    }
}

static void tell_of_death(effects *effects, const mirror_state *state, const mirror_event *event, double start_s) {
    const char *cause = mirror_event_text(event, "cause");
    int64_t ship = whole(event, "ship"), killer = whole(event, "killer");
    char how[sizeof effects->own_death] = "was destroyed";
    if (strcmp(cause, "command") != 0 && strcmp(cause, "bullet") != 0)
        snprintf(how, sizeof how, "met a deadly %s", cause);
    if (strcmp(cause, "asteroid") == 0) snprintf(how, sizeof how, "flew into an asteroid");
    if (strcmp(cause, "roid") == 0) snprintf(how, sizeof how, "was worn down by the ring");
    if (strcmp(cause, "actor") == 0) snprintf(how, sizeof how, "fell to an enemy");
    if (strcmp(cause, "blast") == 0) snprintf(how, sizeof how, "was caught in a blast");
    if (killer != 0) snprintf(how, sizeof how, "was shot down by %s", standings_name(&state->overview, killer));
    if (ship == state->follow) memcpy(effects->own_death, how, sizeof how);
    effects_add_notice(effects, ship, start_s, "%s %s", standings_name(&state->overview, ship), how);
}

static void tell(effects *effects, const mirror_state *state, const mirror_event *event, double start_s) {
    int64_t ship = whole(event, "ship");
    const char *name = standings_name(&state->overview, ship);
    if (is(event, "join") || is(event, "leave")) {
        const char *verb = is(event, "join") ? "joined" : "left";
        effects_add_notice(effects, ship, start_s, "%s %s", mirror_event_text(event, "name"), verb);
    } else if (is(event, "death")) {
        tell_of_death(effects, state, event, start_s);
    } else if (is(event, "talent")) {
        effects_add_notice(effects, ship, start_s, "%s freed a talent", name);
    } else if (is(event, "compress")) {
        effects_add_notice(effects, ship, start_s, "%s compressed %" PRId64 " XP into the ring",
                           ship ? name : "The server", whole(event, "amount"));
    } else if (is(event, "round_start")) {
        effects_add_notice(effects, 0, start_s, "Round %" PRId64 " has begun", whole(event, "round"));
    } else if (is(event, "pickup") && ship == state->follow) {
        effects_add_gain(effects, ship, whole(event, "xp"), start_s);
    }
}

void effects_take(effects *effects, mirror *mirror) {
    const mirror_state *state = mirror_read(mirror);
    for (size_t i = 0; i < state->event_count; i++) {
        const mirror_event *event = &state->events[i];
        double start_s = (double)(event->tick + 1) / state->tick_rate;
        mark_the_place(effects, event, start_s);
        tell(effects, state, event, start_s);
        if (is(event, "compress")) launch_shards(effects, mirror, event->tick, start_s);
    }
}
