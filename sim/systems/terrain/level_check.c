#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/support/refusal.h"
#include "sim/systems/terrain/level.h"
#include "sim/systems/terrain/polygons.h"

static void require(level_reader *reader, bool holds, const char *fault) {
    if (!holds && !reader->fault) *reader = (level_reader){reader->at, reader->at, fault};
}

void level_check_walls(level_reader *reader, size_t *walls, size_t *corners) {
    vec2 given[VERTS_MAX], built[VERTS_MAX];
    for (orr_wall wall; level_read_wall(reader, &wall, given);) {
        require(reader, !wall.outline.count || outline_build(wall.outline, built, NULL), "a polygon is not simple");
        require(reader, ++*walls <= LEVEL_WALLS_MAX, "it has over 1,000,000 walls");
        require(reader, (*corners += wall.outline.count) <= LEVEL_WALLS_MAX,
                "its polygons have over 1,000,000 corners");
    }
}

level_reader level_check(const char *text) {
    level_header header;
    level_reader reader = level_open(text, &header);
    size_t walls = 0, corners = 0, objects = 0;
    int64_t last_id = 0, zones = 0;
    level_check_walls(&reader, &walls, &corners);
    orr_object object;
    for (void *memory; (memory = level_read_object(&reader, &object)); free(memory)) {
        require(&reader, object.id > last_id, "the ids of its objects do not rise");
        require(&reader, ++objects <= OBJECTS_MAX, "it has over 65,536 objects");
        last_id = object.id;
        zones += object_is_zone(&object);
        level_check_walls(&reader, &walls, &corners);
    }
    require(&reader, !*reader.at, "a word is neither a wall nor an object");
    require(&reader, zones == header.zones, "its count of zones is wrong");
    return reader;
}

bool levels_check(orr_texts levels, orr_error *error) {
    size_t bytes = 0;
    for (size_t i = 0; i < levels.count; i++) {
        level_reader read = level_check(levels.items[i]);
        if (read.fault)
            return REFUSE(error, "map.levels", "map.levels[%zu], at byte %td: %s", i, read.at - levels.items[i],
                          read.fault);
        bytes += (size_t)(read.at - levels.items[i]);
    }
    return bytes <= LEVELS_BYTES_MAX ||
           REFUSE(error, "map.levels", "the levels take %zu bytes together; the limit is %d", bytes, LEVELS_BYTES_MAX);
}

static bool level_fits(const orr_config *config, const level_header *level, orr_error *error) {
    int length = (int)level->name_length;
    if (config->ring.count > ROIDS_PER_UNIT * level->width)
        return REFUSE(error, "ring.count", "ring.count is %" PRId64 "; %.*s holds at most %" PRId64, config->ring.count,
                      length, level->name, ROIDS_PER_UNIT * level->width);
    return (size_t)level->zones + config->terrain.zones.count <= ZONES_MAX ||
           REFUSE(error, "terrain.zones", "terrain.zones and %.*s have over %d zones together", length, level->name,
                  ZONES_MAX);
}

bool levels_fit(const orr_config *config, orr_error *error) {
    char names[256] = "";
    for (size_t i = 0; i < config->map.levels.count; i++) {
        level_header level;
        level_open(config->map.levels.items[i], &level);
        if (!level_fits(config, &level, error)) return false;
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%.*s", i ? ", " : "", (int)level.name_length, level.name);
    }
    if (config->map.file[0] && level_named(config, config->map.file) == config->map.levels.count)
        return REFUSE(error, "map.file",
                      "map.file is \"%.100s\", which was not read at load (%s%s); list it in map.files",
                      config->map.file, *names ? "there are: " : "no map was", names);
    return true;
}
