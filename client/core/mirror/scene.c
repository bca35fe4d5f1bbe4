/* Each entity is a replica with a short list of versions, one for each recent snapshot that changed it. One that has
 * gone stays until no picture can show it.
 *
 * A snapshot costs time in proportion to its own size, however much is in view: the departed and the outdated are swept
 * out only once they may have grown by an eighth. Memory is bounded too. Past one limit the history is cut short, and
 * past another the stream is refused. */
#include "client/core/mirror/scene.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/validation.h"
#include "base/vector.h"

#define STILL_HERE INT64_MAX
#define KINDS_MAX 256
#define LAYOUT_FIELDS_MAX 64
#define HISTORY_BYTES_MAX (64 << 20)
#define BYTES_MAX (256 << 20)
/* Moving this much further between two snapshots than its speed explains, an entity has jumped. */
#define JUMP_SLACK 48.0

/* What was known of an entity from one snapshot on. */
typedef struct version {
    int64_t since, previous_tick; /* That snapshot's tick, and the one before's. */
    int64_t motion_tick, hurt_tick;
    orr_motion motion;
    orr_entity status;
} version;

typedef struct replica {
    orr_kind kind;
    const orr_kind_info *layouts;
    uint32_t handle;
    int64_t id, gone_tick;
    version *versions; /* Oldest first; never empty. */
    size_t count, capacity;
    arena storage; /* The text and lists of its newest status, which every version shows. */
    int64_t entered_tick;
    size_t storage_bytes;
    uint64_t changed_in; /* The last snapshot whose `changed` named it. */
} replica;

static int64_t newest_tick(const scene *scene) {
    return scene->ticks[scene->tick_count - 1];
}

static size_t bytes_of(const replica *replica) {
    return sizeof *replica + replica->capacity * sizeof(version) + replica->storage_bytes;
}

static void free_replica(scene *scene, replica *replica) {
    scene->bytes -= bytes_of(replica);
    free(replica->versions);
    arena_free(&replica->storage);
}

/* Keeps the table of handles, which can be large enough that making it afresh for each reset would be slow. */
void scene_clear(scene *scene) {
    for (size_t i = 0; i < scene->count; i++) {
        scene->by_handle[scene->replicas[i].handle] = 0;
        free_replica(scene, &scene->replicas[i]);
    }
    assert(scene->bytes == 0);
    free(scene->replicas);
    free(scene->picture);
    *scene =
        (struct scene){.by_handle = scene->by_handle, .handle_capacity = scene->handle_capacity, .later = scene->later};
}

void scene_free(scene *scene) {
    scene_clear(scene);
    free(scene->by_handle);
    arena_free(&scene->later.memory);
}

/* Keeps the fields of a described layout that are among `wanted`, and skips the others. */
static orr_wire_layout learn_layout(arena *memory, const msgpack_object *described, const orr_wire_field *wanted,
                                    size_t wanted_count) {
    size_t count = count_up_to(described, LAYOUT_FIELDS_MAX);
    orr_wire_field *fields = arena_alloc(memory, count, sizeof *fields);
    for (size_t i = 0; i < count; i++) {
        char name[ORR_NAME_SIZE] = "";
        double scale = 0;
        unpack_text(unpack_item(unpack_item(described, i), 0), name, sizeof name);
        unpack_real(unpack_item(unpack_item(described, i), 1), &scale);
        fields[i].offset = WIRE_SKIPPED;
        for (size_t j = 0; j < wanted_count; j++)
            if (strcmp(wanted[j].name, name) == 0 && scale >= 1.0 / 1024) fields[i] = wanted[j];
        fields[i].scale = scale;
    }
    return (orr_wire_layout){fields, count};
}

void scene_learn(scene *scene, const msgpack_object *kinds) {
    scene_clear(scene);
    arena_free(&scene->later.memory);
    scene->later.count = 0;
    size_t total = count_up_to(kinds, KINDS_MAX);
    if (total <= ORR_KIND_COUNT) return;
    /* A bullet is a plain sphere, and the first field of any status is its radius. */
    const orr_kind_info *sphere = orr_kind_describe(ORR_BULLET);
    arena *memory = &scene->later.memory;
    scene->later.count = total - ORR_KIND_COUNT;
    scene->later.items = arena_alloc(memory, scene->later.count, sizeof *scene->later.items);
    for (size_t i = 0; i < scene->later.count; i++) {
        const msgpack_object *kind = unpack_item(kinds, ORR_KIND_COUNT + i);
        scene->later.items[i].motion =
            learn_layout(memory, unpack_key(kind, "motion"), sphere->motion.fields, sphere->motion.count);
        scene->later.items[i].status = learn_layout(memory, unpack_key(kind, "status"), sphere->status.fields, 1);
    }
}

/* A kind that the welcome left out has no fields. */
static const orr_kind_info *layouts_of(const scene *scene, size_t kind) {
    static const orr_kind_info undescribed = {0};
    if (kind < ORR_KIND_COUNT) return orr_kind_describe((orr_kind)kind);
    return kind - ORR_KIND_COUNT < scene->later.count ? &scene->later.items[kind - ORR_KIND_COUNT] : &undescribed;
}

static void forget_outdated(const scene *scene, replica *replica) {
    size_t outdated = 0;
    while (outdated + 1 < replica->count && replica->versions[outdated + 1].since <= scene->ticks[0]) outdated++;
    replica->count -= outdated;
    if (outdated > 0)
        memmove(replica->versions, replica->versions + outdated, replica->count * sizeof *replica->versions);
}

static void make_room_for_versions(scene *scene, replica *replica, size_t capacity) {
    scene->bytes -= bytes_of(replica);
    replica->capacity = capacity;
    replica->versions = mem_resize(replica->versions, capacity, sizeof *replica->versions);
    scene->bytes += bytes_of(replica);
}

/* The version to write this snapshot's changes into. */
static version *revise(scene *scene, replica *replica) {
    if (replica->versions[replica->count - 1].since < newest_tick(scene)) {
        forget_outdated(scene, replica);
        if (replica->count == replica->capacity) make_room_for_versions(scene, replica, replica->count * 3 / 2 + 1);
        version *next = &replica->versions[replica->count++];
        *next = next[-1];
        next->since = newest_tick(scene);
        next->previous_tick = scene->ticks[scene->tick_count - 2];
    }
    return &replica->versions[replica->count - 1];
}

static bool read_motion(scene *scene, replica *replica, const msgpack_object *record, size_t first, orr_error *error) {
    int64_t age = 0;
    if (!unpack_int(unpack_item(record, first), 0, ORR_INT_MAX, &age)) return FAIL(error, "a record has no age");
    version *version = revise(scene, replica);
    version->motion_tick = newest_tick(scene) - age;
    return wire_decode(&replica->layouts->motion, record, first + 1, &version->motion, NULL, error);
}

static bool was_hurt(orr_kind kind, const orr_entity *before, const orr_entity *after) {
    if (kind == ORR_SHIP) return after->ship.hp < before->ship.hp;
    return kind == ORR_ACTOR && before->radius > 0 && after->actor.wound > before->actor.wound;
}

static bool read_status(scene *scene, replica *replica, const msgpack_object *record, size_t first, orr_error *error) {
    const orr_wire_layout *layout = &replica->layouts->status;
    arena storage = {0};
    orr_entity status = {0};
    if (!wire_decode(layout, record, first, &status, &storage, error)) {
        arena_free(&storage);
        return false;
    }
    version *version = revise(scene, replica);
    if (was_hurt(replica->kind, &version->status, &status)) version->hurt_tick = version->since;
    version->status = status;
    for (size_t i = 0; i < replica->count; i++) wire_share(layout, &status, &replica->versions[i].status);
    arena_free(&replica->storage);
    replica->storage = storage;
    scene->bytes -= replica->storage_bytes;
    replica->storage_bytes = storage.newest ? ORR_RIPPLES_MAX * sizeof(orr_ripple) : 0; /* Also enough for a name. */
    if (replica->kind == ORR_TERRAIN) replica->storage_bytes += status.terrain.verts.count * sizeof(orr_point);
    scene->bytes += replica->storage_bytes;
    return true;
}

static replica *find(const scene *scene, const msgpack_object *value, orr_error *error) {
    int64_t handle = 0;
    if (unpack_int(value, 0, (int64_t)scene->handle_capacity - 1, &handle) && scene->by_handle[handle] != 0)
        return &scene->replicas[scene->by_handle[handle] - 1];
    error_set(error, "a handle names nothing in view");
    return NULL;
}

static orr_motion motion_at(const version *version, double tick, double tick_rate) {
    return wire_extrapolate(&version->motion, (tick - (double)version->motion_tick) / tick_rate);
}

static bool apply_gone(scene *scene, const msgpack_object *item, orr_error *error) {
    replica *replica = find(scene, item, error);
    if (!replica) return false;
    scene->by_handle[replica->handle] = 0;
    replica->gone_tick = newest_tick(scene);
    scene->present[replica->kind]--;
    scene->departures++;
    if (replica->kind != ORR_ORB || scene->gone_orb_count == SCENE_GONE_ORBS_MAX) return true;
    orr_motion last = motion_at(&replica->versions[replica->count - 1], (double)replica->gone_tick, scene->tick_rate);
    scene->gone_orbs[scene->gone_orb_count++] = (orrc_point){last.x, last.y};
    return true;
}

static void make_room_for_handle(scene *scene, size_t handle) {
    if (handle < scene->handle_capacity) return;
    size_t capacity = handle < WIRE_HANDLE_MAX / 2 ? 2 * (handle + 1) : WIRE_HANDLE_MAX + 1;
    uint32_t *larger = mem_alloc(capacity, sizeof *larger);
    if (scene->by_handle) memcpy(larger, scene->by_handle, scene->handle_capacity * sizeof *larger);
    free(scene->by_handle);
    scene->by_handle = larger;
    scene->handle_capacity = capacity;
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
    const orr_kind_info *layouts = layouts_of(scene, (size_t)kind);
    if (kind > ORR_KIND_COUNT) kind = ORR_KIND_COUNT;
    if (scene->present[kind] == WIRE_VIEW_MAX) return FAIL(error, "over %d entities of one kind", WIRE_VIEW_MAX);
    scene->present[kind]++;

    scene->replicas = mem_grow(scene->replicas, &scene->capacity, scene->count + 1, sizeof *scene->replicas);
    replica *replica = &scene->replicas[scene->count++];
    *replica = (struct replica){
        (orr_kind)kind, layouts, (uint32_t)handle, id, STILL_HERE, mem_alloc(1, sizeof(version)), 1, 1};
    scene->bytes += bytes_of(replica);
    replica->entered_tick = newest_tick(scene);
    replica->versions[0] = (version){.since = newest_tick(scene)};
    if (kind == ORR_SHIP) replica->versions[0].status.ship.name = ""; /* Even if its status is broken. */
    if (kind == ORR_ZONE) replica->versions[0].status.zone.name = "";
    scene->by_handle[handle] = (uint32_t)scene->count;
    return read_motion(scene, replica, unpack_item(item, 3), 0, error) &&
           read_status(scene, replica, unpack_item(item, 4), 0, error);
}

static bool apply_moved(scene *scene, const msgpack_object *item, orr_error *error) {
    replica *replica = find(scene, unpack_item(item, 0), error);
    return replica && read_motion(scene, replica, item, 1, error);
}

static bool apply_changed(scene *scene, const msgpack_object *item, orr_error *error) {
    replica *replica = find(scene, unpack_item(item, 0), error);
    if (!replica) return false;
    if (replica->changed_in == scene->applied) return FAIL(error, "handle %" PRIu32 " changed twice", replica->handle);
    replica->changed_in = scene->applied;
    return read_status(scene, replica, item, 1, error);
}

static void sweep_if_due(scene *scene) {
    bool crowded = scene->bytes > HISTORY_BYTES_MAX && scene->bytes > scene->swept_bytes + scene->swept_bytes / 8;
    if (!crowded && scene->departures <= scene->count / 8) return;
    if (crowded && scene->tick_count > 2) {
        memmove(scene->ticks, scene->ticks + scene->tick_count - 2, 2 * sizeof *scene->ticks);
        scene->tick_count = 2;
    }
    for (size_t i = scene->count; i-- > 0;) {
        replica *replica = &scene->replicas[i];
        if (crowded) forget_outdated(scene, replica);
        if (crowded) make_room_for_versions(scene, replica, replica->count);
        if (replica->gone_tick > scene->ticks[0] && replica->gone_tick > replica->versions[0].since) continue;
        free_replica(scene, replica);
        *replica = scene->replicas[--scene->count];
        if (replica->gone_tick == STILL_HERE) scene->by_handle[replica->handle] = (uint32_t)i + 1;
    }
    scene->departures = 0;
    scene->swept_bytes = scene->bytes;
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

static void validate(const scene *scene) {
    size_t present[COUNT_OF(scene->present)] = {0}, here = 0, handles = 0;
    for (size_t i = 0; i < scene->count; i++) {
        const replica *replica = &scene->replicas[i];
        for (size_t v = 1; v < replica->count; v++) assert(replica->versions[v - 1].since < replica->versions[v].since);
        if (replica->gone_tick != STILL_HERE) continue;
        assert(scene->by_handle[replica->handle] == i + 1);
        present[replica->kind]++;
        here++;
    }
    for (size_t handle = 0; handle < scene->handle_capacity; handle++) handles += scene->by_handle[handle] != 0;
    assert(handles == here && memcmp(present, scene->present, sizeof present) == 0);
}

bool scene_apply(scene *scene, const msgpack_object *snapshot, int64_t tick, double tick_rate, orr_error *error) {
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
    scene->tick_rate = tick_rate;
    scene->applied++;
    scene->gone_orb_count = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const msgpack_object *list = unpack_item(snapshot, lists[i].position);
        if (list->type != MSGPACK_OBJECT_ARRAY) return FAIL(error, "%s is not an array", lists[i].name);
        for (size_t item = 0; item < unpack_count(list); item++) {
            if (!lists[i].apply(scene, unpack_item(list, item), error)) return FAIL_AT(error, "%s", lists[i].name);
            if (scene->bytes > BYTES_MAX) return FAIL(error, "the view needs over %d MiB", BYTES_MAX >> 20);
        }
    }
    sweep_if_due(scene);
    if (VALIDATING && validation_due(tick, scene->count + scene->handle_capacity)) validate(scene);
    return true;
}

/* Between the last snapshot at which one version held and the one that brought the next, goes evenly from one place
 * to the other, so that a renewal never shows as a step. */
static void blend(orr_motion *motion, const version *earlier, const version *later, double tick, double tick_rate) {
    orr_motion from = motion_at(earlier, (double)later->previous_tick, tick_rate);
    orr_motion to = motion_at(later, (double)later->since, tick_rate);
    double ticks = (double)(later->since - later->previous_tick);
    double speed = fmax(length3(VELOCITY3_OF(&from)), length3(VELOCITY3_OF(&to)));
    if (length3(sub3(PLACE3_OF(&to), PLACE3_OF(&from))) > JUMP_SLACK + 2 * speed * ticks / tick_rate) return;

    double share = (tick - (double)later->previous_tick) / ticks;
    motion->x = lerp(from.x, to.x, share);
    motion->y = lerp(from.y, to.y, share);
    motion->z = lerp(from.z, to.z, share);
    motion->heading = from.heading + wire_shortest(from.heading, to.heading, TAU) * share;
}

static mirror_entity portray(const replica *replica, double tick, double tick_rate) {
    const version *newest = &replica->versions[replica->count - 1], *shown = newest;
    while (shown > replica->versions && (double)shown->since > tick) shown--;

    mirror_entity entity = {replica->kind, replica->id,      replica->handle,      motion_at(shown, tick, tick_rate),
                            shown->status, shown->hurt_tick, replica->entered_tick};
    if (shown < newest && tick > (double)shown[1].previous_tick)
        blend(&entity.motion, shown, shown + 1, tick, tick_rate);
    entity.motion.heading = wire_shortest(0, entity.motion.heading, TAU);
    return entity;
}

static bool is_shown(const replica *replica, double tick) {
    return tick >= (double)replica->versions[0].since && tick < (double)replica->gone_tick;
}

size_t scene_sample(scene *scene, double tick) {
    tick = fmax(tick, (double)scene->ticks[0]);
    scene->picture = mem_grow(scene->picture, &scene->picture_capacity, scene->count, sizeof *scene->picture);
    size_t count = 0;
    for (size_t i = 0; i < scene->count; i++) {
        if (is_shown(&scene->replicas[i], tick))
            scene->picture[count++] = portray(&scene->replicas[i], tick, scene->tick_rate);
    }
    return count;
}

bool scene_ship(const scene *scene, int64_t id, double tick, mirror_entity *ship) {
    tick = fmax(tick, (double)scene->ticks[0]);
    const replica *found = NULL;
    bool arrived = false;
    for (size_t i = 0; i < scene->count && !arrived; i++) {
        const replica *replica = &scene->replicas[i];
        if (replica->kind != ORR_SHIP || replica->id != id) continue;
        arrived = is_shown(replica, tick);
        if (arrived || replica->gone_tick == STILL_HERE) found = replica;
    }
    if (found) *ship = portray(found, fmax(tick, (double)found->versions[0].since), scene->tick_rate);
    return found != NULL;
}
