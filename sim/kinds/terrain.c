/* Pieces, floaters and walls. Their rules are in sim/systems/terrain/. */
#include "sim/systems/terrain/terrain.h"
#include "sim/kinds/declare.h"
#include "sim/systems/terrain/level.h"
#include "sim/systems/terrain/polygons.h"
#include "sim/tables/bodies.h"

#define SYSTEM SYSTEM_TERRAIN

/* ---- Commands ---- */

static bool add_terrain(const command_call *call) {
    terrain_spec *spec = &call->command->add_terrain;
    if (!terrain_spec_fits(call->command, call->world->config->revision, call->error)) return false;
    if (*spec->trace) return REFUSE(call->error, "trace", TRACE_REFUSAL);
    if (!needs_sprite(call, spec->sprite)) return false;
    if (pool_find(&call->world->terrain.pool, spec->id))
        return REFUSE(call->error, "id", "terrain %" PRId64 " already exists", spec->id);
    if (!needs_space(call, terrain_counted(&call->world->terrain), TERRAIN_MAX, "shapes of terrain")) return false;
    *call->created = terrain_add(call->world, spec);
    return true;
}

static bool check_outline(const terrain_spec *shape, orr_error *error) {
    if (shape->verts.count > 0 || shape->hx > 0 || shape->hy > 0)
        return REFUSE(error, "outline", "give outline alone, without verts, hx or hy");
    vec2 corners[VERTS_MAX];
    return outline_build(shape->outline, corners, error) > 0;
}

static bool check_terrain(const orr_command *command, orr_error *error) {
    const terrain_spec *shape = &command->add_terrain;
    bool wall = shape->layer == ORR_WALL;
    if (wall && (shape->restitution > 0 || shape->friction > 0))
        return REFUSE(error, "restitution", "a wall has no restitution or friction");
    if (*shape->trace)
        return (shape->outline.count + shape->verts.count == 0 && shape->hx + shape->hy == 0) ||
               REFUSE(error, "trace", "give trace alone, without outline, verts, hx or hy");
    if (shape->trace_scale != 1) return REFUSE(error, "trace_scale", "trace_scale needs a trace");
    if (shape->outline.count > 0) return check_outline(shape, error);
    if (terrain_spec_is_ball(command) && shape->radius != ORR_AUTO) return true;
    if (!wall) {
        if (shape->hx > 0 || shape->hy > 0) return REFUSE(error, "hx", "hx and hy are for the wall layer; give verts");
        return shape->verts.count >= 3 ||
               REFUSE(error, "verts", "verts has %zu points; give 3 to %d, or an outline, or a radius alone",
                      shape->verts.count, VERTS_MAX);
    }
    if (shape->verts.count > 0) return REFUSE(error, "verts", "a wall has no verts; give hx and hy, or an outline");
    return (shape->hx >= 0.001 && shape->hy >= 0.001) ||
           REFUSE(error, "hx", "a wall needs hx and hy of 0.001 or more, or an outline, or a radius alone");
}

bool orr_command_note(const orr_command *command, orr_error *note) {
    vec2 dent;
    if (command->type != ORR_CMD_ADD_TERRAIN || !hull_fills(command->add_terrain.verts, &dent)) return false;
    describe_refusal(note, "verts",
                     "verts is concave at (%g, %g), and is filled in to its convex hull; to keep the shape, give the "
                     "points as outline",
                     dent.x, dent.y);
    return true;
}

static bool clear_terrain(const command_call *call) {
    terrain_clear(call->world, call->command->clear_terrain.layer);
    return true;
}

static bool seal_arena(const command_call *call) {
    orr_box whole = world_box(call->world);
    __typeof__(call->command->seal_arena) arena = call->command->seal_arena;
    resolve(&arena.x, whole.max_x / 2);
    resolve(&arena.y, whole.max_y / 2);
    if (!box_holds(whole, PLACE_OF(&arena)))
        return REFUSE(call->error, "x", "the centre (%g, %g) is outside the world", arena.x, arena.y);
    double half_min = 2 * widest_ship_radius(call->world->config);
    if (arena.half < half_min)
        return REFUSE(call->error, "half", "half is %g; a ship needs at least %g", arena.half, half_min);
    if (!needs_space(call, terrain_counted(&call->world->terrain), TERRAIN_MAX - 3, "shapes of terrain")) return false;
    call->command->seal_arena = arena;
    terrain_seal(call->world, PLACE_OF(&arena), arena.half, arena.keep);
    FOR_EACH (ship, call->world->ships)
        ship_set_place(call->world, ship, box_clamp(terrain_bounds(call->world, ship->radius), PLACE_OF(ship)));
    return true;
}

static bool clear_walls(const command_call *call) {
    terrain_clear(call->world, ORR_WALL);
    return true;
}

static bool open_arena(const command_call *call) {
    if (call->world->terrain.arena.half == 0) return REFUSE(call->error, NULL, "no arena is sealed");
    terrain_remove(call->world, (terrain_choice){.arena_walls = true});
    return true;
}

/* ---- Hooks ---- */

static void destroy(orr_world *world) {
    terrain_destroy(world);
    level_destroy(world);
}

static bool restored(orr_world *world, orr_error *error) {
    return terrain_restored(world, error) && level_restored(world, error);
}

static void remove_shape(orr_world *world, size_t slot) {
    terrain_remove(world, (terrain_choice){.id = world->terrain.rows[slot].id});
}

static void describe(const orr_world *world, size_t slot, orr_entity *entity) {
    const shape *shape = &world->terrain.rows[slot];
    double squared = 0;
    for (size_t i = 0; i < shape->corners.count; i++)
        squared = most(squared, dot2(shape->corners.items[i], shape->corners.items[i]));
    describe_body(entity, shape->id, in_plane(PLACE_OF(shape)), (vec3){0}, most(shape->radius, sqrt(squared)));
    entity->sprite = look_of(world, TERRAIN_LOOKS, shape->id);
    entity->terrain.layer = shape->layer;
    entity->terrain.verts = shape->corners;
    entity->terrain.stops_bullets = shape->stops_bullets;
    entity->terrain.restitution = shape->restitution;
    entity->terrain.friction = shape->friction;
    entity->terrain.of_level = shape->of_level;
    entity->terrain.hidden = shape->hidden;
    entity->terrain.object = shape->object;
    const map_object *owner = shape->object ? pool_find(&world->objects.pool, shape->object) : NULL;
    entity->terrain.door = owner && strcmp(owner->read.class_name, "door") == 0;
}

static size_t view(const orr_world *world, orr_box box, uint32_t *slots) {
    return terrain_query(&world->terrain, box, slots);
}

static bool shootable(const orr_world *world) {
    return world->terrain.cover > 0;
}

/* Cover takes no damage. */
static void take_hit(orr_world *world, const hit *hit) {
    (void)world, (void)hit;
}

/* ---- Tables ---- */

static const char *const layers_or_all[] = {"piece", "floater", "wall", "all", NULL};

/* clang-format off */
static const command_def commands[] = {
    [ORR_CMD_ADD_TERRAIN] = {add_terrain, check_terrain, .schema = SCHEMA("add_terrain",
        "Adds a piece, a floater or a wall.",
        NUMBER(add_terrain, id, 0, 0, TERRAIN_CHOSEN_ID_MAX, "A free id; 0 for a generated one."),
        ARGUMENT(add_terrain, layer, .choices = layer_names, .doc = "Its layer."),
        PLACE(add_terrain, x, 0, "Position."), PLACE(add_terrain, y, 0, "Position."),
        NUMBER(add_terrain, verts, 0, -VERT_RANGE, VERT_RANGE, 
               "Piece or floater: 3 or more points around x, y, of which it is the convex hull.",
               .length_max = VERTS_MAX),
        NUMBER(add_terrain, radius, ORR_AUTO, 0.001, VERT_RANGE,
               "Alone, it makes a ball. Verts with no area become a ball too, of radius 30 if this is left out."),
        NUMBER(add_terrain, restitution, ORR_AUTO, 0, 1, "terrain.restitution if left out; 0 for a wall."),
        NUMBER(add_terrain, friction, ORR_AUTO, 0, 10, "terrain.friction if left out; 0 for a wall."),
        NUMBER(add_terrain, hx, 0, 0, PLACE_MAX, "Wall: half its width."),
        NUMBER(add_terrain, hy, 0, 0, PLACE_MAX, "Wall: half its height."),
        NUMBER(add_terrain, outline, 0, -VERT_RANGE, VERT_RANGE,
               "The corners, in order around x, y, of a polygon that may be concave but may not meet itself.",
               .length_max = VERTS_MAX, .since = 2),
        ARGUMENT(add_terrain, stops_bullets, .doc = "Whether bullets stop at it.", .since = 2),
        ARGUMENT(add_terrain, trace, .length_max = ORR_TEXT_SIZE - 1, .cosmetic = true, .since = 3,
                 .doc = "Only in the config's terrain.shapes: a PNG, whose opaque pixels become its outline at load."),
        NUMBER(add_terrain, trace_scale, 1, 0.01, 1000, "Units to a pixel of that PNG.", .legacy = 1, .cosmetic = true, .since = 3),
        SPRITE(add_terrain, ", drawn in place of its shape."))},
    [ORR_CMD_CLEAR_TERRAIN] = {clear_terrain, .schema = SCHEMA("clear_terrain",
        "Removes a layer of terrain, or all of it.",
        ARGUMENT(clear_terrain, layer, .initial = ORR_ALL_LAYERS, .choices = layers_or_all, .doc = "The layer."))},
    [ORR_CMD_SEAL_ARENA] = {seal_arena, .schema = SCHEMA("seal_arena",
        "Clears a square of terrain, moves every ship in, and walls it.",
        NUMBER(seal_arena, x, ORR_AUTO, 0, WORLD_SIZE_MAX, "Centre; the world's if left out."),
        NUMBER(seal_arena, y, ORR_AUTO, 0, WORLD_SIZE_MAX, "Centre; the world's if left out."),
        NUMBER(seal_arena, half, 1400, 1, WORLD_SIZE_MAX, "Half its side; at least twice the radius of the widest ship."),
        ARGUMENT(seal_arena, keep, .doc = "Whether the terrain in the square stays.", .since = 2))},
    [ORR_CMD_OPEN_ARENA] = {open_arena, .schema = BARE("open_arena",
        "Removes the arena's four walls, and no others."), .since = 2},
    [ORR_CMD_CLEAR_WALLS] = {clear_walls, .schema = BARE("clear_walls",
        "Removes every wall, which opens the arena.")},
};

static const field tunables[] = { /* key, default, least, most, when a change applies, description */
    TUNABLE(terrain.pieces, 160, 0, 10000, NEXT_ROUND, "Pieces made from the seed."),
    TUNABLE(terrain.floaters, 80, 0, 10000, NEXT_ROUND, "Floaters made from the seed."),
    TUNABLE(terrain.piece_radius, 110, 2, 2000, NEXT_ROUND, "Radius of the largest piece; the smallest has half."),
    TUNABLE(terrain.floater_radius, 36, 2, 2000, NEXT_ROUND, "Radius of the largest floater; the smallest has half."),
    {{"terrain.shapes", "More terrain for every level, in the fields of add_terrain.", ORR_SHAPES,
      .length_max = TERRAIN_LISTED_MAX, .timing = ORR_NEXT_ROUND,
      .item = &commands[ORR_CMD_ADD_TERRAIN].schema.info, .item_type = ORR_CMD_ADD_TERRAIN},
     .offset = offsetof(orr_config, terrain.shapes)},
    TUNABLE(terrain.arena_half, 0, 0, WORLD_SIZE_MAX, NEXT_ROUND,
            "Half the side of an arena sealed around the centre of every level; 0 for none."),
    TUNABLE(terrain.wall_thickness, 64, 1, 1000, LIVE, "Thickness of the walls of the next arena to be sealed."),
    TUNABLE(terrain.restitution, 0.09, 0, 1, LIVE, "Bounciness of every piece and floater."),
    TUNABLE(terrain.friction, 0.01, 0, 10, LIVE, "Friction of every piece and floater."),
    TUNABLE(terrain.bounce_event_speed, 20, 0, SPEED_MAX, LIVE, "The least speed of approach that gives an event."),
};

static const field terrain_fields[] = {
    ROW(terrain, id, ENTITY_ID),
    ROW(terrain, layer, .choices = layer_names, .doc = "Its layer."),
    ROW(terrain, x, WITHIN(-PLACE_MAX, PLACE_MAX, "Position.")),
    ROW(terrain, y, WITHIN(-PLACE_MAX, PLACE_MAX, "Position.")),
    ROW(terrain, verts, WITHIN(-VERT_RANGE, VERT_RANGE, "The hull, if it is one."),
        .length_max = VERTS_MAX),
    ROW(terrain, radius, WITHIN(0, VERT_RANGE, "A ball's radius; otherwise 0.")),
    ROW(terrain, hx, WITHIN(0, PLACE_MAX, "Half a wall's width; otherwise 0.")),
    ROW(terrain, hy, WITHIN(0, PLACE_MAX, "Half a wall's height; otherwise 0.")),
    ROW(terrain, restitution, WITHIN(0, 1, "Bounciness.")),
    ROW(terrain, friction, WITHIN(0, 10, "Friction.")),
    ROW(terrain, outline, WITHIN(-VERT_RANGE, VERT_RANGE, "The outline, if it has one."), .length_max = VERTS_MAX,
        .since = 2),
    ROW(terrain, stops_bullets, .doc = "Whether bullets stop at it.", .since = 2),
    ROW(terrain, of_level, .doc = "Whether it is a wall of the map.", .since = 3),
    ROW(terrain, object, WITHIN(0, OBJECT_ID_MAX, "The object of the map that it belongs to, or 0."), .since = 3),
    ROW(terrain, hidden, .doc = "Whether it is left out of the picture.", .since = 3),
};

static const field object_fields[] = {
    ROW(objects, id, WITHIN(1, OBJECT_ID_MAX, "Its id in the map."), .since = 3),
    ROW(objects, solid, .doc = "Whether it is a wall.", .since = 3),
    ROW(objects, visible, .doc = "Whether its wall is drawn.", .since = 3),
    ROW(objects, source, WITHIN(1, LEVELS_BYTES_MAX, "Its part of the compiled level."), .length_min = 1, .length_max = 1, .since = 3),
};

static const field arena_fields[] = {
    ONE(terrain.arena, x, INSIDE), ONE(terrain.arena, y, INSIDE),
    ONE(terrain.arena, half, WITHIN(0, WORLD_SIZE_MAX, "Half its side; 0 when there is none.")),
    ONE(terrain.arena, first_wall, WHOLE("The lowest id of its four walls.")),
};

static const field level_fields[] = {
    FIELD("key", orr_world, terrain.level_key, WITHIN(0, UINT32_MAX, "A hash of its name and its text; 0 with no map."),
          .cosmetic = true, .since = 3),
};

static const field terrain_system[] = {
    ONE(terrain.pool, next_id, WITHIN(TERRAIN_CHOSEN_ID_MAX + 1, ORR_INT_MAX, "The next generated id.")),
    STREAM(terrain),
};

static const field look_fields[] = LOOK_FIELDS(TERRAIN_LOOKS);

static const table tables[] = {
    MANY("terrain", terrain_fields, terrain, TERRAIN_MAX + LEVEL_WALLS_MAX, CACHED, "Pieces, floaters and walls."),
    MANY("objects", object_fields, objects, OBJECTS_MAX, CACHED, "The objects of the map."),
    LOOKS("terrain", TERRAIN_LOOKS, TERRAIN_MAX),
    SINGLE("arena", arena_fields, "The sealed arena."),
    SINGLE("systems.level", level_fields, "Which map's picture goes with the round. It is not hashed."),
    SINGLE("systems.terrain", terrain_system, "Bookkeeping for terrain."),
};

static const schema events[] = {
    [ORR_EVENT_BOUNCE] = SCHEMA("bounce", "A ship bounced off terrain.", EVENT_SHIP, AS("terrain", target, "The terrain."),
        AS("speed", strength, "The speed of approach."), EVENT_PLACE, EVENT_NORMAL),
};
/* clang-format on */

const kind terrain_kind = {
    .declares = {"terrain", 1, LIST(tunables), NULL, LIST(tables), LIST(commands), LIST(events)},
    .pool = offsetof(orr_world, terrain),
    .create = terrain_create,
    .destroy = destroy,
    .restored = restored,
    .new_round = terrain_lay_out,
    .remove = remove_shape,
    .describe = describe,
    .view = view,
    .shootable = shootable,
    .search = cover_search,
    .take_hit = take_hit,
};
