/* A member that a later tick can read needs a row here. Its range is what a restored state may hold, so it must
 * cover all that the rules can reach. */
#include "sim/state/fields.h"

#include "base/memory.h"

static const char *const phase_names[] = {"playing", "intermission", NULL};

static const char *const system_names[SYSTEM_COUNT] = {
    [SYSTEM_CONFIG] = "config",       [SYSTEM_TERRAIN] = "terrain", [SYSTEM_SHIPS] = "ships",
    [SYSTEM_ASTEROIDS] = "asteroids", [SYSTEM_RING] = "ring",       [SYSTEM_DEBRIS] = "debris",
    [SYSTEM_BULLETS] = "bullets",     [SYSTEM_ORBS] = "orbs",       [SYSTEM_ROUND] = "round",
};

/* clang-format off */
#define IN_WORLD(member) (((orr_world *)0)->member)
#define ARRAY_FIELD(name_, items, item, offset_, ...) \
    {{.name = name_, .type = TYPE_OF(item), __VA_ARGS__}, \
     .offset = offset_, .array = offsetof(orr_world, items), .stride = sizeof *IN_WORLD(items)}

/* A member of the world itself; one column of a pool; a member of a pool's rows, perhaps inside a `part`. */
#define ONE(owner, member, ...) FIELD(#member, orr_world, owner.member, __VA_ARGS__)
#define COLUMN(owner, member, ...) ARRAY_FIELD(#member, owner.member, *IN_WORLD(owner.member), 0, __VA_ARGS__)
#define ROW_AS(name_, owner, path, ...) ARRAY_FIELD(name_, owner.rows, IN_WORLD(owner.rows)->path, \
    offsetof(__typeof__(*IN_WORLD(owner.rows)), path), __VA_ARGS__)
#define ROW(owner, member, ...) ROW_AS(#member, owner, member, __VA_ARGS__)
#define PART(owner, part, member, ...) ROW_AS(#member, owner, part.member, __VA_ARGS__)

#define WITHIN(low, high, doc_) RANGE(low, high), .doc = doc_
#define WHOLE(doc_) WITHIN(0, ORR_INT_MAX, doc_)
#define ID WITHIN(1, ORR_INT_MAX, "Its id.")
#define NEXT_ID WITHIN(1, ORR_INT_MAX, "The id of the next one.")
#define STREAM .doc = "The system's random stream."
#define POSITION WITHIN(-1e24, 1e24, "Position.")
#define INSIDE WITHIN(0, WORLD_SIZE_MAX, "Position.")
#define VELOCITY WITHIN(-1e15, 1e15, "Velocity.")
#define ORIENTATION WITHIN(-1.001, 1.001, "Orientation.")
#define SPIN WITHIN(-2 * SPIN_MAX, 2 * SPIN_MAX, "Spin.")
#define SIZE(doc_) WITHIN(1e-15, ASTEROID_SIZE_MAX, doc_)
#define MULTIPLIER WITHIN(0, MULTIPLIER_MAX, "A multiplier from set_ship.")

static const field world_fields[] = {
    FIELD("tick", orr_world, tick, WHOLE("Steps taken so far.")),
};

static const field round_fields[] = {
    ONE(round, number, WITHIN(1, ORR_INT_MAX, "The round, from 1.")),
    ONE(round, phase, .choices = phase_names, .doc = "Whether it is over."),
    ONE(round, phase_start_tick, WHOLE("When this phase began.")),
};

static const field ship_fields[] = {
    ROW(ships, id, WITHIN(1, SHIP_ID_MAX, "Its id.")),
    ROW(ships, name, .length_max = ORR_NAME_SIZE - 1, .doc = "The name that others see."),
    ROW(ships, user, .length_max = ORR_USER_SIZE - 1, .doc = "The account."),
    ROW(ships, bot, .doc = "Whether a bot flies it."),
    ROW(ships, alive, .doc = "False while it waits to respawn."),
    ROW(ships, x, INSIDE), ROW(ships, y, INSIDE), ROW(ships, vx, VELOCITY), ROW(ships, vy, VELOCITY),
    ROW(ships, heading, WITHIN(-4, 4, "In radians, from -π to π.")),
    ROW(ships, hp, WITHIN(0, HP_MAX, "Hit points.")),
    ROW(ships, xp, WITHIN(0, XP_MAX, "XP gained this round.")),
    ROW(ships, spent_xp, WITHIN(0, XP_MAX, "The part of that which levels have cost.")),
    ROW(ships, level, WITHIN(0, LEVEL_MAX, "Its level.")),
    ROW(ships, talents, WITHIN(0, 1e9, "Talent points.")),
    ROW(ships, score, WHOLE("Its score, which stands still in an intermission.")),
    ROW(ships, deaths, WHOLE("Deaths this round.")),
    ROW(ships, pickups, WHOLE("Orbs collected this round.")),
    ROW(ships, reload, WITHIN(0, 1000, "What is left of the wait between shots, times the tick rate.")),
    ROW(ships, respawn_tick, WHOLE("When a dead ship comes back.")),
    ROW(ships, shield_end_tick, WHOLE("The first tick without a shield.")),
    PART(ships, input, move_x, WITHIN(-127, 127, "Its input.")),
    PART(ships, input, move_y, WITHIN(-127, 127, "Its input.")),
    PART(ships, input, aim, WITHIN(0, 65535, "Its input.")),
    PART(ships, input, fire, .doc = "Its input."),
    PART(ships, input, compress, .doc = "Its input."),
    PART(ships, multipliers, xp_gain, MULTIPLIER), PART(ships, multipliers, magnet, MULTIPLIER),
    PART(ships, multipliers, damage, MULTIPLIER), PART(ships, multipliers, fire_rate, MULTIPLIER),
    PART(ships, multipliers, speed, MULTIPLIER),
};

static const field orb_fields[] = {
    COLUMN(orbs, id, ID),
    COLUMN(orbs, x, INSIDE), COLUMN(orbs, y, INSIDE), COLUMN(orbs, vx, VELOCITY), COLUMN(orbs, vy, VELOCITY),
    COLUMN(orbs, amount, WITHIN(1, ORB_AMOUNT_MAX, "XP.")),
    COLUMN(orbs, radius, WITHIN(0, ORB_RADIUS_MAX, "Radius.")),
    COLUMN(orbs, born_tick, WHOLE("When it was made.")),
    COLUMN(orbs, pulled, WITHIN(0, 1e10, "How far magnets have pulled it.")),
    COLUMN(orbs, locked_to, WITHIN(0, SHIP_ID_MAX, "The ship that it is locked to, or 0.")),
    COLUMN(orbs, lock_ticks, WHOLE("How long it has been locked.")),
};

static const field ledger_fields[] = {
    ONE(orbs.ledger, spawned, WHOLE("XP put into orbs this round.")),
    ONE(orbs.ledger, collected, WHOLE("XP collected, before multipliers.")),
    ONE(orbs.ledger, compressed, WHOLE("XP compressed into the ring.")),
    ONE(orbs.ledger, dropped, WHOLE("XP lost to a full pool, or cleared.")),
    ONE(orbs.ledger, overflows, WHOLE("Orbs that met a full pool.")),
};

static const field asteroid_fields[] = {
    COLUMN(asteroids, id, ID),
    COLUMN(asteroids.now, x, POSITION), COLUMN(asteroids.now, y, POSITION), COLUMN(asteroids.now, z, POSITION),
    COLUMN(asteroids, vx, VELOCITY), COLUMN(asteroids, vy, VELOCITY), COLUMN(asteroids, vz, VELOCITY),
    COLUMN(asteroids.now, qx, ORIENTATION), COLUMN(asteroids.now, qy, ORIENTATION),
    COLUMN(asteroids.now, qz, ORIENTATION), COLUMN(asteroids.now, qw, ORIENTATION),
    COLUMN(asteroids, wx, SPIN), COLUMN(asteroids, wy, SPIN), COLUMN(asteroids, wz, SPIN),
    COLUMN(asteroids, hx, SIZE("Half extent now.")), COLUMN(asteroids, hy, SIZE("Half extent now.")),
    COLUMN(asteroids, hz, SIZE("Half extent now.")), COLUMN(asteroids, radius, SIZE("Radius now.")),
    COLUMN(asteroids, full_radius, SIZE("Radius before any hit.")),
    COLUMN(asteroids, hits, WHOLE("Hits taken.")),
};

static const field vacancy_fields[] = {
    ROW(vacancies, id, WITHIN(1, ORR_INT_MAX, "The rock that is gone.")),
    ROW(vacancies, due_tick, WHOLE("When another comes.")),
};

static const field bullet_fields[] = {
    ROW(bullets, id, ID),
    ROW(bullets, x, POSITION), ROW(bullets, y, POSITION), ROW(bullets, z, POSITION),
    ROW(bullets, vx, VELOCITY), ROW(bullets, vy, VELOCITY), ROW(bullets, vz, VELOCITY),
    ROW(bullets, ship, WITHIN(0, SHIP_ID_MAX, "Its owner, or 0.")),
    ROW(bullets, damage, WITHIN(0, HP_MAX, "Damage, as it was when fired.")),
    ROW(bullets, expires_tick, WHOLE("The first tick without it.")),
};

static const field debris_fields[] = {
    ROW(debris, id, ID),
    ROW(debris, x, POSITION), ROW(debris, y, POSITION), ROW(debris, z, POSITION),
    ROW(debris, vx, VELOCITY), ROW(debris, vy, VELOCITY), ROW(debris, vz, VELOCITY),
    ROW(debris, hp, WITHIN(0, HP_MAX, "Hit points.")),
    ROW(debris, expires_tick, WHOLE("The first tick without it.")),
};

static const field terrain_fields[] = {
    ROW(terrain, id, ID),
    ROW(terrain, layer, .choices = layer_names, .doc = "Its layer."),
    ROW(terrain, x, WITHIN(-PLACE_MAX, PLACE_MAX, "Position.")),
    ROW(terrain, y, WITHIN(-PLACE_MAX, PLACE_MAX, "Position.")),
    ROW(terrain, verts, WITHIN(-VERT_RANGE, VERT_RANGE, "The hull; none for a ball or a wall."),
        .length_max = VERTS_MAX),
    ROW(terrain, radius, WITHIN(0, VERT_RANGE, "A ball's radius; otherwise 0.")),
    ROW(terrain, hx, WITHIN(0, PLACE_MAX, "Half a wall's width; otherwise 0.")),
    ROW(terrain, hy, WITHIN(0, PLACE_MAX, "Half a wall's height; otherwise 0.")),
    ROW(terrain, restitution, WITHIN(0, 1, "Bounciness.")),
    ROW(terrain, friction, WITHIN(0, 10, "Friction.")),
};

static const field arena_fields[] = {
    ONE(terrain.arena, x, INSIDE), ONE(terrain.arena, y, INSIDE),
    ONE(terrain.arena, half, WITHIN(0, WORLD_SIZE_MAX, "Half its side; 0 when there is none.")),
    ONE(terrain.arena, first_wall, WHOLE("The lowest id of its four walls.")),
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
    ROW(ring, id, ID),
    ROW(ring, x, INSIDE),
    ROW(ring, y, WITHIN(-PLACE_MAX, PLACE_MAX, "Position.")),
    ROW(ring, radius, WITHIN(0.001, ROID_RADIUS_MAX, "Half its side.")),
    ROW(ring, hp, WITHIN(0, HP_MAX, "Hit points.")),
    ROW(ring, talent, .doc = "Whether it hoards a talent point."),
};

static const field ship_system[] = {ONE(ships, random, STREAM)};
static const field orb_system[] = {ONE(orbs, next_id, NEXT_ID), ONE(orbs, random, STREAM)};
static const field bullet_system[] = {ONE(bullets, next_id, NEXT_ID)};
static const field debris_system[] = {ONE(debris, next_id, NEXT_ID), ONE(debris, random, STREAM)};
static const field ring_system[] = {ONE(ring, next_id, NEXT_ID), ONE(ring, random, STREAM)};
static const field terrain_system[] = {
    ONE(terrain, next_id, WITHIN(TERRAIN_CHOSEN_ID_MAX + 1, ORR_INT_MAX, "The next generated id.")),
    ONE(terrain, random, STREAM),
};
static const field asteroid_system[] = {
    ONE(asteroids, next_id, NEXT_ID), ONE(asteroids, random, STREAM),
    ONE(asteroids, full_count, WITHIN(0, ASTEROIDS_MAX, "Rocks in a full field this round.")),
};

#define SINGLE(name, system, fields, doc) {{{name, doc, COUNT_OF(fields), true, SYSTEM_##system}, fields}, .rows_max = 1}
#define MANY(name, system, fields, owner, limit, cached, doc) \
    {{{name, doc, COUNT_OF(fields), false, SYSTEM_##system}, fields}, offsetof(orr_world, owner.pool), limit, cached}

enum { REHASHED, CACHED };

const table state_tables[] = {
    SINGLE("world", ROUND, world_fields, "The clock."),
    SINGLE("round", ROUND, round_fields, "The round."),
    MANY("ships", SHIPS, ship_fields, ships, SHIPS_MAX, REHASHED, "Ships."),
    MANY("orbs", ORBS, orb_fields, orbs, ORBS_MAX, CACHED, "Orbs."),
    SINGLE("ledger", ORBS, ledger_fields, "Where this round's XP went."),
    MANY("asteroids", ASTEROIDS, asteroid_fields, asteroids, ASTEROIDS_MAX, REHASHED, "Rocks."),
    MANY("vacancies", ASTEROIDS, vacancy_fields, vacancies, ASTEROIDS_MAX, REHASHED, "Rocks to be replaced."),
    MANY("bullets", BULLETS, bullet_fields, bullets, BULLETS_MAX, REHASHED, "Bullets."),
    MANY("debris", DEBRIS, debris_fields, debris, DEBRIS_MAX, REHASHED, "Chunks of dead ships."),
    MANY("terrain", TERRAIN, terrain_fields, terrain, TERRAIN_MAX, CACHED, "Pieces, floaters and walls."),
    SINGLE("arena", TERRAIN, arena_fields, "The sealed arena."),
    SINGLE("ring", RING, ring_fields, "The ring as a whole."),
    MANY("ring.roids", RING, roid_fields, ring, ROIDS_MAX, CACHED, "Roids, at their places in the world."),
    SINGLE("systems.ships", SHIPS, ship_system, "Bookkeeping for ships."),
    SINGLE("systems.orbs", ORBS, orb_system, "Bookkeeping for orbs."),
    SINGLE("systems.asteroids", ASTEROIDS, asteroid_system, "Bookkeeping for rocks."),
    SINGLE("systems.bullets", BULLETS, bullet_system, "Bookkeeping for bullets."),
    SINGLE("systems.debris", DEBRIS, debris_system, "Bookkeeping for debris."),
    SINGLE("systems.terrain", TERRAIN, terrain_system, "Bookkeeping for terrain."),
    SINGLE("systems.ring", RING, ring_system, "Bookkeeping for the ring."),
};
/* clang-format on */

const size_t state_table_count = COUNT_OF(state_tables);

_Static_assert(SYSTEM_COUNT <= ORR_SYSTEMS_MAX, "orr_hash has no room for another system.");

const char *orr_system_name(size_t system) {
    return system < SYSTEM_COUNT ? system_names[system] : NULL;
}

const orr_schema *orr_state_schema(size_t index) {
    return index < state_table_count ? &state_tables[index].schema.info : NULL;
}

const orr_schema *orr_state_schema_find(const char *name) {
    for (size_t i = 0; i < state_table_count; i++)
        if (strcmp(state_tables[i].schema.info.name, name) == 0) return &state_tables[i].schema.info;
    return NULL;
}
