/* The world answers a view with slots, which mean nothing after a step, while a client knows handles. Going from one to
 * the other is the inner loop of streaming, so it has three levels:
 *
 * 1. A tag says that its track was found at a slot during the kind's present epoch. Nothing else needs reading.
 * 2. The handle last seen at that slot is a hint, which holds if the track has the entity's id.
 * 3. A hash table from kind and id settles the rest.
 *
 * Passing the first level also brings the record up to date, so an entity is read and encoded at most once a tick
 * however many clients see it. A track counts its holders, and its handle is free again once the last has been told it
 * is gone. */
#include "server/game/stream/tracks.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/validation.h"
#include "server/game/stream/record.h"

void tracks_init(tracks *tracks, const orr_world *world) {
    *tracks = (struct tracks){
        .world = world,
        .tick_s = 1 / orr_config_number(orr_world_config(world), "world.tick_rate"),
        .items = mem_alloc(1, sizeof *tracks->items),
        .tags = mem_alloc(1, sizeof *tracks->tags),
        .count = 1,
        .capacity = 1,
        .tag_capacity = 1,
        .buckets = mem_alloc(1, sizeof *tracks->buckets),
        .bucket_count = 1,
    };
}

void tracks_free(tracks *tracks) {
    for (size_t i = 0; i < tracks->count; i++) {
        pack_list_free(&tracks->items[i].motion_bytes);
        pack_list_free(&tracks->items[i].status_bytes);
    }
    for (size_t kind = 0; kind < ORR_KIND_COUNT; kind++) {
        free(tracks->kinds[kind].handles);
        position_table_free(&tracks->kinds[kind].positions);
    }
    free(tracks->items);
    free(tracks->tags);
    free(tracks->buckets);
    free(tracks->slots);
    pack_list_free(&tracks->scratch);
}

static bool is_stale(const tracks *tracks, size_t handle) {
    if (handle >= tracks->count) return false;
    const track_tag *tag = &tracks->tags[handle];
    return tag->epoch != 0 && tag->epoch != tracks->kinds[tag->kind].epoch;
}

/* With many rooms, a track has left the cache between two ticks. Its bytes can be fetched once it has arrived. */
static inline __attribute__((always_inline)) void prefetch_ahead_of(const tracks *tracks, size_t handle) {
    enum { TRACK_LEAD = 16, BYTES_LEAD = 6 };
    if (is_stale(tracks, handle + TRACK_LEAD)) mem_prefetch(&tracks->items[handle + TRACK_LEAD], 0, sizeof(track));
    if (is_stale(tracks, handle + BYTES_LEAD)) {
        __builtin_prefetch(tracks->items[handle + BYTES_LEAD].status_bytes.bytes.data);
        __builtin_prefetch(tracks->items[handle + BYTES_LEAD].motion_bytes.bytes.data);
    }
}

/* The views would refresh these as they met them, but in the order of memory each can be fetched before it is needed.
 * One whose entity has changed slots is left for them to find. */
static void refresh_stale(tracks *tracks) {
    for (size_t handle = 1; handle < tracks->count; handle++) {
        prefetch_ahead_of(tracks, handle);
        const track_tag *tag = &tracks->tags[handle];
        if (is_stale(tracks, handle) && tag->slot < tracks->kinds[tag->kind].slot_count)
            tracks_find(tracks, tag->kind, tag->slot);
    }
}

static uint32_t *bucket_of(const tracks *tracks, orr_kind kind, int64_t id) {
    uint64_t hash = ((uint64_t)id * ORR_KIND_COUNT + kind) * UINT64_C(0x9e3779b97f4a7c15);
    return &tracks->buckets[(hash >> 32) & (tracks->bucket_count - 1)];
}

/* Returns how many tracks the chain has. */
static size_t validate_bucket(const tracks *tracks, const uint32_t *bucket) {
    size_t length = 0;
    for (uint32_t handle = *bucket; handle != 0; handle = tracks->items[handle].next, length++) {
        const track *track = &tracks->items[handle];
        assert(length < tracks->count && track->indexed && bucket_of(tracks, track->kind, track->id) == bucket);
    }
    return length;
}

static void validate_tag(const tracks *tracks, uint32_t handle) {
    const track_tag *tag = &tracks->tags[handle];
    const track *track = &tracks->items[handle];
    if (tag->epoch != tracks->kinds[tag->kind].epoch) return;
    orr_entity entity;
    bool found = orr_world_entity(tracks->world, tag->kind, tag->slot, &entity);
    assert(found && track->indexed && entity.kind == track->kind && entity.id == track->id);
}

static void validate(const tracks *tracks) {
    size_t indexed = 0, unheld = 0, chained = 0, spare = 0;
    for (uint32_t handle = 1; handle < tracks->count; handle++) {
        validate_tag(tracks, handle);
        indexed += tracks->items[handle].indexed;
        unheld += tracks->items[handle].holders == 0;
    }
    for (size_t i = 0; i < tracks->bucket_count; i++) chained += validate_bucket(tracks, &tracks->buckets[i]);
    for (uint32_t handle = tracks->first_free; handle != 0; handle = tracks->items[handle].next, spare++)
        assert(spare < unheld && tracks->items[handle].holders == 0 && !tracks->items[handle].indexed);
    assert(chained == indexed && spare == unheld);
}

void tracks_advance(tracks *tracks, const orr_status *status, uint64_t step) {
    tracks->tick = status->tick;
    tracks->step = step;
    for (orr_kind kind = 0; kind < ORR_KIND_COUNT; kind++) {
        struct kind_index *index = &tracks->kinds[kind];
        uint64_t edits = kind == ORR_TERRAIN ? status->terrain_edits : kind == ORR_ROID ? status->ring_edits : step;
        if (index->epoch == 0 || index->edits != edits) index->epoch = ++tracks->last_epoch;
        index->edits = edits;
        index->slot_count = orr_world_slots(tracks->world, kind);
    }
    refresh_stale(tracks);
    if (VALIDATING && validation_due(tracks->tick, tracks->count)) validate(tracks);
}

/* All of them, wherever they are, since a minimap shows them. */
static size_t list_visible_zones(const orr_world *world, uint32_t *slots) {
    size_t count = 0;
    orr_entity zone;
    for (uint32_t slot = 0; orr_world_entity(world, ORR_ZONE, slot, &zone); slot++)
        if (zone.zone.visible) slots[count++] = slot;
    return count;
}

static void reserve_slots(tracks *tracks, orr_kind kind) {
    struct kind_index *index = &tracks->kinds[kind];
    if (index->slot_count <= index->capacity) return;
    /* Hints can be lost, and fresh zeroed pages cost nothing until somebody looks there. */
    free(index->handles);
    index->capacity = 2 * index->slot_count;
    index->handles = mem_alloc(index->capacity, sizeof *index->handles);
    tracks->slots = mem_grow(tracks->slots, &tracks->slot_capacity, index->capacity, sizeof *tracks->slots);
}

size_t tracks_view(tracks *tracks, orr_kind kind, orr_box box) {
    if (tracks->kinds[kind].slot_count == 0) return 0;
    reserve_slots(tracks, kind);
    if (kind == ORR_ZONE) return list_visible_zones(tracks->world, tracks->slots);
    return orr_world_view(tracks->world, kind, box, tracks->slots);
}

position_table *tracks_positions(tracks *tracks, orr_kind kind) {
    struct kind_index *index = &tracks->kinds[kind];
    if (index->positions_epoch == index->epoch) return &index->positions;
    index->positions_epoch = index->epoch;
    position_table_fill(&index->positions, tracks->world, kind);
    reserve_slots(tracks, kind);
    for (uint32_t slot = 0; slot < index->slot_count; slot++) tracks_find(tracks, kind, slot);
    return &index->positions;
}

static void add_to_index(tracks *tracks, uint32_t handle) {
    track *track = &tracks->items[handle];
    uint32_t *bucket = bucket_of(tracks, track->kind, track->id);
    track->next = *bucket;
    track->indexed = true;
    *bucket = handle;
}

static void remove_from_index(tracks *tracks, uint32_t handle) {
    track *track = &tracks->items[handle];
    if (!track->indexed) return;
    uint32_t *link = bucket_of(tracks, track->kind, track->id);
    while (*link != handle) link = &tracks->items[*link].next;
    *link = track->next;
    track->indexed = false;
    tracks->tags[handle].epoch = 0;
}

static void grow_index(tracks *tracks) {
    free(tracks->buckets);
    tracks->bucket_count *= 4;
    tracks->buckets = mem_alloc(tracks->bucket_count, sizeof *tracks->buckets);
    for (uint32_t handle = 1; handle < tracks->count; handle++) {
        if (tracks->items[handle].indexed) add_to_index(tracks, handle);
    }
}

static bool is_of(const track *track, const orr_entity *entity) {
    return track->indexed && track->id == entity->id && track->kind == entity->kind;
}

static uint32_t look_up(const tracks *tracks, const orr_entity *entity, uint32_t slot) {
    /* Most entities are where they were a tick ago. */
    uint32_t handle = tracks->kinds[entity->kind].handles[slot];
    if (is_of(&tracks->items[handle], entity)) return handle;
    handle = *bucket_of(tracks, entity->kind, entity->id);
    while (handle != 0 && !is_of(&tracks->items[handle], entity)) handle = tracks->items[handle].next;
    return handle;
}

static void pin_to_slot(tracks *tracks, uint32_t handle, uint32_t slot) {
    struct kind_index *index = &tracks->kinds[tracks->items[handle].kind];
    tracks->tags[handle].epoch = index->epoch;
    tracks->tags[handle].slot = slot;
    index->handles[slot] = handle;
}

uint32_t tracks_refresh(tracks *tracks, orr_kind kind, uint32_t slot) {
    orr_entity entity;
    orr_world_entity(tracks->world, kind, slot, &entity);
    uint32_t handle = look_up(tracks, &entity, slot);
    if (handle == 0) return 0;

    track *track = &tracks->items[handle];
    if (!kind_is_fixed(kind)) {
        if (record_update(tracks, track, &entity)) tracks->tags[handle].changed_step = tracks->step;
    } else if (!record_matches(tracks, track, &entity)) {
        remove_from_index(tracks, handle);
        return 0;
    }
    pin_to_slot(tracks, handle, slot);
    return handle;
}

static uint32_t take_free_handle(tracks *tracks) {
    uint32_t handle = tracks->first_free;
    if (handle != 0) {
        tracks->first_free = tracks->items[handle].next;
        return handle;
    }
    if (tracks->count >= tracks->bucket_count) grow_index(tracks);
    tracks->items = mem_grow(tracks->items, &tracks->capacity, tracks->count + 1, sizeof *tracks->items);
    tracks->tags = mem_grow(tracks->tags, &tracks->tag_capacity, tracks->count + 1, sizeof *tracks->tags);
    tracks->items[tracks->count] = (track){0};
    return (uint32_t)tracks->count++;
}

uint32_t tracks_hold(tracks *tracks, orr_kind kind, uint32_t slot) {
    uint32_t handle = tracks_find(tracks, kind, slot);
    if (handle == 0) {
        orr_entity entity;
        orr_world_entity(tracks->world, kind, slot, &entity);
        handle = take_free_handle(tracks);
        track *track = &tracks->items[handle];
        track->kind = kind;
        track->id = entity.id;
        tracks->tags[handle] = (track_tag){.kind = kind};
        record_start(tracks, track, &entity);
        add_to_index(tracks, handle);
        pin_to_slot(tracks, handle, slot);
    }
    tracks->items[handle].holders++;
    return handle;
}

void tracks_release(tracks *tracks, uint32_t handle) {
    track *track = &tracks->items[handle];
    assert(track->holders > 0);
    if (--track->holders > 0) return;
    remove_from_index(tracks, handle);
    track->next = tracks->first_free;
    tracks->first_free = handle;
}
