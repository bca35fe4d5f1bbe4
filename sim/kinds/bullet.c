/* Bullets. sim/systems/abilities/use.c fires them, and hits.c decides what they strike. */
#include "sim/kinds/declare.h"
#include "sim/systems/abilities/abilities.h"

#define SYSTEM SYSTEM_BULLETS

/* ---- Commands ---- */

static bool spawn_bullet(const command_call *call) {
    const pool *bullets = &call->world->bullets.pool;
    if (call->command->ship && !needs_ship(call)) return false;
    if (!needs_space(call, bullets->count, bullets->capacity, "bullets (ship.bullet_capacity)")) return false;
    const __typeof__(call->command->spawn_bullet) *given = &call->command->spawn_bullet;
    const orr_ability *gun = &call->world->rates.bodies[call->ship ? call->ship->body_number : 0].gun;
    double damage = gun->damage * factors_of(call->world, call->ship ? call->ship->effects : 0).damage;
    bullet shot = {.body = {0, given->x, given->y, given->z, given->vx, given->vy, given->vz},
                   .ship = call->command->ship,
                   .team = team_or_ships(call, given->team),
                   .expires_tick = bullet_expiry(call->world, given_or(given->life_s, gun->bullet_life_s)),
                   .damage = given_or(given->damage, bullet_damage(call->world, call->ship, damage))};
    shot.ignores_pvp = !call->ship && shot.team > 0;
    *call->created = rows_add(call->world, &call->world->bullets.any, &shot);
    return true;
}

/* ---- Hooks ---- */

static int64_t capacity(const orr_config *config) {
    return config->ship.bullet_capacity;
}

static bool restored(orr_world *world, orr_error *error) {
    FOR_EACH (bullet, world->bullets)
        if (bullet->ship && !ship_find(world, bullet->ship))
            return REFUSE(error, "bullets", "bullet %" PRId64 " belongs to no ship", bullet->id);
    return shots_restored(world, error);
}

static double radius(const orr_world *world, const void *row) {
    return ability_of(world, row)->bullet_radius;
}

static void describe(const orr_world *world, size_t slot, orr_entity *entity) {
    const bullet *bullet = &world->bullets.rows[slot];
    entity->bullet =
        (__typeof__(entity->bullet)){bullet->ship,        bullet->team,    bullet->actor,
                                     bullet->ignores_pvp, bullet->ability, ability_of(world, bullet)->name};
}

/* Nothing searches for bullets during a tick, so the grid can wait for `expire`. */
static void move(orr_world *world) {
    shots_home(world);
    double dt = world->rates.dt;
    FOR_EACH (bullet, world->bullets) {
        bullet->from = PLACE3_OF(bullet);
        bullet->x += bullet->vx * dt;
        bullet->y += bullet->vy * dt;
        bullet->z += bullet->vz * dt;
    }
}

static void expire(orr_world *world) {
    bullet_pool *bullets = &world->bullets;
    size_t kept = 0;
    FOR_EACH (bullet, *bullets) {
        if (bullet->expires_tick <= world->tick + 1) continue;
        grid_place(&bullets->grid, kept, PLACE_OF(bullet));
        bullets->rows[kept++] = *bullet;
    }
    bullets->pool.count = kept;
    grid_truncate(&bullets->grid, kept);
    shots_sweep(world);
}

static void disown(orr_world *world, const ship *ship) {
    FOR_EACH (bullet, world->bullets)
        if (bullet->ship == ship->id) bullet->ship = 0;
}

/* ---- Tables ---- */

/* clang-format off */
static const field bullet_fields[] = {
    ROW(bullets, id, ENTITY_ID),
    ROW(bullets, x, POSITION), ROW(bullets, y, POSITION), ROW(bullets, z, POSITION),
    ROW(bullets, vx, ANY_VELOCITY), ROW(bullets, vy, ANY_VELOCITY), ROW(bullets, vz, ANY_VELOCITY),
    ROW(bullets, ship, WITHIN(0, SHIP_ID_MAX, "Its owner, or 0.")),
    ROW(bullets, damage, WITHIN(0, HP_MAX, "Damage, as it was when fired.")),
    ROW(bullets, expires_tick, WHOLE("The first tick without it.")),
    ROW(bullets, team, ITS_TEAM, .since = 2),
    ROW(bullets, actor, WHOLE("The actor that fired it, or 0."), .since = 2),
    ROW(bullets, ignores_pvp, .doc = "Whether it hits ships with ship.pvp off.", .since = 2),
};

static const field bullet_system[] = {NEXT_ID(bullets)};

static const table tables[] = {
    MANY("bullets", bullet_fields, bullets, BULLETS_MAX, REHASHED, "Bullets."),
    SINGLE("systems.bullets", bullet_system, "Bookkeeping for bullets."),
};

static const command_def commands[] = {
    [ORR_CMD_SPAWN_BULLET] = {spawn_bullet, .schema = SCHEMA("spawn_bullet",
        "Adds a bullet.",
        PLACE(spawn_bullet, x, 0, "Position."), PLACE(spawn_bullet, y, 0, "Position."),
        PLACE(spawn_bullet, z, 0, "Position."),
        VELOCITY(spawn_bullet, vx), VELOCITY(spawn_bullet, vy), VELOCITY(spawn_bullet, vz),
        OPTIONAL_SHIP("Its owner; 0 for nobody."),
        TEAM_IF_GIVEN(spawn_bullet, "Its team; -1 for its owner's. With a team and no owner, it needs no ship.pvp.",
                      .since = 2, .legacy = -1),
        NUMBER(spawn_bullet, damage, ORR_AUTO, 0, HP_MAX, "Damage; as its owner would do if left out.",
               .since = 2, .legacy = ORR_AUTO),
        NUMBER(spawn_bullet, life_s, ORR_AUTO, 0, 3600, "How long it flies; ship.bullet_life_s if left out.",
               .since = 2, .legacy = ORR_AUTO))},
};

static const schema events[] = {
    [ORR_EVENT_HIT] = SCHEMA("hit", "A bullet or a strike hit something.", HAS(part, "What it hit.", .choices = kind_names),
        AS("shooter", ship, "The ship whose it was, or 0."), HAS(target, "The id of what it hit."),
        AS("bullet", other, "The bullet, or 0 for a strike."), AS("damage", strength, "Its damage."), EVENT_PLACE_3D,
        HAS(dx, "The bullet's direction."), HAS(dy, "The bullet's direction."), HAS(dz, "The bullet's direction."),
        EVENT_NORMAL_3D, EVENT_ABILITY),
};
/* clang-format on */

const kind bullet_kind = {
    .declares = {"bullets", 1, .tables = LIST(tables), .commands = LIST(commands), .events = LIST(events)},
    .pool = offsetof(orr_world, bullets),
    .row_size = sizeof(bullet),
    .cell_size = 512,
    .capacity = capacity,
    .radius = radius,
    .restored = restored,
    .describe = describe,
    .move = move,
    .expire = expire,
    .ship_left = disown,
};
