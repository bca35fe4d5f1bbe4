/* XP orbs. Their rules are in sim/systems/orbs/. */
#include "sim/kinds/declare.h"
#include "sim/systems/orbs/orbs.h"

#define SYSTEM SYSTEM_ORBS

/* ---- Commands ---- */

static bool magnet(const command_call *call) {
    if (!needs_living_ship(call)) return false;
    orbs_lock_all(call->world, call->ship->id);
    return true;
}

static bool spawn_orb(const command_call *call) {
    __typeof__(call->command->spawn_orb) *orb = &call->command->spawn_orb;
    resolve(&orb->radius, call->world->config->orbs.radius);
    *call->created = orbs_spawn(call->world, PLACE_OF(orb), (vec2){orb->vx, orb->vy}, orb->amount, orb->radius);
    return true;
}

static bool clear_orbs(const command_call *call) {
    orbs_clear(call->world);
    return true;
}

/* ---- Hooks ---- */

static int64_t capacity(const orr_config *config) {
    return config->orbs.capacity;
}

static void describe(const orr_world *world, size_t slot, orr_entity *entity) {
    const orb_pool *orbs = &world->orbs;
    describe_body(entity, orbs->id[slot], in_plane(orb_place(orbs, slot)), (vec3){orbs->vx[slot], orbs->vy[slot], 0},
                  orbs->radius[slot]);
    entity->orb.amount = orbs->amount[slot];
    entity->orb.locked_to = orbs->locked_to[slot];
}

static size_t view(const orr_world *world, orr_box box, uint32_t *slots) {
    const orb_pool *orbs = &world->orbs;
    size_t near = grid_query(&orbs->grid, box_grown(box, orbs->widest), slots), found = 0;
    /* The grid's points are in the cache now and settle nearly all, which saves reading three columns. */
    for (size_t i = 0; i < near; i++) {
        uint32_t slot = slots[i];
        if (grid_box_holds(box, &orbs->grid.points[slot]) ||
            box_holds(box_grown(box, orbs->radius[slot]), orb_place(orbs, slot)))
            slots[found++] = slot;
    }
    return found;
}

static void release(orr_world *world, const ship *ship) {
    orbs_release(world, ship->id);
}

/* ---- Tables ---- */

static const char *const pass_names[] = {"offscreen", "soft_cap", "nearby", NULL};

/* clang-format off */
static const field tunables[] = { /* key, default, least, most, when a change applies, description */
    TUNABLE(orbs.capacity, 1024, 1, ORBS_MAX, FIXED, "Most orbs at once; further ones are dropped and counted."),
    TUNABLE(orbs.radius, 4, 0, ORB_RADIUS_MAX, LIVE, "Radius of a new orb."),
    TUNABLE(orbs.spawn_mult, 0.45, 0, MULTIPLIER_MAX, LIVE, "Multiplier on the XP of every drop."),
    TUNABLE(orbs.spawn_speed, 180, 0, 1e6, LIVE, "Speed at which a drop leaves its source."),
    TUNABLE(orbs.drag, 0.92, 0, 1, LIVE, "Velocity kept per 1/60 s."),
    TUNABLE(orbs.snap_radius, 20, 0, 1e6, LIVE, "An orb closer than this is collected at once."),
    TUNABLE(orbs.magnet_range, 100, 0, 1e6, LIVE, "Distance within which a ship pulls orbs."),
    TUNABLE(orbs.magnet_speed, 234, 0, 1e6, LIVE, "Speed of the pull, before pull_scale."),
    TUNABLE(orbs.pull_scale, 0.4, 0, 100, LIVE, "Multiplier on the speed of the pull."),
    TUNABLE(orbs.pull_floor, 0.1, 0, 1, LIVE, "Share of the pull that is left at the edge of the range."),
    TUNABLE(orbs.lock_after, 4, 0, 1e9, LIVE, "An orb locks on once it has been pulled farther than this."),
    TUNABLE(orbs.lock_speed, 200, 0, 1e6, LIVE, "First speed of a locked orb."),
    TUNABLE(orbs.lock_growth, 3, 0.01, 1000, LIVE, "What a locked orb's speed is multiplied by each second."),
    TUNABLE(orbs.lock_step_max, 0.95, 0, 1, LIVE, "Most of the distance that a locked orb covers in a tick."),
    TUNABLE(orbs.magnet_chance, 0.05, 0, 1, LIVE, "Chance that breaking a rock locks every orb onto the shooter."),
    SECONDS(orbs.merge_interval_s, 0.05, "Time between nearby merge passes; at least a tick."),
    SECONDS(orbs.offscreen_interval_s, 0.05, "Time between offscreen and soft cap passes; at least a tick."),
    SECONDS(orbs.merge_cooldown_s, 0.08, "Age at which an orb starts to merge."),
    TUNABLE(orbs.cap_floor, 50, 0, ORB_AMOUNT_MAX, LIVE, "The least that the merge cap can be."),
    TUNABLE(orbs.cap_fraction, 0.75, 0, 1000, LIVE, "The merge cap, as a share of the lowest ship's next level."),
    TUNABLE(orbs.offscreen_margin, 200, 0, 4e6, LIVE, "How far outside every view an orb counts as offscreen."),
    TUNABLE(orbs.offscreen_budget, 256, 0, ORBS_MAX, LIVE, "Most offscreen merges in one pass."),
    TUNABLE(orbs.offscreen_growth, 0.4, 0, ORB_RADIUS_MAX, LIVE, "Radius gained by an offscreen or soft cap merge."),
    TUNABLE(orbs.offscreen_radius_max, 18, 0, ORB_RADIUS_MAX, LIVE, "Radius at which that gain stops."),
    TUNABLE(orbs.view_cap, 40, 0, ORBS_MAX, LIVE, "Orbs in one view above which the soft cap merges them."),
    TUNABLE(orbs.merge_radius, 70, 0, 1e6, LIVE, "Distance within which nearby orbs merge."),
    TUNABLE(orbs.merge_growth, 0.8, 0, ORB_RADIUS_MAX, LIVE, "Radius gained by a nearby merge."),
    TUNABLE(orbs.merge_radius_max, 14, 0, ORB_RADIUS_MAX, LIVE, "Radius at which that gain stops."),
    TUNABLE(orbs.merge_nudge, 20, 0, 1e4, LIVE, "Speed that a nearby merge gives the survivor."),
};

static const field orb_fields[] = {
    COLUMN(orbs, id, ENTITY_ID),
    COLUMN(orbs, x, INSIDE), COLUMN(orbs, y, INSIDE), COLUMN(orbs, vx, ANY_VELOCITY), COLUMN(orbs, vy, ANY_VELOCITY),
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

static const field orb_system[] = {NEXT_ID(orbs), STREAM(orbs)};

static const table tables[] = {
    MANY("orbs", orb_fields, orbs, ORBS_MAX, CACHED, "Orbs."),
    SINGLE("ledger", ledger_fields, "Where this round's XP went."),
    SINGLE("systems.orbs", orb_system, "Bookkeeping for orbs."),
};

static const command_def commands[] = {
    [ORR_CMD_MAGNET] = {magnet, .schema = SCHEMA("magnet",
        "Locks every orb onto a living ship.", SHIP)},
    [ORR_CMD_SPAWN_ORB] = {spawn_orb, .schema = SCHEMA("spawn_orb",
        "Adds an orb. In a full pool it is dropped, and its id is 0.",
        PLACE(spawn_orb, x, 0, "Position, kept inside the world."),
        PLACE(spawn_orb, y, 0, "Position, kept inside the world."),
        VELOCITY(spawn_orb, vx), VELOCITY(spawn_orb, vy),
        NUMBER(spawn_orb, amount, 1, 1, ORB_AMOUNT_MAX, "XP."),
        NUMBER(spawn_orb, radius, ORR_AUTO, 0, ORB_RADIUS_MAX, "orbs.radius if left out."))},
    [ORR_CMD_CLEAR_ORBS] = {clear_orbs, .schema = BARE("clear_orbs",
        "Removes every orb; the ledger counts them as dropped.")},
};

static const schema events[] = {
    [ORR_EVENT_PICKUP] = SCHEMA("pickup", "A ship collected an orb.", EVENT_SHIP, AS("orb", target, "The orb."),
        HAS(amount, "The orb's XP."), HAS(xp, "The XP gained, after multipliers."), EVENT_PLACE),
    [ORR_EVENT_MERGE] = SCHEMA("merge", "One orb joined another.", AS("orb", target, "The survivor."),
        AS("absorbed", other, "The orb that is gone."), HAS(amount, "The survivor's XP now."),
        HAS(pass, "The merge pass.", .choices = pass_names), EVENT_PLACE),
};
/* clang-format on */

const kind orb_kind = {
    .declares = {"orbs", 1, LIST(tunables), NULL, LIST(tables), LIST(commands), LIST(events)},
    .pool = offsetof(orr_world, orbs),
    .capacity = capacity,
    .create = orbs_create,
    .destroy = orbs_destroy,
    .restored = orbs_restored,
    .new_round = orbs_new_round,
    .remove = orbs_discard,
    .describe = describe,
    .view = view,
    .ship_died = release,
    .ship_left = release,
};
