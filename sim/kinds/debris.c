/* The chunks that a dead ship leaves. No other file knows them, so this is the one to copy for a new kind, which
 * then needs SYSTEM_OF(KIND), OWN_BOOKKEEPING and its own revision to leave the hashes of old logs alone. */
#include "sim/kinds/declare.h"

typedef struct chunk {
    BODY;
    int64_t expires_tick;
    double hp;
} chunk;

typedef struct debris_tunables {
    int64_t capacity, per_death;
    double hp, life_s, radius, speed;
} debris_tunables;

#define KIND ORR_DEBRIS
#define SYSTEM SYSTEM_DEBRIS
#define ROW_TYPE chunk
#define TUNABLES_TYPE debris_tunables

static int64_t capacity(const orr_config *config) {
    return OWN_TUNABLES(config)->capacity;
}

static double radius(const orr_world *world, const void *row) {
    (void)row;
    return OWN_TUNABLES(world->config)->radius;
}

static chunk *chunk_at(const orr_world *world, size_t slot) {
    return (chunk *)rows_at(OWN_POOL(world), slot);
}

static void describe(const orr_world *world, size_t slot, orr_entity *entity) {
    entity->debris.expires_tick = chunk_at(world, slot)->expires_tick;
}

static void move(orr_world *world) {
    rows_drift(world, OWN_POOL(world));
}

static void take_hit(orr_world *world, const hit *hit) {
    chunk *struck = chunk_at(world, hit->slot);
    struck->hp -= hit->bullet->damage;
    if (struck->hp <= 0) rows_remove(OWN_POOL(world), hit->slot, 1);
}

static bool has_expired(const orr_world *world, const void *row) {
    return ((const chunk *)row)->expires_tick <= world->tick + 1;
}

static void expire(orr_world *world) {
    rows_remove_if(world, OWN_POOL(world), has_expired);
}

static void scatter(orr_world *world, const ship *wreck) {
    row_pool *debris = OWN_POOL(world);
    const debris_tunables *config = OWN_TUNABLES(world->config);
    int64_t count = least_int(config->per_death, config->capacity);
    rows_remove(debris, 0, (size_t)most_int(0, (int64_t)debris->pool.count + count - config->capacity));
    for (; count > 0; count--) {
        /* They stay in the plane, where ships can shoot them. */
        double speed = random_between(&debris->pool.random, config->speed / 3, config->speed);
        vec2 velocity = scale2(random_direction(&debris->pool.random), speed);
        chunk thrown = {.body = {.x = wreck->x, .y = wreck->y, .vx = velocity.x, .vy = velocity.y},
                        .expires_tick = world->tick + 1 + ticks_in(world, config->life_s),
                        .hp = config->hp};
        rows_add(world, debris, &thrown);
    }
}

/* clang-format off */
static const field tunables[] = { /* key, default, least, most, when a change applies, description */
    OWN_TUNABLE(debris, capacity, 64, 0, DEBRIS_MAX, FIXED, "Most chunks at once; a new one replaces the oldest."),
    OWN_TUNABLE(debris, per_death, 8, 0, 256, LIVE, "Chunks that a dead ship leaves."),
    OWN_TUNABLE(debris, hp, 1, 0.001, HP_MAX, LIVE, "Hit points of a chunk."),
    OWN_TUNABLE(debris, life_s, 6, 0, 3600, LIVE, "How long a chunk lasts."),
    OWN_TUNABLE(debris, radius, 5, 0.5, 100, LIVE, "Radius of a chunk."),
    OWN_TUNABLE(debris, speed, 90, 0, 1e5, LIVE, "Speed of the fastest chunk."),
};

static const field debris_fields[] = {
    OWN_ROW(id, ENTITY_ID),
    OWN_ROW(x, POSITION), OWN_ROW(y, POSITION), OWN_ROW(z, POSITION),
    OWN_ROW(vx, ANY_VELOCITY), OWN_ROW(vy, ANY_VELOCITY), OWN_ROW(vz, ANY_VELOCITY),
    OWN_ROW(hp, WITHIN(0, HP_MAX, "Hit points.")),
    OWN_ROW(expires_tick, WHOLE("The first tick without it.")),
};

static const field debris_system[] = {NEXT_ID(own[KIND]), STREAM(own[KIND])};

static const table tables[] = {
    MANY("debris", debris_fields, own[KIND], DEBRIS_MAX, REHASHED, "Chunks of dead ships."),
    SINGLE("systems.debris", debris_system, "Bookkeeping for debris."),
};
/* clang-format on */

const kind debris_kind = {
    .declares = {"debris", 1, LIST(tunables), .tables = LIST(tables)},
    OWN_STORAGE,
    .cell_size = 256,
    .capacity = capacity,
    .radius = radius,
    .describe = describe,
    .move = move,
    .take_hit = take_hit,
    .expire = expire,
    .ship_died = scatter,
};
