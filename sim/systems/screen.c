#include "sim/systems/screen.h"

#include <inttypes.h>
#include <stdlib.h>

#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/support/refusal.h"

/* Both pools start with no memory, and keep their rows in order. */
static size_t append_row(pool *pool) {
    pool_reserve(pool, pool->count + 1);
    return pool_push(pool);
}

/* ---- Labels ---- */

label *label_find(const orr_world *world, const char *key, int64_t ship, int64_t team) {
    for (size_t i = 0; i < world->labels.pool.count; i++) {
        label *each = &world->labels.rows[i];
        if (each->ship == ship && each->team == team && strcmp(each->key, key) == 0) return each;
    }
    return NULL;
}

label *label_add(orr_world *world) {
    size_t slot = append_row(&world->labels.pool);
    world->labels.rows[slot].id = world->labels.pool.next_id++;
    return &world->labels.rows[slot];
}

void label_remove(orr_world *world, label *gone) {
    const label *last = &world->labels.rows[--world->labels.pool.count];
    memmove(gone, gone + 1, (size_t)(last - gone) * sizeof *gone);
    world->screen_edits++;
}

static bool sees(const orr_world *world, int64_t ship, int64_t team, const label *label) {
    if (label->ship) return label->ship == ship;
    if (label->team && label->team != team) return false;
    if (ship && label_find(world, label->key, ship, 0)) return false;
    return label->team || !team || !label_find(world, label->key, 0, team);
}

bool orr_world_label(const orr_world *world, int64_t ship, size_t *cursor, orr_label *label) {
    const struct ship *viewer = ship_find(world, ship);
    while (*cursor < world->labels.pool.count) {
        const struct label *next = &world->labels.rows[(*cursor)++];
        if (!sees(world, ship, viewer ? viewer->team : 0, next)) continue;
        *label = (orr_label){next->key, next->text, next->value, next->max, next->expires_tick, next->ship, next->team};
        return true;
    }
    return false;
}

/* ---- Questions ---- */

question *question_open_for(const orr_world *world, int64_t ship) {
    for (size_t i = 0; i < world->questions.pool.count; i++)
        if (world->questions.rows[i].ship == ship) return &world->questions.rows[i];
    return NULL;
}

/* Its time starts now, so that waiting in the queue costs a player none. */
static void open_next(orr_world *world, int64_t ship) {
    question *next = question_open_for(world, ship);
    world->screen_edits++;
    if (!next || next->open) return;
    next->open = true;
    next->opened_tick = world->tick;
    if (next->seconds > 0) next->deadline_tick = world->tick + most_int(1, ticks_in(world, next->seconds));
}

int64_t question_add(orr_world *world, const orr_command *ask) {
    size_t slot = append_row(&world->questions.pool);
    question *added = &world->questions.rows[slot];
    *added = (question){.id = world->labels.pool.next_id++,
                        .ship = ask->ship,
                        .seconds = ask->ask.seconds,
                        .choices = texts_copy(ask->ask.choices)};
    memcpy(added->key, ask->ask.key, strlen(ask->ask.key));
    memcpy(added->text, ask->ask.text, strlen(ask->ask.text));
    open_next(world, ask->ship);
    return added->id;
}

static void question_remove(orr_world *world, question *gone) {
    free((void *)gone->choices.items);
    const question *last = &world->questions.rows[--world->questions.pool.count];
    memmove(gone, gone + 1, (size_t)(last - gone) * sizeof *gone);
}

void question_answer(orr_world *world, question *answered, int64_t choice, bool timed_out) {
    assert(answered->open && choice >= 1 && (size_t)choice <= answered->choices.count);
    int64_t ship = answered->ship;
    orr_event *event = announce(world, ORR_EVENT_CHOICE, ship, (vec3){0});
    event->amount = choice;
    event->timed_out = timed_out;
    event->text = event_text(world, answered->choices.items[choice - 1]);
    memcpy(event->name, answered->key, sizeof event->name);
    question_remove(world, answered);
    open_next(world, ship);
}

bool orr_world_question(const orr_world *world, int64_t ship, orr_question *question) {
    const struct question *open = question_open_for(world, ship);
    if (!open) return false;
    *question = (orr_question){open->id, open->key, open->text, open->choices, open->opened_tick, open->deadline_tick};
    while (++open < world->questions.rows + world->questions.pool.count) question->waiting += open->ship == ship;
    return true;
}

/* ---- Both ---- */

void screen_step(orr_world *world) {
    for (size_t slot = world->labels.pool.count; slot-- > 0;) {
        label *each = &world->labels.rows[slot];
        if (each->expires_tick && each->expires_tick <= world->tick + 1) label_remove(world, each);
    }
    for (size_t slot = 0; slot < world->questions.pool.count;) {
        question *each = &world->questions.rows[slot];
        if (each->deadline_tick && each->deadline_tick <= world->tick)
            question_answer(world, each, 1, true);
        else
            slot++;
    }
}

void screen_forget_ship(orr_world *world, int64_t ship) {
    for (size_t slot = world->labels.pool.count; slot-- > 0;)
        if (world->labels.rows[slot].ship == ship) label_remove(world, &world->labels.rows[slot]);
    for (size_t slot = world->questions.pool.count; slot-- > 0;)
        if (world->questions.rows[slot].ship == ship) question_remove(world, &world->questions.rows[slot]);
    world->screen_edits++;
}

void screen_clear(orr_world *world) {
    for (size_t i = 0; i < world->questions.pool.count; i++) free((void *)world->questions.rows[i].choices.items);
    world->labels.pool.count = world->questions.pool.count = 0;
    world->screen_edits++;
}

static bool check_row(const orr_world *world, const char *table, int64_t id, int64_t ship, orr_error *error) {
    if (id >= world->labels.pool.next_id)
        return REFUSE(error, table, "%s has the id %" PRId64 ", which is not below its next_id", table, id);
    return !ship || ship_find(world, ship) ||
           REFUSE(error, table, "%s has a row for ship %" PRId64 ", which is not here", table, ship);
}

bool screen_restored(const orr_world *world, orr_error *error) {
    for (size_t i = 0; i < world->labels.pool.count; i++)
        if (!check_row(world, "labels", world->labels.rows[i].id, world->labels.rows[i].ship, error)) return false;
    for (size_t i = 0; i < world->questions.pool.count; i++) {
        const question *each = &world->questions.rows[i];
        if (!check_row(world, "questions", each->id, each->ship, error)) return false;
        if (each->open != (each == question_open_for(world, each->ship)) || (each->deadline_tick && !each->open))
            return REFUSE(error, "questions", "question %" PRId64 ": only a ship's first is open, and has a deadline",
                          each->id);
    }
    return true;
}
