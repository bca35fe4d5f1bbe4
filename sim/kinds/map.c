/* The map that rounds are played on. Its walls and objects are state of the terrain. */
#include "sim/kinds/declare.h"
#include "sim/systems/terrain/level.h"

static bool set_object(const command_call *call) {
    __typeof__(call->command->set_object) *given = &call->command->set_object;
    map_object *object = pool_find(&call->world->objects.pool, given->id);
    if (!object) return REFUSE(call->error, "id", "the map has no object %" PRId64, given->id);
    if (given->solid == ORR_ON && !*object->walls.at)
        return REFUSE(call->error, "solid", "object %" PRId64 " has no area, so it cannot be solid", given->id);
    if (given->solid == ORR_AS_IT_IS) given->solid = object->solid;
    if (given->visible == ORR_AS_IT_IS) given->visible = object->visible;
    level_set_object(call->world, object, given->solid, given->visible);
    return true;
}

/* clang-format off */
static const command_def commands[] = {
    [ORR_CMD_SET_OBJECT] = {set_object, .schema = SCHEMA("set_object",
        "Opens or shuts an object of the map, such as a door, for the rest of the round. What is left out stays as it is.",
        NUMBER(set_object, id, 0, 1, OBJECT_ID_MAX, "Its id in the map.", .required = true),
        ARGUMENT(set_object, solid, .initial = ORR_AUTO, .doc = "Whether it is a wall."),
        ARGUMENT(set_object, visible, .initial = ORR_AUTO, .doc = "Whether its wall is drawn."))},
};

/* The hash passes over these rows. It has a word of its own for the levels and the choice, which leaves out names. */
#define MAP(key, initial_, low, high, ...) \
    TUNABLE(key, initial_, low, high, NEXT_ROUND, __VA_ARGS__, .since = 3, .cosmetic = true)
static const field tunables[] = {
    MAP(map.file, 0, 0, 0, "The Tiled map to play on. If it is empty, rounds take the maps of map.files in turn.",
        .length_max = MAP_NAME_BYTES_MAX),
    MAP(map.files, 0, 1, MAP_NAME_BYTES_MAX, "More maps to read at load, for map.file to choose among.",
        .length_max = MAPS_MAX - 1),
    MAP(map.solid, 0, 0, MAP_NAME_BYTES_MAX, "The layers that are walls. With none, the map's own names and properties say.",
        .length_max = 256),
    MAP(map.scale, 1, 0.01, 1000, "Units of the world to a pixel of the map.", .legacy = 1),
    MAP(map.levels, 0, 1, LEVELS_BYTES_MAX, "What the maps compiled to. Orrery fills it in, so that a log or a dump needs no map.",
        .length_max = MAPS_MAX),
};
/* clang-format on */

const declarations map_declarations = {"map", 3, LIST(tunables), .commands = LIST(commands)};
