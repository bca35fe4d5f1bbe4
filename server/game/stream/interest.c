/* A client's set is brought up to date by marking and sweeping. For each kind, the tracks that it holds are marked
 * `held`, and the world is asked what lies in its view. A marked track that is found becomes `kept`, and its record is
 * sent if it was renewed since the client's last snapshot. What is found without a mark has entered; what is still
 * `held` has gone. Each pass takes two new numbers for its marks, so none is ever cleared.
 *
 * In a crowded room, the views share a table of positions instead. A client's tracks are checked against that and
 * crossed off, and whatever is left in its box has entered.
 *
 * Entries are large, so one snapshot takes only ENTERED_BYTES_MAX of them, nearest first. The rest are found again next
 * time. Terrain and roids are fetched for a wider box, and not looked at again until they change or the view leaves it.
 *
 * Tracks are shared, so a handle, and the age of a record, tell what others have been watching. Once a game has hidden
 * things from a client, it gets handles of its own, and entries that are true now.
 *
 * A pass costs O(entities in view), and writes O(changes). */
#include "server/game/stream/interest.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/vector.h"

/* Fixed kinds are fetched for a wider area, and then not looked at until the view nears its edge. */
#define FIXED_SLACK 128.0
#define ENTERED_BYTES_MAX (16 * 1024)
/* So few entries fit whatever they are, and need no sorting. */
#define ALWAYS_FIT 6
/* More than can enter in one snapshot. */
#define NEAREST_KEPT 2048
#define DISTANCE_BANDS 1024
/* A table pays if each entity is in this many views, and this view holds at least one in that many. */
#define TABLE_VIEWS_MIN 3
#define TABLE_SLOTS_PER_HELD_MAX 64

struct newcomer {
    double distance;
    orr_kind kind;
    uint32_t slot;
};

/* One client's turn. Tracks are marked `held` if it has them, then `kept` once they are found in its view. */
typedef struct pass {
    tracks *tracks;
    const viewpoint *viewpoint;
    view_changes *changes;
    struct aliases *aliases;
    uint64_t held, kept;
} pass;

static uint32_t name_of(const pass *pass, uint32_t handle) {
    return pass->aliases->by_handle ? pass->aliases->by_handle[handle] : handle;
}

static void set_alias(struct aliases *aliases, uint32_t handle, uint32_t alias) {
    aliases->by_handle = mem_grow(aliases->by_handle, &aliases->capacity, handle + 1, sizeof *aliases->by_handle);
    aliases->by_handle[handle] = alias;
    if (alias > aliases->highest) aliases->highest = alias;
}

/* What the client holds already keeps its name. */
static void begin_aliases(interest *interest) {
    set_alias(&interest->aliases, 0, 0);
    for (const struct holding *holding = interest->kinds; holding < interest->kinds + ORR_KIND_COUNT; holding++)
        for (size_t i = 0; i < holding->count; i++)
            set_alias(&interest->aliases, holding->handles[i], holding->handles[i]);
}

static void append_fields(buffer *out, const pack_list *fields) {
    buffer_append(out, fields->bytes.data, fields->bytes.size);
}

static void append_motion(buffer *out, const tracks *tracks, const track *track) {
    pack_int(out, kind_is_fixed(track->kind) ? 0 : tracks->tick - track->motion_tick);
    append_fields(out, &track->motion_bytes);
}

static void write_renewals(const pass *pass, uint32_t handle) {
    const track *track = &pass->tracks->items[handle];
    if (track->motion_step > pass->viewpoint->known_step) {
        buffer *out = pack_item(&pass->changes->moved);
        pack_array(out, 2 + track->motion_bytes.count);
        pack_int(out, name_of(pass, handle));
        append_motion(out, pass->tracks, track);
    }
    if (track->status_step > pass->viewpoint->known_step) {
        buffer *out = pack_item(&pass->changes->changed);
        pack_array(out, 1 + track->status_bytes.count);
        pack_int(out, name_of(pass, handle));
        append_fields(out, &track->status_bytes);
    }
}

static void write_first_motion(buffer *out, const pass *pass, const track *track) {
    tracks *tracks = pass->tracks;
    const pack_list *fields = &track->motion_bytes;
    int64_t age = kind_is_fixed(track->kind) ? 0 : tracks->tick - track->motion_tick;
    if (age > 0 && pass->aliases->by_handle) {
        orr_motion now = wire_extrapolate(&track->motion, (double)age * tracks->tick_s);
        wire_encode(&orr_kind_describe(track->kind)->motion, &now, &tracks->scratch);
        fields = &tracks->scratch;
        age = 0;
    }
    pack_array(out, 1 + fields->count);
    pack_int(out, age);
    append_fields(out, fields);
}

static void write_entry(const pass *pass, uint32_t handle) {
    const track *track = &pass->tracks->items[handle];
    bool with_id = pass->viewpoint->ids || track->kind == ORR_SHIP || track->kind == ORR_TERRAIN;
    buffer *out = pack_item(&pass->changes->entered);
    pack_array(out, 5);
    pack_int(out, name_of(pass, handle));
    pack_int(out, track->kind);
    pack_int(out, with_id ? track->id : 0);
    write_first_motion(out, pass, track);
    pack_array(out, track->status_bytes.count);
    append_fields(out, &track->status_bytes);
}

static void add_newcomer(view_changes *changes, orr_kind kind, uint32_t slot) {
    changes->newcomers = mem_grow(changes->newcomers, &changes->newcomer_capacity, changes->newcomer_count + 1,
                                  sizeof *changes->newcomers);
    changes->newcomers[changes->newcomer_count++] = (struct newcomer){.kind = kind, .slot = slot};
}

/* Returns how many of the client's entities it found. */
static size_t scan_box(const pass *pass, orr_kind kind, size_t count) {
    tracks *tracks = pass->tracks;
    /* Copied, or each mark that is stored would make the compiler load them all again. */
    const uint32_t *slots = tracks->slots, *hints = tracks->kinds[kind].handles;
    track_tag *tags = tracks->tags;
    uint64_t held = pass->held, kept = pass->kept, known_step = pass->viewpoint->known_step;
    uint64_t epoch = tracks->kinds[kind].epoch;
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = slots[i], handle = hints[slot];
        if (!track_tag_confirms(&tags[handle], epoch, slot)) handle = tracks_refresh(tracks, kind, slot);
        track_tag *tag = &tags[handle];
        if (tag->mark == held) {
            tag->mark = kept;
            found++;
            if (tag->changed_step > known_step) write_renewals(pass, handle);
        } else if (tag->mark != kept) {
            add_newcomer(pass->changes, kind, slot);
        }
    }
    return found;
}

static void drop(const pass *pass, uint32_t handle) {
    pack_int(pack_item(&pass->changes->gone), name_of(pass, handle));
    tracks_release(pass->tracks, handle);
    struct aliases *aliases = pass->aliases;
    if (!aliases->by_handle) return;
    aliases->spare =
        mem_grow(aliases->spare, &aliases->spare_capacity, aliases->spare_count + 1, sizeof *aliases->spare);
    aliases->spare[aliases->spare_count++] = aliases->by_handle[handle];
}

static void drop_unseen(const pass *pass, struct holding *holding) {
    size_t count = 0;
    for (size_t i = 0; i < holding->count; i++) {
        uint32_t handle = holding->handles[i];
        if (pass->tracks->tags[handle].mark == pass->kept)
            holding->handles[count++] = handle;
        else
            drop(pass, handle);
    }
    holding->count = count;
}

/* Past one edge of the world lie the roids that are about to wrap in from the other. */
static size_t scan_across_seam(const pass *pass, orr_box box) {
    double width = pass->viewpoint->world_width;
    size_t found = 0;
    if (box.min_x < 0) found += scan_box(pass, ORR_ROID, tracks_view(pass->tracks, ORR_ROID, box_shifted(box, width)));
    if (box.max_x > width)
        found += scan_box(pass, ORR_ROID, tracks_view(pass->tracks, ORR_ROID, box_shifted(box, -width)));
    return found;
}

static void compare(const pass *pass, struct holding *holding, orr_kind kind, orr_box box) {
    size_t earlier_newcomers = pass->changes->newcomer_count;
    const viewer *viewer = &pass->viewpoint->viewer;
    bool sees_all = sees_every_entity(viewer, kind);
    size_t count = tracks_view(pass->tracks, kind, sees_all ? box : box_worth_searching(viewer, kind, box));
    if (!sees_all) count = keep_visible(viewer, pass->tracks->world, kind, pass->tracks->slots, count);
    for (size_t i = 0; i < holding->count; i++) pass->tracks->tags[holding->handles[i]].mark = pass->held;
    size_t found = scan_box(pass, kind, count);
    if (kind == ORR_ROID) found += scan_across_seam(pass, box);
    if (found < holding->count) drop_unseen(pass, holding);
    if (holding->count == WIRE_VIEW_MAX) pass->changes->newcomer_count = earlier_newcomers;
}

/* Judges the other views by this one. Zones are not found by their place. */
static bool is_crowded(const pass *pass, const struct holding *holding, orr_kind kind) {
    size_t slots = pass->tracks->kinds[kind].slot_count;
    if (slots == 0 || kind == ORR_ZONE || !sees_every_entity(&pass->viewpoint->viewer, kind)) return false;
    return holding->count * pass->viewpoint->viewers >= slots * TABLE_VIEWS_MIN &&
           slots <= holding->count * TABLE_SLOTS_PER_HELD_MAX;
}

/* Returns how many of the client's entities are still in view. */
static size_t cross_off_held(const pass *pass, struct holding *holding, position_table *table) {
    /* Copied, as in scan_box. */
    uint8_t *visible = table->visible;
    const track_tag *tags = pass->tracks->tags;
    uint64_t epoch = pass->tracks->kinds[table->kind].epoch, known_step = pass->viewpoint->known_step;
    uint32_t *kept = holding->handles;
    for (const uint32_t *held = kept, *end = held + holding->count; held < end; held++) {
        uint32_t handle = *held, slot = tags[handle].slot;
        if (tags[handle].epoch != epoch || !visible[slot]) {
            drop(pass, handle);
            continue;
        }
        *kept++ = handle;
        visible[slot] = false;
        if (tags[handle].changed_step > known_step) write_renewals(pass, handle);
    }
    return (size_t)(kept - holding->handles);
}

static void compare_by_table(const pass *pass, struct holding *holding, orr_kind kind) {
    position_table *table = tracks_positions(pass->tracks, kind);
    position_table_view(table, pass->viewpoint->viewer.box);
    holding->count = cross_off_held(pass, holding, table);
    if (holding->count == WIRE_VIEW_MAX) return;
    for (size_t slot = 0; (slot = position_table_next(table, slot)) < table->count; slot++)
        add_newcomer(pass->changes, kind, (uint32_t)slot);
}

static void compare_fixed(const pass *pass, struct holding *holding, orr_kind kind, orr_box *covered) {
    /* Roids stand still in the ring's frame, so that is where their covered area is kept. */
    double offset = kind == ORR_ROID ? pass->viewpoint->ring_offset : 0;
    orr_box box = pass->viewpoint->viewer.box;
    uint64_t epoch = pass->tracks->kinds[kind].epoch;
    if (holding->epoch == epoch && box_covers(*covered, box_shifted(box, -offset))) return;

    box = box_grown(box, FIXED_SLACK);
    compare(pass, holding, kind, box);
    *covered = box_shifted(box, -offset);
    holding->epoch = epoch;
}

static int by_distance(const void *left, const void *right) {
    const struct newcomer *a = left, *b = right;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

/* Moves at least NEAREST_KEPT of the nearest to the front, and returns how many: a full sort would stall a tick. */
static size_t select_nearest(struct newcomer *newcomers, size_t count, double farthest) {
    size_t in_band[DISTANCE_BANDS] = {0}, selected = 0, bands = 0;
    double bands_per_unit = DISTANCE_BANDS / (farthest + 1);
    for (size_t i = 0; i < count; i++) in_band[(size_t)(newcomers[i].distance * bands_per_unit)]++;
    for (size_t total = 0; total < NEAREST_KEPT; bands++) total += in_band[bands];
    for (size_t i = 0; i < count; i++) {
        if ((size_t)(newcomers[i].distance * bands_per_unit) >= bands) continue;
        struct newcomer near = newcomers[i];
        newcomers[i] = newcomers[selected];
        newcomers[selected++] = near;
    }
    return selected;
}

static void put_nearest_first(const pass *pass) {
    struct newcomer *newcomers = pass->changes->newcomers;
    size_t count = pass->changes->newcomer_count;
    double farthest = 0;
    for (size_t i = 0; i < count; i++) {
        orr_entity entity;
        orr_world_entity(pass->tracks->world, newcomers[i].kind, newcomers[i].slot, &entity);
        double dx = entity.x - pass->viewpoint->centre.x, dy = entity.y - pass->viewpoint->centre.y;
        /* The followed ship comes first even when something else lies exactly on it. */
        bool followed = entity.kind == ORR_SHIP && entity.id == pass->viewpoint->viewer.ship;
        newcomers[i].distance = followed ? 0 : 1 + sqrt(dx * dx + dy * dy);
        farthest = fmax(farthest, newcomers[i].distance);
    }
    if (count > NEAREST_KEPT) count = select_nearest(newcomers, count, farthest);
    qsort(newcomers, count, sizeof *newcomers, by_distance);
}

static void admit(const pass *pass, struct holding *holding, const struct newcomer *newcomer) {
    if (holding->count == WIRE_VIEW_MAX) return;
    uint32_t handle = tracks_hold(pass->tracks, newcomer->kind, newcomer->slot);
    track_tag *tag = &pass->tracks->tags[handle];
    if (tag->mark == pass->kept) { /* A roid that was found from both sides of the seam. */
        tracks_release(pass->tracks, handle);
        return;
    }
    tag->mark = pass->kept;
    holding->handles = mem_grow(holding->handles, &holding->capacity, holding->count + 1, sizeof *holding->handles);
    holding->handles[holding->count++] = handle;
    struct aliases *aliases = pass->aliases;
    if (aliases->by_handle)
        set_alias(aliases, handle,
                  aliases->spare_count > 0 ? aliases->spare[--aliases->spare_count] : aliases->highest + 1);
    write_entry(pass, handle);
}

static void admit_newcomers(const pass *pass, interest *interest) {
    view_changes *changes = pass->changes;
    if (changes->newcomer_count > ALWAYS_FIT) put_nearest_first(pass);
    for (size_t i = 0; i < changes->newcomer_count; i++) {
        struct holding *holding = &interest->kinds[changes->newcomers[i].kind];
        size_t size = changes->entered.bytes.size;
        if (i < ALWAYS_FIT || (size < ENTERED_BYTES_MAX && size < pass->viewpoint->entered_bytes_max)) {
            admit(pass, holding, &changes->newcomers[i]);
        } else {
            holding->epoch = 0;
            changes->pending++;
        }
    }
}

void interest_prefetch(const interest *interest) {
    enum { HANDLES_MAX = 256 };
    for (orr_kind kind = 0; kind < ORR_KIND_COUNT; kind++) {
        const struct holding *holding = &interest->kinds[kind];
        size_t count = holding->count < HANDLES_MAX ? holding->count : HANDLES_MAX;
        if (!kind_is_fixed(kind)) mem_prefetch(holding->handles, 0, count * sizeof *holding->handles);
    }
}

void interest_update(interest *interest, tracks *tracks, const viewpoint *viewpoint, view_changes *changes) {
    pass pass = {tracks, viewpoint, changes, &interest->aliases, tracks->last_mark + 1, tracks->last_mark + 2};
    if ((viewpoint->viewer.secrecy || viewpoint->viewer.level_only) && !interest->aliases.by_handle)
        begin_aliases(interest);
    tracks->last_mark = pass.kept;
    changes->newcomer_count = 0;
    changes->pending = 0;
    for (orr_kind kind = 0; kind < ORR_KIND_COUNT; kind++) {
        if (tracks->kinds[kind].slot_count == 0 && interest->kinds[kind].count == 0) continue;
        if (kind_is_fixed(kind)) {
            compare_fixed(&pass, &interest->kinds[kind], kind,
                          kind == ORR_ROID ? &interest->ring_covered : &interest->terrain_covered);
        } else if (is_crowded(&pass, &interest->kinds[kind], kind)) {
            compare_by_table(&pass, &interest->kinds[kind], kind);
        } else {
            compare(&pass, &interest->kinds[kind], kind, viewpoint->viewer.box);
        }
    }
    admit_newcomers(&pass, interest);
}

void interest_clear(interest *interest, tracks *tracks) {
    for (size_t kind = 0; kind < ORR_KIND_COUNT; kind++) {
        struct holding *holding = &interest->kinds[kind];
        for (size_t i = 0; tracks && i < holding->count; i++) tracks_release(tracks, holding->handles[i]);
        free(holding->handles);
    }
    free(interest->aliases.by_handle);
    free(interest->aliases.spare);
    *interest = (struct interest){0};
}

void view_changes_free(view_changes *changes) {
    pack_list_free(&changes->gone);
    pack_list_free(&changes->entered);
    pack_list_free(&changes->moved);
    pack_list_free(&changes->changed);
    free(changes->newcomers);
}
