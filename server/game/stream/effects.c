/* A ring of the last STEPS_KEPT steps. Each event and burst is encoded once, when it happens, and filed with its place.
 * A client's snapshot copies those of the steps that it has missed which it may see or which concern everybody. One of
 * the latter that has a place is encoded a second time without it, for those who may not know where it happened.
 * A client that is further behind loses the oldest, and both a step and a snapshot have a limit in bytes. */
#include "server/game/stream/effects.h"

#include <stdlib.h>

#include "base/memory.h"
#include "proto/json/reader.h"
#include "proto/wire/entity.h"

#define STEPS_KEPT 64
#define STEP_BYTES_MAX (256 * 1024)
#define SNAPSHOT_BYTES_MAX (16 * 1024)
#define OTHER_REAL_SCALE 100.0
#define BURST_ITEMS 8
/* Far outside any world, so that a client which knows nothing of hiding draws nothing. */
#define NOWHERE (-100000.0)

/* An event or a burst. Its bytes lack the array's header and the age, which differs between clients. */
typedef struct effect {
    double x, y;
    int64_t ship;
    int16_t team;
    bool everywhere : 1, burst : 1;
    bool has_place : 1, stand_in : 1; /* A stand-in is for those who cannot see its place. */
    bool addressed : 1;               /* Only for its ship, or else its team, or else all. */
    bool predicted : 1;               /* Its ship's client may have shown it already, and counts on hearing of it. */
    uint8_t items;
    uint32_t end; /* Of its bytes, which follow those of the effect before. */
} effect;

typedef struct batch {
    uint64_t step;
    int64_t tick;
    buffer bytes;
    effect *items;
    size_t count, capacity;
} batch;

typedef struct event_layout {
    const char *name;
    struct event_field {
        const orr_field *field;
        double scale;
    } * fields;
    size_t count;
    bool everywhere, has_place;
} event_layout;

struct effects {
    batch batches[STEPS_KEPT];
    event_layout *layouts;
    size_t layout_count;
    uint64_t random;
};

/* Any id but a ship's grows without end, and clients know entities by handle. */
static bool is_entity_id(const char *field) {
    for (orr_kind kind = 0; orr_kind_name(kind); kind++) {
        if (strcmp(field, orr_kind_name(kind)) == 0) return kind != ORR_SHIP;
    }
    return strcmp(field, "absorbed") == 0 || strcmp(field, "target") == 0 || strcmp(field, "other_actor") == 0;
}

static event_layout lay_out(const orr_schema *schema) {
    static const char *const places[] = {"x", "y", "z", NULL};
    static const char *const global_events[] = {"join", "leave", "death", "talent", "compress", NULL};

    event_layout layout = {
        .name = schema->name,
        .fields = mem_alloc(schema->field_count, sizeof *layout.fields),
        .everywhere = !orr_schema_find(schema, "x") || json_key_listed(schema->name, global_events),
        .has_place = orr_schema_find(schema, "x") != NULL,
    };
    for (size_t i = 0; i < schema->field_count; i++) {
        const orr_field *field = orr_schema_field(schema, i);
        bool is_private = field->type == ORR_TABLE || strcmp(field->name, "identity") == 0;
        if (is_entity_id(field->name) || is_private) continue;
        double real_scale = json_key_listed(field->name, places) ? WIRE_PLACE_SCALE : OTHER_REAL_SCALE;
        layout.fields[layout.count++] = (struct event_field){field, field->type == ORR_REAL ? real_scale : 1};
    }
    return layout;
}

effects *effects_create(void) {
    effects *effects = mem_alloc(1, sizeof *effects);
    while (orr_event_schema((orr_event_type)effects->layout_count)) effects->layout_count++;
    effects->layouts = mem_alloc(effects->layout_count, sizeof *effects->layouts);
    for (size_t i = 0; i < effects->layout_count; i++)
        effects->layouts[i] = lay_out(orr_event_schema((orr_event_type)i));
    return effects;
}

void effects_destroy(effects *effects) {
    for (size_t i = 0; i < STEPS_KEPT; i++) {
        buffer_free(&effects->batches[i].bytes);
        free(effects->batches[i].items);
    }
    for (size_t i = 0; i < effects->layout_count; i++) free(effects->layouts[i].fields);
    free(effects->layouts);
    free(effects);
}

void effects_write_layouts(const effects *effects, buffer *out) {
    pack_array(out, effects->layout_count);
    for (size_t type = 0; type < effects->layout_count; type++) {
        const event_layout *layout = &effects->layouts[type];
        pack_map(out, 2);
        pack_text(out, "name");
        pack_text(out, layout->name);
        pack_text(out, "fields");
        pack_array(out, layout->count);
        for (size_t i = 0; i < layout->count; i++) {
            wire_describe_field(out, layout->fields[i].field->name, layout->fields[i].scale);
        }
    }
}

static void encode_value(buffer *out, orr_value value, double scale) {
    switch (value.type) {
    case ORR_BOOL:
        pack_int(out, value.boolean);
        break;
    case ORR_INT:
        pack_int(out, value.integer);
        break;
    case ORR_REAL:
        pack_int(out, wire_quantise(value.real, scale));
        break;
    case ORR_TEXT:
        pack_text(out, value.text);
        break;
    case ORR_SCORES:
        pack_array(out, value.count);
        for (size_t i = 0; i < value.count; i++) {
            pack_array(out, 2);
            pack_int(out, value.scores[i].ship);
            pack_int(out, value.scores[i].score);
        }
        break;
    default:
        pack_int(out, 0);
    }
}

static void encode_burst(buffer *out, const orr_burst *burst) {
    pack_text(out, burst->emitter);
    pack_int(out, wire_quantise(burst->x, WIRE_PLACE_SCALE));
    pack_int(out, wire_quantise(burst->y, WIRE_PLACE_SCALE));
    pack_int(out, wire_quantise(burst->z, WIRE_PLACE_SCALE));
    pack_int(out, burst->red << 16 | burst->green << 8 | burst->blue);
    pack_int(out, wire_quantise(burst->alpha, UINT8_MAX));
    pack_int(out, burst->flat);
    pack_array(out, WIRE_PARTICLE_ITEMS * burst->count);
    for (const orr_particle *particle = burst->particles; particle < burst->particles + burst->count; particle++) {
        pack_int(out, wire_quantise(particle->vx, 1));
        pack_int(out, wire_quantise(particle->vy, 1));
        pack_int(out, wire_quantise(particle->vz, 1));
        pack_int(out, wire_quantise(particle->size, WIRE_SIZE_SCALE));
        pack_int(out, wire_quantise(particle->life_s, WIRE_LIFE_SCALE));
    }
}

/* Files the bytes written since the last effect. */
static void keep(batch *batch, effect effect) {
    effect.end = (uint32_t)batch->bytes.size;
    batch->items = mem_grow(batch->items, &batch->capacity, batch->count + 1, sizeof *batch->items);
    batch->items[batch->count++] = effect;
}

static void encode_event(buffer *out, const event_layout *layout, const orr_event *event) {
    pack_int(out, event->type);
    for (size_t i = 0; i < layout->count; i++)
        encode_value(out, orr_event_get(event, layout->fields[i].field), layout->fields[i].scale);
}

static void capture_event(batch *batch, const event_layout *layout, const orr_world *world, const orr_event *event) {
    bool predicted = event->type == ORR_EVENT_USE && event->ship != 0;
    if (batch->bytes.size > STEP_BYTES_MAX && !layout->everywhere && !predicted) return;
    bool is_news = layout->everywhere && layout->has_place;
    effect filed = {event->x,
                    event->y,
                    event->ship,
                    (int16_t)event->team,
                    .everywhere = layout->everywhere,
                    .has_place = layout->has_place,
                    .addressed = event->type == ORR_EVENT_ANNOUNCE || event->type == ORR_EVENT_CHOICE,
                    .predicted = predicted,
                    .items = (uint8_t)(1 + layout->count)};
    if (event->type == ORR_EVENT_SOUND) {
        filed.addressed = true;
        filed.has_place = event->placed;
    }
    orr_entity ship;
    if (is_news) filed.team = (int16_t)(orr_world_ship(world, event->ship, &ship) ? ship.ship.team : 0);
    encode_event(&batch->bytes, layout, event);
    keep(batch, filed);
    if (!is_news) return;
    orr_event placeless = *event;
    placeless.x = placeless.y = NOWHERE;
    filed.stand_in = true;
    encode_event(&batch->bytes, layout, &placeless);
    keep(batch, filed);
}

static void capture_bursts(effects *effects, batch *batch, const orr_config *config, const orr_event *event) {
    orr_burst burst;
    size_t cursor = 0;
    while (batch->bytes.size <= STEP_BYTES_MAX && orr_event_burst(config, event, &cursor, &effects->random, &burst)) {
        encode_burst(&batch->bytes, &burst);
        keep(batch, (effect){burst.x, burst.y, .burst = true, .has_place = true, .items = BURST_ITEMS});
    }
}

/* A save; chat, which has a message of its own; and those that would give away a zone that is not visible. */
static bool is_secret(const orr_world *world, const orr_event *event) {
    orr_entity zone;
    if (event->type == ORR_EVENT_SAVE || event->type == ORR_EVENT_SAY || event->type == ORR_EVENT_CHAT) return true;
    if (event->type != ORR_EVENT_ENTER && event->type != ORR_EVENT_EXIT) return false;
    return !orr_world_find(world, ORR_ZONE, event->target, &zone) || !zone.zone.visible;
}

void effects_capture(effects *effects, const orr_world *world, uint64_t step, bool with_bursts) {
    batch *batch = &effects->batches[step % STEPS_KEPT];
    batch->step = step;
    batch->tick = orr_world_tick(world) - 1;
    batch->bytes.size = 0;
    batch->count = 0;

    orr_events events = orr_world_events(world);
    for (size_t i = 0; i < events.count; i++) {
        if (is_secret(world, &events.items[i])) continue;
        capture_event(batch, &effects->layouts[events.items[i].type], world, &events.items[i]);
    }
    for (size_t i = 0; with_bursts && i < events.count; i++) {
        capture_bursts(effects, batch, orr_world_config(world), &events.items[i]);
    }
}

static bool reaches(const effect *effect, const effect_filter *filter, const viewer *then) {
    if (effect->burst && !filter->particles) return false;
    if (effect->addressed) {
        thing spot = {THING_EFFECT, .x = effect->x, .y = effect->y}; /* Its audience did not cause it. */
        return audience_includes((audience){effect->ship, effect->team}, filter->audience) &&
               (!effect->has_place || visible(then, &spot));
    }
    if (effect->predicted && effect->ship == filter->viewer->ship) return true;
    thing place = {effect->everywhere ? THING_NEWS : THING_EFFECT, .x = effect->x, effect->y, effect->ship,
                   effect->team};
    return !effect->has_place || visible(then, &place) != effect->stand_in;
}

void effects_collect(const effects *effects, const effect_filter *filter, uint64_t step, int64_t tick,
                     pack_list *events, pack_list *bursts) {
    uint64_t known = step - filter->known_step > STEPS_KEPT ? step - STEPS_KEPT : filter->known_step;
    while (known++ < step) {
        const batch *batch = &effects->batches[known % STEPS_KEPT];
        if (batch->step != known || batch->count == 0) continue;
        viewer then = viewer_looking_back(filter->viewer, batch->tick);
        for (size_t i = 0; i < batch->count; i++) {
            const effect *effect = &batch->items[i];
            pack_list *list = effect->burst ? bursts : events;
            /* A horde's deaths must not crowd out a ship's. */
            bool vital = effect->everywhere || (effect->predicted && effect->ship == filter->viewer->ship);
            size_t room = vital ? 2 * SNAPSHOT_BYTES_MAX : SNAPSHOT_BYTES_MAX;
            if (!vital && !effect->addressed && filter->bytes_max < room) room = filter->bytes_max;
            if (!reaches(effect, filter, &then) || list->bytes.size > room) continue;
            buffer *out = pack_item(list);
            pack_array(out, 1 + effect->items);
            pack_int(out, tick - batch->tick);
            uint32_t start = i > 0 ? effect[-1].end : 0;
            buffer_append(out, batch->bytes.data + start, effect->end - start);
        }
    }
}
