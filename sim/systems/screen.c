/* Both pools keep their rows in id order. A row that goes keeps its slot until the end of the tick, so that any number
 * of them cost one pass. Labels are found by a hash of their key and audience, and each ship's questions are a list. */
#include "sim/systems/screen.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <xxhash.h>

#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/support/refusal.h"

/* ---- Labels ---- */

static uint32_t *bucket_for(const label_pool *labels, const char *key, int64_t ship, int64_t team) {
    assert(labels->pool.capacity > 0);
    uint64_t hash = XXH3_64bits_withSeed(key, strlen(key), (uint64_t)(ship * (ORR_TEAM_MAX + 1) + team));
    return &labels->buckets[hash % labels->pool.capacity];
}

static void link_label(label_pool *labels, label *linked) {
    uint32_t *bucket = bucket_for(labels, linked->key, linked->ship, linked->team);
    linked->next = *bucket;
    *bucket = (uint32_t)(linked - labels->rows) + 1;
}

/* Frees the slots of those that have gone, and indexes the rest. */
static void sweep_labels(label_pool *labels) {
    size_t kept = 0;
    FOR_EACH (label, *labels)
        if (!label->gone) labels->rows[kept++] = *label;
    labels->pool.count = kept;
    labels->gone = 0;
    for (size_t i = 0; i < labels->pool.capacity; i++) labels->buckets[i] = 0;
    /* From the back, so that where a dump has two alike, the older is found. */
    while (kept > 0) link_label(labels, &labels->rows[--kept]);
}

label *label_find(const orr_world *world, const char *key, int64_t ship, int64_t team) {
    const label_pool *labels = &world->labels;
    if (labels->pool.count == 0) return NULL;
    for (uint32_t link = *bucket_for(labels, key, ship, team); link; link = labels->rows[link - 1].next) {
        label *each = &labels->rows[link - 1];
        if (each->ship == ship && each->team == team && strcmp(each->key, key) == 0) return each;
    }
    return NULL;
}

label *label_add(orr_world *world, const char *key, int64_t ship, int64_t team) {
    label_pool *labels = &world->labels;
    if (pool_reserve(&labels->pool, labels->pool.count + 1)) sweep_labels(labels);
    label *added = &labels->rows[labels->pool.count++];
    *added = (label){labels->pool.next_id++, ship, team};
    memcpy(added->key, key, strlen(key));
    link_label(labels, added);
    return added;
}

void label_remove(orr_world *world, label *gone) {
    label_pool *labels = &world->labels;
    uint32_t *link = bucket_for(labels, gone->key, gone->ship, gone->team);
    while (&labels->rows[*link - 1] != gone) link = &labels->rows[*link - 1].next;
    *link = gone->next;
    gone->gone = true;
    labels->gone++;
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

static void enqueue(orr_world *world, question *last) {
    question_queue *queue = &ship_find(world, last->ship)->questions;
    uint32_t link = (uint32_t)(last - world->questions.rows) + 1;
    *(queue->count++ ? &world->questions.rows[queue->last - 1].next : &queue->first) = link;
    queue->last = link;
    last->next = 0;
}

/* Frees the slots of those that have gone, and queues the rest again. */
static void sweep_questions(orr_world *world) {
    question_pool *questions = &world->questions;
    size_t kept = 0;
    FOR_EACH (question, *questions)
        if (!question->gone) questions->rows[kept++] = *question;
    questions->pool.count = kept;
    questions->gone = 0;
    FOR_EACH (ship, world->ships) ship->questions = (question_queue){0};
    FOR_EACH (question, *questions) enqueue(world, question);
}

question *question_open_for(const orr_world *world, int64_t ship) {
    const struct ship *asked = ship_find(world, ship);
    return asked && asked->questions.count ? &world->questions.rows[asked->questions.first - 1] : NULL;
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
    question *added = pool_insert(&world->questions.pool, world->questions.pool.count);
    *added = (question){.id = world->labels.pool.next_id++,
                        .ship = ask->ship,
                        .seconds = ask->ask.seconds,
                        .choices = texts_copy(ask->ask.choices)};
    memcpy(added->key, ask->ask.key, strlen(ask->ask.key));
    memcpy(added->text, ask->ask.text, strlen(ask->ask.text));
    enqueue(world, added);
    open_next(world, ask->ship);
    return added->id;
}

static void dequeue(orr_world *world, question_queue *queue) {
    question *first = &world->questions.rows[queue->first - 1];
    queue->first = first->next;
    queue->count--;
    free((void *)first->choices.items);
    *first = (question){.gone = true};
    world->questions.gone++;
}

void question_answer(orr_world *world, question *answered, int64_t choice, bool timed_out) {
    assert(answered->open && choice >= 1 && (size_t)choice <= answered->choices.count);
    int64_t ship = answered->ship;
    orr_event *event = announce(world, ORR_EVENT_CHOICE, ship, (vec3){0});
    event->amount = choice;
    event->timed_out = timed_out;
    event->text = event_text(world, answered->choices.items[choice - 1]);
    memcpy(event->name, answered->key, sizeof event->name);
    dequeue(world, &ship_find(world, ship)->questions);
    open_next(world, ship);
}

bool orr_world_question(const orr_world *world, int64_t ship, orr_question *question) {
    const struct question *open = question_open_for(world, ship);
    if (!open) return false;
    *question = (orr_question){open->id, open->key, open->text, open->choices, open->opened_tick, open->deadline_tick};
    question->waiting = ship_find(world, ship)->questions.count - 1;
    return true;
}

/* ---- Cameras ---- */

orr_camera orr_world_camera(const orr_world *world, int64_t ship) {
    const struct ship *viewer = ship_find(world, ship);
    if (viewer && (viewer->camera.fixed || (viewer->camera.follow && ship_find(world, viewer->camera.follow))))
        return viewer->camera;
    if (world->camera.fixed || (ship == 0 && ship_find(world, world->camera.follow))) return world->camera;
    return (orr_camera){0};
}

/* ---- All of them ---- */

void screen_create(orr_world *world) {
    POOL_ADOPT(&world->labels.pool, world->labels.buckets);
    world->labels.pool.next_id = 1;
}

void screen_step(orr_world *world) {
    FOR_EACH (label, world->labels)
        if (!label->gone && label->expires_tick && label->expires_tick <= world->tick + 1) label_remove(world, label);
    FOR_EACH (question, world->questions)
        if (question->deadline_tick && question->deadline_tick <= world->tick)
            question_answer(world, question, 1, true);
    if (world->labels.gone) sweep_labels(&world->labels);
    if (world->questions.gone) sweep_questions(world);
}

void screen_forget_ship(orr_world *world, ship *ship) {
    FOR_EACH (label, world->labels)
        if (!label->gone && label->ship == ship->id) label_remove(world, label);
    while (ship->questions.count) dequeue(world, &ship->questions);
    world->screen_edits++;
}

void screen_clear(orr_world *world) {
    FOR_EACH (question, world->questions) free((void *)question->choices.items);
    world->labels.pool.count = world->questions.pool.count = 0;
    world->camera = (orr_camera){0};
    sweep_labels(&world->labels);
    sweep_questions(world);
    world->screen_edits++;
}

static bool check_row(const orr_world *world, const char *table, int64_t id, int64_t ship, orr_error *error) {
    if (id >= world->labels.pool.next_id)
        return REFUSE(error, table, "%s has the id %" PRId64 ", which is not below its next_id", table, id);
    return !ship || ship_find(world, ship) ||
           REFUSE(error, table, "%s has a row for ship %" PRId64 ", which is not here", table, ship);
}

bool screen_restored(orr_world *world, orr_error *error) {
    FOR_EACH (label, world->labels)
        if (!check_row(world, "labels", label->id, label->ship, error)) return false;
    FOR_EACH (each, world->questions)
        if (!check_row(world, "questions", each->id, each->ship, error)) return false;
    sweep_labels(&world->labels);
    sweep_questions(world);
    FOR_EACH (each, world->questions) {
        if (each->open != (each == question_open_for(world, each->ship)) || (each->deadline_tick && !each->open))
            return REFUSE(error, "questions", "question %" PRId64 ": only a ship's first is open, and has a deadline",
                          each->id);
    }
    return true;
}

static void validate_buckets(const label_pool *labels) {
    size_t linked = 0;
    for (const uint32_t *bucket = labels->buckets; linked < labels->pool.count; bucket++) {
        assert(bucket < labels->buckets + labels->pool.capacity);
        for (uint32_t link = *bucket; link; link = labels->rows[link - 1].next, linked++) {
            assert(link <= labels->pool.count && linked < labels->pool.count);
            const label *each = &labels->rows[link - 1];
            assert(!each->gone && bucket_for(labels, each->key, each->ship, each->team) == bucket);
        }
    }
}

/* Returns its length. */
static size_t validate_queue(const question_pool *questions, const ship *ship) {
    uint32_t link = ship->questions.first, last = 0;
    for (size_t i = 0; i < ship->questions.count; i++, last = link, link = questions->rows[link - 1].next)
        assert(link > last && link <= questions->pool.count && questions->rows[link - 1].ship == ship->id);
    assert(last == 0 || last == ship->questions.last);
    return ship->questions.count;
}

void screen_validate(const orr_world *world) {
    assert(world->labels.gone == 0 && world->questions.gone == 0);
    validate_buckets(&world->labels);
    size_t queued = 0;
    FOR_EACH (ship, world->ships) queued += validate_queue(&world->questions, ship);
    assert(queued == world->questions.pool.count);
}
