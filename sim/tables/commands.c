/* The table of commands. A row here gives JSON, logs, checks and docs; sim/apply.c says what each one does. */
#include <string.h>

#include "base/memory.h"
#include "sim/support/refusal.h"
#include "sim/tables/field.h"
#include "sim/tables/limits.h"

static const char *const layers_or_all[] = {"piece", "floater", "wall", "all", NULL};

/* clang-format off */
#define ARGUMENT(command, member, ...) FIELD(#member, orr_command, command.member, __VA_ARGS__)
#define NUMBER(command, member, initial_, low, high, ...) \
    ARGUMENT(command, member, .initial = initial_, RANGE(low, high), .doc = __VA_ARGS__)
#define PLACE(command, member, initial_, ...) NUMBER(command, member, initial_, -PLACE_MAX, PLACE_MAX, __VA_ARGS__)
#define VELOCITY(command, member) NUMBER(command, member, 0, -SPEED_MAX, SPEED_MAX, "Velocity, in units/s.")
#define SHIP FIELD("ship", orr_command, ship, RANGE(1, SHIP_ID_MAX), .required = true, .doc = "The ship's id.")
#define OPTIONAL_SHIP(doc_) FIELD("ship", orr_command, ship, RANGE(0, SHIP_ID_MAX), .doc = doc_)
#define MULTIPLIER(member, doc_) \
    NUMBER(set_ship.multipliers, member, ORR_AUTO, 0, MULTIPLIER_MAX, "Multiplier on " doc_ "; unchanged if left out.")
#define ORIENTATION(member, initial_) \
    NUMBER(spawn_asteroid, member, initial_, -1000, 1000, "Orientation, as a quaternion of any length but 0.")
#define SPIN(member) NUMBER(spawn_asteroid, member, 0, -SPIN_MAX, SPIN_MAX, "Spin in the world's frame, in radians/s.")
#define EXTENT(member) \
    NUMBER(spawn_asteroid, member, ORR_AUTO, 0.001, ASTEROID_SIZE_MAX, "Half extent; the radius if left out.")
#define BARE(name_, doc_) {{.name = name_, .doc = doc_}, NULL}

static const schema commands[] = {
    [ORR_CMD_JOIN] = SCHEMA("join", "Adds a ship at a clear spot.",
        OPTIONAL_SHIP("A free id; 0 for the lowest."),
        ARGUMENT(join, name, .length_max = ORR_NAME_SIZE - 1, .doc = "The name that others see."),
        ARGUMENT(join, user, .length_max = ORR_USER_SIZE - 1, .doc = "The account, for the roster and results."),
        ARGUMENT(join, bot, .doc = "Whether a bot flies it.")),
    [ORR_CMD_LEAVE] = SCHEMA("leave", "Removes a ship.", SHIP),
    [ORR_CMD_INPUT] = SCHEMA("input", "Replaces a ship's whole input, which holds until the next.", SHIP,
        NUMBER(input, move_x, 0, -127, 127, "Thrust to the right."),
        NUMBER(input, move_y, 0, -127, 127, "Thrust downwards."),
        NUMBER(input, aim, 0, 0, 65535, "Clockwise from +x, 65,536 to a turn."),
        ARGUMENT(input, fire, .doc = "The trigger."),
        ARGUMENT(input, compress, .doc = "The compression button.")),
    [ORR_CMD_MAGNET] = SCHEMA("magnet", "Locks every orb onto a living ship.", SHIP),
    [ORR_CMD_PLACE_SHIP] = SCHEMA("place_ship", "Moves a living ship, or to the nearest free spot.", SHIP,
        PLACE(place_ship, x, ORR_AUTO, "Position; unchanged if left out."),
        PLACE(place_ship, y, ORR_AUTO, "Position; unchanged if left out."),
        VELOCITY(place_ship, vx), VELOCITY(place_ship, vy)),
    [ORR_CMD_SET_SHIP] = SCHEMA("set_ship", "Changes a ship's multipliers or hit points for this round.", SHIP,
        MULTIPLIER(xp_gain, "collected XP"), MULTIPLIER(magnet, "magnet range"), MULTIPLIER(damage, "damage"),
        MULTIPLIER(fire_rate, "fire rate"), MULTIPLIER(speed, "thrust and top speed"),
        NUMBER(set_ship, hp, ORR_AUTO, 0, HP_MAX, "Hit points, where 0 kills; unchanged if left out.")),
    [ORR_CMD_GIVE_XP] = SCHEMA("give_xp", "Gives a ship XP, with no multipliers.", SHIP,
        NUMBER(give_xp, amount, 1, 0, 1e12, "XP.")),
    [ORR_CMD_HURT] = SCHEMA("hurt", "Damages a living ship, through any shield.", SHIP,
        NUMBER(hurt, amount, 1, 0, HP_MAX, "Hit points.")),
    [ORR_CMD_SPAWN_ORB] = SCHEMA("spawn_orb", "Adds an orb. In a full pool it is dropped, and its id is 0.",
        PLACE(spawn_orb, x, 0, "Position, kept inside the world."),
        PLACE(spawn_orb, y, 0, "Position, kept inside the world."),
        VELOCITY(spawn_orb, vx), VELOCITY(spawn_orb, vy),
        NUMBER(spawn_orb, amount, 1, 1, ORB_AMOUNT_MAX, "XP."),
        NUMBER(spawn_orb, radius, ORR_AUTO, 0, ORB_RADIUS_MAX, "orbs.radius if left out.")),
    [ORR_CMD_SPAWN_ROID] = SCHEMA("spawn_roid", "Adds a roid to the ring.",
        PLACE(spawn_roid, x, 0, "Position, wrapped around the world."),
        PLACE(spawn_roid, y, ORR_AUTO, "Position; the middle of the band if left out."),
        NUMBER(spawn_roid, radius, ORR_AUTO, 0.001, ROID_RADIUS_MAX, "ring.radius_max if left out."),
        ARGUMENT(spawn_roid, talent, .doc = "Whether it hoards a talent point.")),
    [ORR_CMD_SPAWN_ASTEROID] = SCHEMA("spawn_asteroid", "Adds a rock.",
        PLACE(spawn_asteroid, x, 0, "Position."), PLACE(spawn_asteroid, y, 0, "Position."),
        PLACE(spawn_asteroid, z, 0, "Position."),
        VELOCITY(spawn_asteroid, vx), VELOCITY(spawn_asteroid, vy), VELOCITY(spawn_asteroid, vz),
        ORIENTATION(qx, 0), ORIENTATION(qy, 0), ORIENTATION(qz, 0), ORIENTATION(qw, 1),
        SPIN(wx), SPIN(wy), SPIN(wz), EXTENT(hx), EXTENT(hy), EXTENT(hz),
        NUMBER(spawn_asteroid, radius, ORR_AUTO, 0.001, ASTEROID_SIZE_MAX,
               "If left out, the mean of the half extents given, or of asteroids.radius_min and radius_max.")),
    [ORR_CMD_SPAWN_BULLET] = SCHEMA("spawn_bullet", "Adds a bullet.",
        PLACE(spawn_bullet, x, 0, "Position."), PLACE(spawn_bullet, y, 0, "Position."),
        PLACE(spawn_bullet, z, 0, "Position."),
        VELOCITY(spawn_bullet, vx), VELOCITY(spawn_bullet, vy), VELOCITY(spawn_bullet, vz),
        OPTIONAL_SHIP("Its owner; 0 for nobody.")),
    [ORR_CMD_ADD_TERRAIN] = SCHEMA("add_terrain", "Adds a piece, a floater or a wall.",
        NUMBER(add_terrain, id, 0, 0, TERRAIN_CHOSEN_ID_MAX, "A free id; 0 for a generated one."),
        ARGUMENT(add_terrain, layer, .choices = layer_names, .doc = "Its layer."),
        PLACE(add_terrain, x, 0, "Position."), PLACE(add_terrain, y, 0, "Position."),
        NUMBER(add_terrain, verts, 0, -VERT_RANGE, VERT_RANGE, "Piece or floater: 3 or more points around x, y.",
               .length_max = VERTS_MAX),
        NUMBER(add_terrain, radius, 30, 0.001, VERT_RANGE, "Of the ball that it becomes if the points have no area."),
        NUMBER(add_terrain, restitution, ORR_AUTO, 0, 1, "terrain.restitution if left out; 0 for a wall."),
        NUMBER(add_terrain, friction, ORR_AUTO, 0, 10, "terrain.friction if left out; 0 for a wall."),
        NUMBER(add_terrain, hx, 0, 0, PLACE_MAX, "Wall: half its width."),
        NUMBER(add_terrain, hy, 0, 0, PLACE_MAX, "Wall: half its height.")),
    [ORR_CMD_REMOVE] = SCHEMA("remove", "Removes one thing, which drops nothing.",
        ARGUMENT(remove, kind, .choices = kind_names, .required = true, .doc = "Its kind."),
        NUMBER(remove, id, 0, 1, ORR_INT_MAX, "Its id.", .required = true)),
    [ORR_CMD_CLEAR_TERRAIN] = SCHEMA("clear_terrain", "Removes a layer of terrain, or all of it.",
        ARGUMENT(clear_terrain, layer, .initial = ORR_ALL_LAYERS, .choices = layers_or_all, .doc = "The layer.")),
    [ORR_CMD_SEAL_ARENA] = SCHEMA("seal_arena", "Clears a square of terrain, moves every ship in, and walls it.",
        NUMBER(seal_arena, x, ORR_AUTO, 0, WORLD_SIZE_MAX, "Centre; the world's if left out."),
        NUMBER(seal_arena, y, ORR_AUTO, 0, WORLD_SIZE_MAX, "Centre; the world's if left out."),
        NUMBER(seal_arena, half, 1400, 1, WORLD_SIZE_MAX, "Half its side; at least twice ship.radius.")),
    [ORR_CMD_CLEAR_WALLS] = BARE("clear_walls", "Removes every wall, which opens the arena."),
    [ORR_CMD_CLEAR_ORBS] = BARE("clear_orbs", "Removes every orb; the ledger counts them as dropped."),
    [ORR_CMD_COMPRESS] = BARE("compress", "Compresses the orbs into the ring, whatever the cooldown."),
    [ORR_CMD_NEW_ROUND] = BARE("new_round", "Starts the next round at once."),
    [ORR_CMD_EMIT] = SCHEMA("emit", "Sets off a burst of particles.",
        ARGUMENT(emit, emitter, .length_min = 1, .length_max = ORR_NAME_SIZE - 1, .required = true,
                 .doc = "The emitter's name."),
        PLACE(emit, x, 0, "Position."), PLACE(emit, y, 0, "Position."), PLACE(emit, z, 0, "Position.")),
    [ORR_CMD_SET] = SCHEMA("set", "Changes a tunable that is not fixed.",
        ARGUMENT(set, key, .length_min = 1, .length_max = ORR_KEY_SIZE - 1, .required = true, .doc = "The tunable."),
        ARGUMENT(set, value, .required = true, .doc = "Its new value.")),
};
/* clang-format on */

const orr_schema *orr_command_schema(orr_command_type type) {
    return (size_t)type < COUNT_OF(commands) ? &commands[type].info : NULL;
}

bool orr_command_find(const char *name, orr_command_type *type) {
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(commands[i].info.name, name) != 0) continue;
        *type = (orr_command_type)i;
        return true;
    }
    return false;
}

orr_command orr_command_new_at(orr_command_type type, uint32_t revision) {
    orr_command command = {.type = type, .reserved = {0}};
    for (size_t i = 0; orr_command_schema(type) && i < commands[type].info.field_count; i++) {
        const field *row = &commands[type].fields[i];
        if (row->info.initial != 0 || row->info.legacy != 0)
            field_store(row, (char *)&command + row->offset, field_default(&row->info, revision));
    }
    return command;
}

orr_command orr_command_new(orr_command_type type) {
    return orr_command_new_at(type, RULES_REVISION);
}

orr_value orr_command_get(const orr_command *command, const orr_field *field) {
    orr_value value = field_load(field_of(field), (const char *)command + field_of(field)->offset);
    bool automatic = field->initial == ORR_AUTO && value.real == ORR_AUTO;
    return automatic ? (orr_value){.type = ORR_NONE} : value;
}

bool orr_command_set(orr_command *command, const orr_field *field, orr_value value, orr_error *error) {
    if (value.type == ORR_NONE && field->initial == ORR_AUTO)
        value = field_value(field, ORR_AUTO);
    else if (!orr_field_check(field, value, error))
        return false;
    field_store(field_of(field), (char *)command + field_of(field)->offset, value);
    return true;
}

static bool check_terrain(const orr_command *command, orr_error *error) {
    const __typeof__(command->add_terrain) *shape = &command->add_terrain;
    if (shape->layer != ORR_WALL) {
        if (shape->hx > 0 || shape->hy > 0) return REFUSE(error, "hx", "hx and hy are for the wall layer; give verts");
        return shape->verts.count >= 3 ||
               REFUSE(error, "verts", "verts has %zu points; give 3 to %d", shape->verts.count, VERTS_MAX);
    }
    if (shape->verts.count > 0) return REFUSE(error, "verts", "a wall has no verts; give hx and hy");
    if (shape->restitution > 0 || shape->friction > 0)
        return REFUSE(error, "restitution", "a wall has no restitution or friction");
    return (shape->hx >= 0.001 && shape->hy >= 0.001) || REFUSE(error, "hx", "a wall needs hx and hy of 0.001 or more");
}

static bool check_orientation(const orr_command *command, orr_error *error) {
    const __typeof__(command->spawn_asteroid) *rock = &command->spawn_asteroid;
    return rock->qx * rock->qx + rock->qy * rock->qy + rock->qz * rock->qz + rock->qw * rock->qw > 1e-12 ||
           REFUSE(error, "qw", "qx, qy, qz and qw are all 0, which is no orientation");
}

static bool check_setting(const orr_command *command, orr_error *error) {
    const orr_field *tunable = orr_tunable(command->set.key);
    if (!tunable) return REFUSE(error, "key", "there is no tunable \"%s\"", command->set.key);
    if (tunable->timing == ORR_FIXED)
        return REFUSE(error, "key", "%s is fixed for the life of a world", command->set.key);
    return field_check_named(tunable, command->set.key, command->set.value, error);
}

bool orr_command_check(const orr_command *command, orr_error *error) {
    if (!orr_command_schema(command->type)) return REFUSE(error, NULL, "there is no command %u", command->type);
    const schema *form = &commands[command->type];
    for (size_t i = 0; i < form->info.field_count; i++) {
        const orr_field *row = &form->fields[i].info;
        orr_value value = orr_command_get(command, row);
        if (value.type != ORR_NONE && !orr_field_check(row, value, error)) return false;
    }
    switch (command->type) {
    case ORR_CMD_ADD_TERRAIN:
        return check_terrain(command, error);
    case ORR_CMD_SPAWN_ASTEROID:
        return check_orientation(command, error);
    case ORR_CMD_SET:
        return check_setting(command, error);
    default:
        return true;
    }
}
