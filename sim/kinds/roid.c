/* The roids of the ring. Their rules are in sim/systems/ring/ and compression.c. */
#include "sim/kinds/declare.h"
#include "sim/systems/compression.h"
#include "sim/systems/ring/ring.h"
#include "sim/systems/ships/ships.h"

#define SYSTEM SYSTEM_RING

/* ---- Commands ---- */

static bool spawn_roid(const command_call *call) {
    const ring_pool *ring = &call->world->ring;
    if (!needs_space(call, ring->live, ROIDS_MAX, "roids")) return false;
    __typeof__(call->command->spawn_roid) *roid = &call->command->spawn_roid;
    resolve(&roid->y, ring->top + ring->height / 2);
    resolve(&roid->radius, call->world->config->ring.radius_max);
    *call->created = ring_add(call->world, PLACE_OF(roid), roid->radius, roid->talent);
    return true;
}

static bool compress_now(const command_call *call) {
    if (call->world->round.phase != ORR_PLAYING) return REFUSE(call->error, NULL, "the round is over");
    compress(call->world, NULL);
    return true;
}

/* ---- Hooks ---- */

static void describe(const orr_world *world, size_t slot, orr_entity *entity) {
    const roid *roid = &world->ring.rows[slot];
    vec3 place = {ring_world_x(&world->ring, roid->x), roid->y, 0};
    describe_body(entity, roid->id, place, (vec3){ring_speed(world), 0, 0}, roid->radius);
    entity->roid.ring_x = roid->x;
    entity->roid.hp = roid->hp;
    entity->roid.talent = roid->talent;
}

/* The ring has no laps beyond the edges of the world. */
static size_t view(const orr_world *world, orr_box box, uint32_t *slots) {
    const ring_pool *ring = &world->ring;
    box.min_x = most(box.min_x, 0);
    box.max_x = least(box.max_x, ring->width);
    return box.min_x <= box.max_x ? ring_query(ring, &box, slots) : 0;
}

static void search(const orr_world *world, const bullet *bullet, target *first) {
    const ring_pool *ring = &world->ring;
    ring_sweep sweep;
    size_t count = ring_sweep_begin(world, &sweep, bullet->from, PLACE3_OF(bullet), 0);
    for (size_t i = 0; i < count; i++) {
        target roid = {.kind = ORR_ROID, .slot = ring->pool.found[i], .id = ring->rows[ring->pool.found[i]].id};
        roid.time = ring_sweep_time(ring, &sweep, roid.slot, &roid.centre);
        if (comes_first(first, roid.time, roid.id)) *first = roid;
    }
}

static void take_hit(orr_world *world, const hit *hit) {
    roid *struck = &world->ring.rows[hit->slot];
    struck->hp -= hit->bullet->damage;
    world->ring.edits++;
    pool_touch(&world->ring.pool, hit->slot);
    if (struck->hp <= 0) ring_break(world, hit->slot, ship_find(world, hit->bullet->ship));
}

/* In the order that it reaches them, for as long as it lives. */
static void break_touched_roids(orr_world *world, ship *ship) {
    const ring_pool *ring = &world->ring;
    ring_sweep sweep;
    size_t count = ring_sweep_begin(world, &sweep, ship->from, in_plane(PLACE_OF(ship)), ship->radius);
    if (count == 0) return;
    sweep.round = world->config->asteroids.exact_rams && world->config->revision >= 3;

    sorter *order = &world->sorter;
    sorter_begin(order, count);
    for (size_t i = 0; i < count; i++)
        sorter_add(order, lowest_first(ring->rows[ring->pool.found[i]].id), ring->pool.found[i]);
    sorter_sort(order);
    vec3 centre;
    for (size_t i = 0; i < count; i++)
        order->items[i].key = lowest_real_first(ring_sweep_time(ring, &sweep, order->items[i].slot, &centre));
    sorter_sort(order);

    for (size_t i = 0; i < count && ship->alive && order->items[i].key != lowest_real_first(NEVER); i++) {
        ring_break(world, order->items[i].slot, ship);
        ship_damage(world, ship, world->config->ring.contact_damage, ORR_CAUSE_ROID, 0, NULL);
    }
}

/* ---- Tables ---- */

/* clang-format off */
static const field tunables[] = { /* key, default, least, most, when a change applies, description */
    TUNABLE(ring.count, 1500, 0, 1e6, NEXT_ROUND, "Roids in a whole ring; at most 16 per unit of the world's width."),
    TUNABLE(ring.top, 256, 0, WORLD_SIZE_MAX, NEXT_ROUND, "Upper edge of the band."),
    TUNABLE(ring.height, 100, 0, WORLD_SIZE_MAX, NEXT_ROUND, "Height of the band."),
    TUNABLE(ring.talents, 30, 0, 1e6, NEXT_ROUND, "Roids that hoard a talent point."),
    TUNABLE(ring.radius_max, 10, 1, ROID_RADIUS_MAX, LIVE, "Radius of the largest new roid; the smallest has 1."),
    TUNABLE(ring.speed, 60, -1e5, 1e5, LIVE, "Speed of the ring along x."),
    TUNABLE(ring.roid_hp, 20, 0.001, HP_MAX, LIVE, "Hit points of a new roid."),
    TUNABLE(ring.contact_damage, 25, 0, HP_MAX, LIVE, "Damage to a ship from each roid that it touches."),
    TUNABLE(ring.penalty, 0.5, 0, 100, LIVE, "Share of damage and collected XP that a whole ring takes away."),
    TUNABLE(ring.multiplier_min, 0.25, 0, 1, LIVE, "The least that the ring multiplier can be."),
    TUNABLE(ring.compress_button, true, 0, 1, LIVE, "Whether players can compress, in a round that has a ring.",
            .since = 2, .legacy = true),
    SECONDS(ring.compress_cooldown_s, 60, "Wait after a compression before any player's button works."),
    TUNABLE(ring.xp_per_roid, 25, 1, ORB_AMOUNT_MAX, LIVE, "Compressed XP that makes one roid."),
    TUNABLE(ring.compress_scatter, 200, 0, WORLD_SIZE_MAX, LIVE, "How far along x from its orb a new roid may land."),
    TUNABLE(ring.integrity_max, 1.5, 0, 100, LIVE, "Integrity at which compression makes no more roids."),
    TUNABLE(ring.compress_bonus, 0.25, 0, 100, LIVE, "What each compression adds to the yield of drops."),
    TUNABLE(ring.yield_max, 3, 1, MULTIPLIER_MAX, LIVE, "The most that the yield can be."),
};

static const field ring_fields[] = {
    ONE(ring, phase, WHOLE("How far it has turned, in 1/65,536 of a unit.")),
    ONE(ring, full_count, WITHIN(0, ROIDS_MAX, "The roids that the round began with.")),
    ONE(ring, top, WITHIN(0, WORLD_SIZE_MAX, "Upper edge of the band.")),
    ONE(ring, height, WITHIN(0, WORLD_SIZE_MAX, "Height of the band.")),
    ONE(ring, yield, WITHIN(1, MULTIPLIER_MAX, "The compression yield.")),
    ONE(ring, compress_ready_tick, WHOLE("When the button next works.")),
};

static const field roid_fields[] = {
    ROW(ring, id, ENTITY_ID),
    ROW(ring, x, INSIDE),
    ROW(ring, y, WITHIN(-PLACE_MAX, PLACE_MAX, "Position.")),
    ROW(ring, radius, WITHIN(0.001, ROID_RADIUS_MAX, "Half its side.")),
    ROW(ring, hp, WITHIN(0, HP_MAX, "Hit points.")),
    ROW(ring, talent, .doc = "Whether it hoards a talent point."),
};

static const field ring_system[] = {NEXT_ID(ring), STREAM(ring)};

static const table tables[] = {
    SINGLE("ring", ring_fields, "The ring as a whole."),
    MANY("ring.roids", roid_fields, ring, ROIDS_MAX, CACHED, "Roids, at their places in the world."),
    SINGLE("systems.ring", ring_system, "Bookkeeping for the ring."),
};

static const command_def commands[] = {
    [ORR_CMD_SPAWN_ROID] = {spawn_roid, .schema = SCHEMA("spawn_roid",
        "Adds a roid to the ring.",
        PLACE(spawn_roid, x, 0, "Position, wrapped around the world."),
        PLACE(spawn_roid, y, ORR_AUTO, "Position; the middle of the band if left out."),
        NUMBER(spawn_roid, radius, ORR_AUTO, 0.001, ROID_RADIUS_MAX, "ring.radius_max if left out."),
        ARGUMENT(spawn_roid, talent, .doc = "Whether it hoards a talent point."))},
    [ORR_CMD_COMPRESS] = {compress_now, .schema = BARE("compress",
        "Compresses the orbs into the ring, whatever the cooldown.")},
};

static const schema events[] = {
    [ORR_EVENT_ROID_BROKEN] = SCHEMA("roid_broken", "A roid was shot or flown into.", AS("roid", target, "The roid."),
        HAS(ship, "Who broke it, or 0."), EVENT_PLACE),
    [ORR_EVENT_TALENT] = SCHEMA("talent", "A ship freed a talent point.", EVENT_SHIP, AS("roid", target, "The roid."),
        AS("talents", amount, "The ship's talents now."), EVENT_PLACE),
    [ORR_EVENT_COMPRESS] = SCHEMA("compress", "The orbs flew up into the ring.",
        HAS(ship, "Who pressed the button, or 0."), HAS(amount, "The XP compressed."),
        AS("roids", other, "The roids made."), AS("yield", strength, "The yield now."), EVENT_PLACE),
};
/* clang-format on */

const kind roid_kind = {
    .declares = {"ring", 1, LIST(tunables), NULL, LIST(tables), LIST(commands), LIST(events)},
    .pool = offsetof(orr_world, ring),
    .create = ring_create,
    .destroy = ring_destroy,
    .restored = ring_restored,
    .new_round = ring_new_round,
    .remove = ring_remove,
    .describe = describe,
    .view = view,
    .move = ring_move,
    .search = search,
    .take_hit = take_hit,
    .touch_all = break_touched_roids,
};
