#include "client/mirror/scene.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/vector.h"

#define STILL_HERE INT64_MAX
/* Stands for an entity of a kind from a later release, whose records are skipped. */
#define UNKNOWN_ACTOR UINT32_MAX
/* Moving this much further between two snapshots than its speed explains, an entity has jumped. */
#define JUMP_SLACK 48.0

/* What was known of an entity from one snapshot on. */
typedef struct version {
    int64_t since, previous_tick; /* That snapshot's tick, and the one before's. */
    int64_t motion_tick;
    wire_motion motion;
    wire_status status;
} version;

typedef struct actor {
    orr_kind kind;
    uint32_t handle;
    int64_t id, gone_tick;
    version *versions; /* Oldest first; never empty. */
    size_t count, capacity;
    void *owned; /* The name, ripples or verts of its newest status, which every version shows. */
} actor;

static int64_t newest_tick(const scene *scene) {
    return scene->ticks[scene->tick_count - 1];
}

static void free_actor(actor *actor) {
    free(actor->versions);
    free(actor->owned);
}

void scene_clear(scene *scene) {
    for (size_t i = 0; i < scene->count; i++) free_actor(&scene->actors[i]);
    free(scene->actors);
    free(scene->by_handle);
    free(scene->picture);
    *scene = (struct scene){0};
}

/* The version to write this snapshot's news into. */
static version *revise(const scene *scene, actor *actor) {
    if (actor->versions[actor->count - 1].since < newest_tick(scene)) {
        size_t outdated = 0;
        while (outdated + 1 < actor->count && actor->versions[outdated + 1].since <= scene->ticks[0]) outdated++;
        actor->count -= outdated;
        memmove(actor->versions, actor->versions + outdated, actor->count * sizeof *actor->versions);

        actor->versions = mem_grow(actor->versions, &actor->capacity, actor->count + 1, sizeof *actor->versions);
        version *next = &actor->versions[actor->count++];
        *next = next[-1];
        next->since = newest_tick(scene);
        next->previous_tick = scene->ticks[scene->tick_count - 2];
    }
    return &actor->versions[actor->count - 1];
}

static bool read_motion(const scene *scene, actor *actor, const msgpack_object *record, size_t first,
                        orr_error *error) {
    int64_t age = 0;
    if (!unpack_int(unpack_item(record, first), 0, ORR_INT_MAX, &age)) return FAIL(error, "a record has no age");
    version *version = revise(scene, actor);
    version->motion_tick = newest_tick(scene) - age;
    return wire_decode(wire_motion_layout(actor->kind), record, first + 1, &version->motion, NULL, error);
}

static void *own(actor *actor, const void *bytes, size_t size) {
    actor->owned = mem_resize(actor->owned, size, 1);
    return memcpy(actor->owned, bytes, size);
}

static bool read_status(const scene *scene, actor *actor, const msgpack_object *record, size_t first,
                        orr_error *error) {
    wire_storage storage;
    wire_status status = {.name = ""};
    if (!wire_decode(wire_status_layout(actor->kind), record, first, &status, &storage, error)) return false;
    if (actor->kind == ORR_SHIP) {
        status.name = own(actor, storage.name, strlen(storage.name) + 1);
    } else if (actor->kind == ORR_ASTEROID) {
        status.ripples.items = own(actor, storage.ripples, status.ripples.count * sizeof *storage.ripples);
    } else if (actor->kind == ORR_TERRAIN) {
        status.verts.items = own(actor, storage.verts, status.verts.count * sizeof *storage.verts);
    }
    revise(scene, actor)->status = status;
    return true;
}

/* `*actor` is NULL for an entity of an unknown kind. */
static bool find(const scene *scene, const msgpack_object *value, int64_t *handle, actor **actor, orr_error *error) {
    if (!unpack_int(value, 0, (int64_t)scene->handle_capacity - 1, handle) || scene->by_handle[*handle] == 0) {
        return FAIL(error, "a handle names nothing in view");
    }
    uint32_t entry = scene->by_handle[*handle];
    *actor = entry == UNKNOWN_ACTOR ? NULL : &scene->actors[entry - 1];
    return true;
}

static bool apply_gone(scene *scene, const msgpack_object *item, orr_error *error) {
    int64_t handle = 0;
    actor *actor = NULL;
    if (!find(scene, item, &handle, &actor, error)) return false;
    scene->by_handle[handle] = 0;
    if (!actor) return true;
    actor->gone_tick = newest_tick(scene);
    scene->present[actor->kind]--;
    return true;
}

static void make_room_for_handle(scene *scene, size_t handle) {
    if (handle < scene->handle_capacity) return;
    uint32_t *larger = mem_alloc(2 * (handle + 1), sizeof *larger);
    if (scene->by_handle) memcpy(larger, scene->by_handle, scene->handle_capacity * sizeof *larger);
    free(scene->by_handle);
    scene->by_handle = larger;
    scene->handle_capacity = 2 * (handle + 1);
}

static bool apply_entered(scene *scene, const msgpack_object *item, orr_error *error) {
    int64_t handle = 0, kind = 0, id = 0;
    if (!unpack_int(unpack_item(item, 0), 0, WIRE_HANDLE_MAX, &handle) ||
        !unpack_int(unpack_item(item, 1), 0, INT64_MAX, &kind) ||
        !unpack_int(unpack_item(item, 2), 0, ORR_INT_MAX, &id)) {
        return FAIL(error, "an entry does not start with a handle, a kind and an id");
    }
    make_room_for_handle(scene, (size_t)handle);
    if (scene->by_handle[handle] != 0) return FAIL(error, "handle %" PRId64 " entered twice", handle);
    if (kind >= WIRE_KINDS) {
        scene->by_handle[handle] = UNKNOWN_ACTOR;
        return true;
    }
    if (scene->present[kind] == WIRE_VIEW_MAX) return FAIL(error, "over %d entities of one kind", WIRE_VIEW_MAX);
    scene->present[kind]++;

    scene->actors = mem_grow(scene->actors, &scene->capacity, scene->count + 1, sizeof *scene->actors);
    actor *actor = &scene->actors[scene->count++];
    *actor = (struct actor){(orr_kind)kind, (uint32_t)handle, id, STILL_HERE, mem_alloc(1, sizeof(version)), 1, 1};
    actor->versions[0] = (version){.since = newest_tick(scene), .status.name = ""};
    scene->by_handle[handle] = (uint32_t)scene->count;
    return read_motion(scene, actor, unpack_item(item, 3), 0, error) &&
           read_status(scene, actor, unpack_item(item, 4), 0, error);
}

static bool apply_moved(scene *scene, const msgpack_object *item, orr_error *error) {
    int64_t handle = 0;
    actor *actor = NULL;
    return find(scene, unpack_item(item, 0), &handle, &actor, error) &&
           (!actor || read_motion(scene, actor, item, 1, error));
}

static bool apply_changed(scene *scene, const msgpack_object *item, orr_error *error) {
    int64_t handle = 0;
    actor *actor = NULL;
    return find(scene, unpack_item(item, 0), &handle, &actor, error) &&
           (!actor || read_status(scene, actor, item, 1, error));
}

static void drop_the_departed(scene *scene) {
    for (size_t i = scene->count; i-- > 0;) {
        actor *actor = &scene->actors[i];
        if (actor->gone_tick == STILL_HERE) continue;
        if (actor->gone_tick > scene->ticks[0] && actor->gone_tick > actor->versions[0].since) continue;
        free_actor(actor);
        *actor = scene->actors[--scene->count];
        if (actor->gone_tick == STILL_HERE) scene->by_handle[actor->handle] = (uint32_t)i + 1;
    }
}

static bool note_tick(scene *scene, int64_t tick, orr_error *error) {
    if (scene->tick_count > 0 && tick == newest_tick(scene)) return true;
    if (scene->tick_count > 0 && tick < newest_tick(scene)) return FAIL(error, "time went back without a reset");
    if (scene->tick_count == COUNT_OF(scene->ticks)) {
        memmove(scene->ticks, scene->ticks + 1, --scene->tick_count * sizeof *scene->ticks);
    }
    scene->ticks[scene->tick_count++] = tick;
    return true;
}

bool scene_apply(scene *scene, const msgpack_object *snapshot, int64_t tick, orr_error *error) {
    static const struct {
        const char *name;
        size_t position;
        bool (*apply)(struct scene *scene, const msgpack_object *item, orr_error *error);
    } lists[] = {
        {"gone", 3, apply_gone},
        {"entered", 4, apply_entered},
        {"moved", 5, apply_moved},
        {"changed", 6, apply_changed},
    };
    if (!note_tick(scene, tick, error)) return false;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const msgpack_object *list = unpack_item(snapshot, lists[i].position);
        if (list->type != MSGPACK_OBJECT_ARRAY) return FAIL(error, "%s is not an array", lists[i].name);
        for (size_t item = 0; item < unpack_count(list); item++) {
            if (!lists[i].apply(scene, unpack_item(list, item), error)) return FAIL_AT(error, "%s", lists[i].name);
        }
    }
    drop_the_departed(scene);
    return true;
}

static wire_motion motion_at(const version *version, double tick, double tick_rate) {
    return wire_extrapolate(&version->motion, (tick - (double)version->motion_tick) / tick_rate);
}

/* Between the last snapshot at which one version held and the one that brought the next, goes evenly from one place
 * to the other, so that a renewal never shows as a step. */
static void blend(wire_motion *motion, const version *earlier, const version *later, double tick, double tick_rate) {
    wire_motion from = motion_at(earlier, (double)later->previous_tick, tick_rate);
    wire_motion to = motion_at(later, (double)later->since, tick_rate);
    double ticks = (double)(later->since - later->previous_tick);
    double speed = fmax(length3((vec3){from.vx, from.vy, from.vz}), length3((vec3){to.vx, to.vy, to.vz}));
    if (length3((vec3){to.x - from.x, to.y - from.y, to.z - from.z}) > JUMP_SLACK + 2 * speed * ticks / tick_rate)
        return;

    double share = (tick - (double)later->previous_tick) / ticks;
    motion->x = from.x + (to.x - from.x) * share;
    motion->y = from.y + (to.y - from.y) * share;
    motion->z = from.z + (to.z - from.z) * share;
    motion->heading = from.heading + wire_shortest(from.heading, to.heading, WIRE_TURN) * share;
}

static mirror_entity portray(const actor *actor, double tick, double tick_rate) {
    const version *newest = &actor->versions[actor->count - 1], *shown = newest;
    while (shown > actor->versions && (double)shown->since > tick) shown--;

    mirror_entity entity = {actor->kind, actor->id, actor->handle, motion_at(shown, tick, tick_rate), shown->status};
    if (shown < newest && tick > (double)shown[1].previous_tick)
        blend(&entity.motion, shown, shown + 1, tick, tick_rate);
    entity.motion.heading = wire_shortest(0, entity.motion.heading, WIRE_TURN);
    entity.status.name = newest->status.name;
    entity.status.ripples = newest->status.ripples;
    entity.status.verts = newest->status.verts;
    return entity;
}

static bool is_shown(const actor *actor, double tick) {
    return tick >= (double)actor->versions[0].since && tick < (double)actor->gone_tick;
}

size_t scene_sample(scene *scene, double tick, double tick_rate) {
    tick = fmax(tick, (double)scene->ticks[0]);
    scene->picture = mem_grow(scene->picture, &scene->picture_capacity, scene->count, sizeof *scene->picture);
    size_t count = 0;
    for (size_t i = 0; i < scene->count; i++) {
        if (is_shown(&scene->actors[i], tick)) scene->picture[count++] = portray(&scene->actors[i], tick, tick_rate);
    }
    return count;
}

bool scene_ship(const scene *scene, int64_t id, double tick, double tick_rate, mirror_entity *ship, bool *arrived) {
    tick = fmax(tick, (double)scene->ticks[0]);
    const actor *found = NULL;
    *arrived = false;
    for (size_t i = 0; i < scene->count && !*arrived; i++) {
        const actor *actor = &scene->actors[i];
        if (actor->kind != ORR_SHIP || actor->id != id) continue;
        *arrived = is_shown(actor, tick);
        if (*arrived || actor->gone_tick == STILL_HERE) found = actor;
    }
    if (found) *ship = portray(found, fmax(tick, (double)found->versions[0].since), tick_rate);
    return found != NULL;
}
