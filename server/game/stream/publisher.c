#include "server/game/stream/publisher.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "proto/json/nest.h"

static void adopt(publisher *publisher, const orr_world *world) {
    const orr_config *config = orr_world_config(world);
    publisher->world = world;
    publisher->tick_rate = orr_config_number(config, "world.tick_rate");
    publisher->width = orr_config_number(config, "world.width");
    publisher->height = orr_config_number(config, "world.height");
    publisher->step++;
    publisher->overview.current = false;
    publisher->overview.roster_allowed_tick = INT64_MIN;
    publisher->overview.plan.terrain_edits = 0;
    publisher->overview.presentation.config_edits = 0;
    publisher->tunables_current = false;
    publisher->sprite_count = 0;
    while (orr_sprite_at(config, publisher->sprite_count, &(orr_sprite){0})) publisher->sprite_count++;
    tracks_init(&publisher->tracks, world);
}

publisher *publisher_create(const orr_world *world) {
    publisher *publisher = mem_alloc(1, sizeof *publisher);
    publisher->effects = effects_create();
    adopt(publisher, world);
    return publisher;
}

void publisher_destroy(publisher *publisher) {
    if (!publisher) return;
    assert(publisher->subscribers == 0);
    effects_destroy(publisher->effects);
    tracks_free(&publisher->tracks);
    notices_clear(&publisher->notices);
    secrecy_clear(&publisher->secrecy);
    overview_free(&publisher->overview);
    delta_table_free(&publisher->tunables);
    view_changes_free(&publisher->changes);
    pack_list_free(&publisher->events);
    pack_list_free(&publisher->bursts);
    pack_list_free(&publisher->state);
    pack_list_free(&publisher->hud);
    buffer_free(&publisher->gear);
    free(publisher);
}

void publisher_reset(publisher *publisher, const orr_world *world) {
    tracks_free(&publisher->tracks);
    notices_clear(&publisher->notices);
    secrecy_clear(&publisher->secrecy);
    publisher->reset_step = publisher->step + 1;
    adopt(publisher, world);
}

bool publisher_knows_every_death(const publisher *publisher) {
    orr_entity ship;
    for (size_t slot = 0; orr_world_entity(publisher->world, ORR_SHIP, slot, &ship); slot++)
        if (!ship.ship.alive && ship.ship.deaths > 0 && !notices_death(&publisher->notices, ship.id)) return false;
    return true;
}

void publisher_set_playback(publisher *publisher, const wire_playback *playback) {
    publisher->paused = playback->paused;
    publisher->replay = playback->replay;
    if (playback->paused && publisher->overview.tick != orr_world_tick(publisher->world))
        publisher->overview.current = false;
}

void publisher_set_buttons_heard(publisher *publisher, bool heard) {
    if (heard != publisher->overview.buttons_heard) publisher->overview.current = false;
    publisher->overview.buttons_heard = heard;
}

void publisher_set_time(publisher *publisher, double now_s) {
    publisher->now_s = now_s;
}

static bool is_headline(orr_event_type type) {
    return type == ORR_EVENT_COMPRESS || type == ORR_EVENT_ROUND_START || type == ORR_EVENT_ROUND_OVER;
}

/* A round on another map may have another size, on which every coordinate that a client holds depends. */
static bool was_resized(const publisher *publisher) {
    orr_events events = orr_world_events(publisher->world);
    const orr_config *config = orr_world_config(publisher->world);
    for (size_t i = 0; i < events.count; i++)
        if (events.items[i].type == ORR_EVENT_ROUND_START)
            return publisher->width != orr_config_number(config, "world.width") ||
                   publisher->height != orr_config_number(config, "world.height");
    return false;
}

/* A new sprite renumbers others, and clients hold those numbers in terrain, which is never sent twice. */
static bool has_new_sprite(const publisher *publisher) {
    return orr_sprite_at(orr_world_config(publisher->world), publisher->sprite_count, &(orr_sprite){0});
}

void publisher_update(publisher *publisher) {
    if (was_resized(publisher) || has_new_sprite(publisher)) publisher_reset(publisher, publisher->world);
    publisher->step++;
    notices_update(&publisher->notices, publisher->world, publisher->tick_rate);
    orr_events events = orr_world_events(publisher->world);
    for (size_t i = 0; i < events.count; i++) {
        orr_event_type type = events.items[i].type;
        if (is_headline(type)) publisher->overview.current = false;
        if (type == ORR_EVENT_JOIN || type == ORR_EVENT_LEAVE) publisher->overview.roster_changed = true;
        if (type == ORR_EVENT_ROUND_OVER) overview_note_ending(&publisher->overview, &events.items[i]);
    }
    if (publisher->subscribers == 0) return;
    effects_capture(publisher->effects, publisher->world, publisher->step, publisher->particle_subscribers > 0);
}

void publisher_skip(publisher *publisher) {
    publisher_update(publisher);
    publisher->reset_step = publisher->step;
}

static bool is_in_named_section(const char *key) {
    for (size_t i = 0; orr_named_section(i); i++)
        if (dotted_within(key, orr_named_section(i)->name)) return true;
    return false;
}

static void put_tunables(delta_table *tunables, const orr_config *config) {
    char key[ORR_KEY_SIZE];
    delta_table_begin(tunables);
    for (size_t i = 0; orr_config_key(config, i, key) && !is_in_named_section(key); i++) {
        orr_value value = orr_config_get(config, key);
        if (value.type == ORR_BOOL) pack_bool(delta_table_entry(tunables, key), value.boolean);
        if (value.type == ORR_INT) pack_int(delta_table_entry(tunables, key), value.integer);
        if (value.type == ORR_REAL) pack_real(delta_table_entry(tunables, key), value.real);
    }
    int64_t chat = 0;
    while (strcmp(orr_tunable("game.chat")->choices[chat], orr_config_get(config, "game.chat").text) != 0) chat++;
    pack_int(delta_table_entry(tunables, "game.chat"), chat);
    delta_table_end(tunables);
}

static void read_world(publisher *publisher) {
    orr_status status = orr_world_status(publisher->world);
    if (!publisher->tunables_current || status.config_edits != publisher->status.config_edits) {
        put_tunables(&publisher->tunables, orr_world_config(publisher->world));
        secrecy_configure(&publisher->secrecy, orr_world_config(publisher->world));
        publisher->tunables_current = true;
        publisher->overview.current = false; /* An actor's type may have a new look, or a new number. */
    }
    if (status.object_edits != publisher->status.object_edits) publisher->overview.current = false;
    tracks_advance(&publisher->tracks, &status, publisher->step);
    publisher->status = status;
    secrecy_update(&publisher->secrecy, publisher->world, &status);
    publisher->lowest_ship = -1;
    publisher->prepared_step = publisher->step;
}

void publisher_prepare(publisher *publisher) {
    if (publisher->prepared_step != publisher->step) read_world(publisher);
    overview_refresh(&publisher->overview, publisher->world);
}

int64_t publisher_lowest_ship(publisher *publisher) {
    if (publisher->lowest_ship >= 0) return publisher->lowest_ship;
    publisher->lowest_ship = 0;
    orr_entity ship;
    for (size_t slot = 0; orr_world_entity(publisher->world, ORR_SHIP, slot, &ship); slot++) {
        if (slot == 0 || ship.id < publisher->lowest_ship) publisher->lowest_ship = ship.id;
    }
    return publisher->lowest_ship;
}

static void describe_layout(buffer *out, const orr_wire_layout *layout) {
    pack_array(out, layout->count);
    for (size_t i = 0; i < layout->count; i++)
        wire_describe_field(out, layout->fields[i].name, layout->fields[i].scale);
}

static void describe_kinds(buffer *out) {
    pack_array(out, ORR_KIND_COUNT);
    for (orr_kind kind = 0; kind < ORR_KIND_COUNT; kind++) {
        pack_map(out, 3);
        pack_text(out, "name");
        pack_text(out, orr_kind_name(kind));
        pack_text(out, "motion");
        describe_layout(out, &orr_kind_describe(kind)->motion);
        pack_text(out, "status");
        describe_layout(out, &orr_kind_describe(kind)->status);
    }
}

void publisher_describe(const publisher *publisher, pack_list *welcome) {
    pack_int(pack_key(welcome, "protocol"), WIRE_PROTOCOL);
    pack_text(pack_key(welcome, "server"), orr_version());
    pack_int(pack_key(welcome, "tick"), publisher->status.tick);
    pack_int(pack_key(welcome, "tick_rate"), (int64_t)publisher->tick_rate);
    describe_kinds(pack_key(welcome, "kinds"));
    describe_layout(pack_key(welcome, "hud"), wire_hud_layout());
    effects_write_layouts(publisher->effects, pack_key(welcome, "events"));
}
