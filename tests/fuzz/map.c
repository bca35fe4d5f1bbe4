/* Any bytes are either refused with a reason, or are a map whose level plays, and is saved and restored. The same bytes
 * are also tried as a compiled level. */
#include <stdlib.h>

#include "server/game/maps/tiled.h"

#define AREA_MAX 65536

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static bool play(const char *level) {
    orr_error error;
    orr_config *config = orr_config_create();
    static const char *const few[] = {"ring.count",       "asteroids.count", "terrain.pieces",
                                      "terrain.floaters", "orbs.capacity",   "actors.a.hp"};
    for (size_t i = 0; i < COUNT_OF(few); i++)
        orr_config_set(config, few[i], (orr_value){ORR_INT, .integer = 1}, &error);
    bool accepted = orr_config_set(config, "map.levels", (orr_value){ORR_TEXTS, 1, .texts = &level}, &error);
    orr_world *world = accepted ? orr_world_create(config, &error) : NULL;
    orr_config_destroy(config);
    if (!world) return false;
    orr_command commands[] = {orr_command_new(ORR_CMD_JOIN), orr_command_new(ORR_CMD_SET_OBJECT)};
    commands[1].set_object.id = 1;
    commands[1].set_object.solid = ORR_ON;
    orr_world_step(world, commands, COUNT_OF(commands), NULL);
    orr_state *state = orr_world_save(world);
    orr_world *copy = orr_world_restore(orr_world_config(world), state, &error);
    if (!copy || orr_world_hash(copy).total != orr_world_hash(world).total) abort();
    orr_world_destroy(copy);
    orr_state_destroy(state);
    orr_world_destroy(world);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    tiled_map map;
    problems problems = {0};
    bool read = tiled_parse(&map, bytes, size, &problems);
    if (read != (problems.count == 0)) abort();
    if (read && map.columns * map.rows <= AREA_MAX) {
        char *level = tiled_compile(&map, &(map_options){.scale = 1.5}, &problems);
        if (level ? !play(level) : problems.count == 0) abort();
        free(level);
    }
    if (size > 0 && *bytes >= '0' && *bytes <= '9') play(arena_text(&map.memory, (const char *)bytes, size));
    problems_free(&problems);
    arena_free(&map.memory);
    return 0;
}
