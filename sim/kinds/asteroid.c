/* Tumbling rocks. Their rules are in sim/systems/asteroids/. */
#include "sim/kinds/declare.h"
#include "sim/systems/asteroids/asteroids.h"
#include "sim/systems/asteroids/paths.h"
#include "sim/systems/ships/ships.h"

#define SYSTEM SYSTEM_ASTEROIDS

/* ---- Commands ---- */

static double natural_radius(const orr_config *config, const asteroid_spec *rock) {
    double given = (rock->hx > 0) + (rock->hy > 0) + (rock->hz > 0);
    if (given == 0) return (config->asteroids.radius_min + config->asteroids.radius_max) / 2;
    return clamp((most(rock->hx, 0) + most(rock->hy, 0) + most(rock->hz, 0)) / given, 0.001, ASTEROID_SIZE_MAX);
}

static bool spawn_asteroid(const command_call *call) {
    if (!needs_space(call, call->world->asteroids.pool.count, ASTEROIDS_MAX, "asteroids")) return false;
    asteroid_spec *rock = &call->command->spawn_asteroid;
    resolve(&rock->radius, natural_radius(call->world->config, rock));
    resolve(&rock->hx, rock->radius);
    resolve(&rock->hy, rock->radius);
    resolve(&rock->hz, rock->radius);
    *call->created = asteroids_add(call->world, rock);
    return true;
}

static bool check_orientation(const orr_command *command, orr_error *error) {
    const __typeof__(command->spawn_asteroid) *rock = &command->spawn_asteroid;
    return rock->qx * rock->qx + rock->qy * rock->qy + rock->qz * rock->qz + rock->qw * rock->qw > 1e-12 ||
           REFUSE(error, "qw", "qx, qy, qz and qw are all 0, which is no orientation");
}

/* ---- Hooks ---- */

static void describe(const orr_world *world, size_t slot, orr_entity *entity) {
    const asteroid_pool *rocks = &world->asteroids;
    vec3 velocity = {rocks->vx[slot], rocks->vy[slot], rocks->vz[slot]}, half = asteroid_half(rocks, slot);
    quat turn = pose_turn(&rocks->now, slot);
    describe_body(entity, rocks->id[slot], pose_place(&rocks->now, slot), velocity, rocks->radius[slot]);
    entity->asteroid =
        (__typeof__(entity->asteroid)){turn.x,          turn.y, turn.z, turn.w, rocks->wx[slot],  rocks->wy[slot],
                                       rocks->wz[slot], half.x, half.y, half.z, rocks->hits[slot]};
    entity->asteroid.ripple_count = asteroid_live_ripples(world, slot, &entity->asteroid.ripples);
}

static size_t view(const orr_world *world, orr_box box, uint32_t *slots) {
    return asteroids_query(&world->asteroids, box, slots);
}

static void take_hit(orr_world *world, const hit *hit) {
    asteroid_take_hit(world, hit->slot, hit->bullet, hit->point, hit->normal);
}

static void ram_first_rock(orr_world *world, ship *ship) {
    if (world->asteroids.pool.count == 0) return;
    vec3 from = ship->from, to = in_plane(PLACE_OF(ship));
    const orr_config *config = world->config;
    rock_solid solid = !config->asteroids.exact_rams ? ROCK_BOX : config->revision >= 3 ? ROCK_DRAWN : ROCK_ROUNDED;
    rock_touch rock = asteroids_first_on_path(&world->asteroids, from, to, ship->radius, solid);
    if (rock.time == NEVER) return;

    vec3 point = between3(from, to, rock.time);
    vec3 normal = unit3(sub3(point, asteroid_centre_at(&world->asteroids, rock.slot, rock.time)));
    orr_event *event = announce(world, ORR_EVENT_RAM, ship->id, point);
    event->target = world->asteroids.id[rock.slot];
    event_set_normal(event, normal);
    asteroid_ripple(world, rock.slot, normal, world->config->asteroids.ram_ripple);
    ship_kill(world, ship, ORR_CAUSE_ASTEROID, 0, NULL);
}

/* ---- Tables ---- */

/* clang-format off */
static const field tunables[] = { /* key, default, least, most, when a change applies, description */
    TUNABLE(asteroids.count, 120, 0, ASTEROIDS_MAX, NEXT_ROUND, "Rocks in a full field."),
    TUNABLE(asteroids.radius_min, 20, 1, 1e4, LIVE, "Radius of the smallest new rock."),
    TUNABLE(asteroids.radius_max, 60, 1, 1e4, LIVE, "Radius of the largest new rock."),
    TUNABLE(asteroids.stretch, 0.4, 0, 0.9, LIVE, "How far a half extent may differ from the radius, as a share."),
    TUNABLE(asteroids.speed_min, 10, 0, 1e5, LIVE, "Speed of the slowest new rock."),
    TUNABLE(asteroids.speed_max, 40, 0, 1e5, LIVE, "Speed of the fastest new rock."),
    TUNABLE(asteroids.tumble, 0.8, 0, SPIN_MAX, LIVE, "Fastest spin of a new rock, in radians/s."),
    SECONDS(asteroids.respawn_s, 10, "Wait before a rock that is gone is replaced."),
    TUNABLE(asteroids.push, 6, 0, 1e5, LIVE, "Speed that a hit gives, times the rock's original radius."),
    TUNABLE(asteroids.push_radius_min, 20, 1, 1e4, LIVE, "A smaller rock is pushed as if it had this radius."),
    TUNABLE(asteroids.spin_scale, 0.0008, 0, 100, LIVE, "Multiplier on the spin that a hit gives."),
    TUNABLE(asteroids.spin_max, 3, 0, SPIN_MAX, LIVE, "Fastest spin after a hit, in radians/s."),
    TUNABLE(asteroids.shrink, 0.015, 0, 1, LIVE, "Share of its original size that a rock loses to a hit."),
    TUNABLE(asteroids.scale_min, 0.4, 0, 1, LIVE, "Share of its original size under which a rock is gone."),
    TUNABLE(asteroids.hit_xp, 5, 0, 1e6, LIVE, "Base XP of the orb that a hit drops."),
    TUNABLE(asteroids.break_orbs, 8, 0, 1000, LIVE, "Orbs that a broken rock drops."),
    TUNABLE(asteroids.break_xp, 20, 0, 1e6, LIVE, "Base XP of each of those."),
    TUNABLE(asteroids.exact_rams, true, 0, 1, LIVE,
            "Whether a ram needs the ship's circle to touch a rock or a roid as it is drawn, and not just its box.",
            .since = 2, .initial_since = 3),
    TUNABLE(asteroids.ripple_life_s, 1, 0, 3600, LIVE, "How long a ripple shows.", .cosmetic = true),
    TUNABLE(asteroids.hit_ripple, 0.18, 0, 1, LIVE, "Amplitude of the ripple from a hit.", .cosmetic = true),
    TUNABLE(asteroids.ram_ripple, 0.6, 0, 1, LIVE, "Amplitude of the ripple from a ram.", .cosmetic = true),
};

#define ORIENTATION WITHIN(-1.001, 1.001, "Orientation.")
#define SPIN WITHIN(-2 * SPIN_MAX, 2 * SPIN_MAX, "Spin.")
#define SIZE(doc_) WITHIN(1e-15, ASTEROID_SIZE_MAX, doc_)
static const field asteroid_fields[] = {
    COLUMN(asteroids, id, ENTITY_ID),
    COLUMN(asteroids.now, x, POSITION), COLUMN(asteroids.now, y, POSITION), COLUMN(asteroids.now, z, POSITION),
    COLUMN(asteroids, vx, ANY_VELOCITY), COLUMN(asteroids, vy, ANY_VELOCITY), COLUMN(asteroids, vz, ANY_VELOCITY),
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

static const field asteroid_system[] = {
    NEXT_ID(asteroids), STREAM(asteroids),
    ONE(asteroids, full_count, WITHIN(0, ASTEROIDS_MAX, "Rocks in a full field this round.")),
};

static const table tables[] = {
    MANY("asteroids", asteroid_fields, asteroids, ASTEROIDS_MAX, REHASHED, "Rocks."),
    MANY("vacancies", vacancy_fields, vacancies, ASTEROIDS_MAX, REHASHED, "Rocks to be replaced."),
    SINGLE("systems.asteroids", asteroid_system, "Bookkeeping for rocks."),
};

#define QUATERNION(member, initial_) \
    NUMBER(spawn_asteroid, member, initial_, -1000, 1000, "Orientation, as a quaternion of any length but 0.")
#define SPIN_RATE(member) NUMBER(spawn_asteroid, member, 0, -SPIN_MAX, SPIN_MAX, "Spin in the world's frame, in radians/s.")
#define EXTENT(member) \
    NUMBER(spawn_asteroid, member, ORR_AUTO, 0.001, ASTEROID_SIZE_MAX, "Half extent; the radius if left out.")
static const command_def commands[] = {
    [ORR_CMD_SPAWN_ASTEROID] = {spawn_asteroid, check_orientation, .schema = SCHEMA("spawn_asteroid",
        "Adds a rock.",
        PLACE(spawn_asteroid, x, 0, "Position."), PLACE(spawn_asteroid, y, 0, "Position."),
        PLACE(spawn_asteroid, z, 0, "Position."),
        VELOCITY(spawn_asteroid, vx), VELOCITY(spawn_asteroid, vy), VELOCITY(spawn_asteroid, vz),
        QUATERNION(qx, 0), QUATERNION(qy, 0), QUATERNION(qz, 0), QUATERNION(qw, 1),
        SPIN_RATE(wx), SPIN_RATE(wy), SPIN_RATE(wz), EXTENT(hx), EXTENT(hy), EXTENT(hz),
        NUMBER(spawn_asteroid, radius, ORR_AUTO, 0.001, ASTEROID_SIZE_MAX,
               "If left out, the mean of the half extents given, or of asteroids.radius_min and radius_max."))},
};

static const schema events[] = {
    [ORR_EVENT_RAM] = SCHEMA("ram", "A ship flew into a rock.", EVENT_SHIP, AS("asteroid", target, "The rock."), EVENT_PLACE_3D,
        EVENT_NORMAL_3D),
    [ORR_EVENT_ASTEROID_BROKEN] = SCHEMA("asteroid_broken", "A rock was chipped away.",
        AS("asteroid", target, "The rock."), HAS(ship, "Who hit it last, or 0."), EVENT_PLACE_3D),
};
/* clang-format on */

/* It has no `search`, because hits.c looks for rocks a volley at a time. */
const kind asteroid_kind = {
    .declares = {"asteroids", 1, LIST(tunables), NULL, LIST(tables), LIST(commands), LIST(events)},
    .pool = offsetof(orr_world, asteroids),
    .create = asteroids_create,
    .destroy = asteroids_destroy,
    .restored = asteroids_restored,
    .new_round = asteroids_new_round,
    .remove = asteroids_remove,
    .describe = describe,
    .view = view,
    .move = asteroids_move,
    .take_hit = take_hit,
    .touch_all = ram_first_rock,
};
