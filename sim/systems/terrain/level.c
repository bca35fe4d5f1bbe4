#include "sim/systems/terrain/level.h"

#include <inttypes.h>
#include <stdlib.h>
#include <xxhash.h>

#include "sim/support/refusal.h"
#include "sim/systems/terrain/terrain.h"
#include "sim/tables/actor_types.h"

/* Of the zone that a point or a line makes. */
#define ZONE_REACH_MIN 0.5

static void resize(orr_world *world, int64_t width, int64_t height) {
    orr_config *config = world->config;
    if (config->world.width == width && config->world.height == height) return;
    config->world.width = width;
    config->world.height = height;
    world->config_edits++;
    world->ring.width = world->rates.flight.width = (double)width;
    world->rates.flight.height = (double)height;
    for (size_t i = 0; i <= config->bodies.count; i++) {
        world->rates.bodies[i].flight.width = (double)width;
        world->rates.bodies[i].flight.height = (double)height;
    }
}

static void skip_walls(level_reader *reader) {
    vec2 corners[VERTS_MAX];
    for (orr_wall wall; level_read_wall(reader, &wall, corners);) continue;
}

static const char *level_text(const orr_world *world) {
    return world->config->map.levels.items[level_of_round(world->config, world->round.number)];
}

uint32_t orr_level_key(const char *level) {
    return (uint32_t)XXH3_64bits(level, strlen(level)) | 1;
}

void level_destroy(orr_world *world) {
    FOR_EACH (object, world->objects) {
        free((void *)object->source.items);
        free(object->memory);
    }
}

/* Leaves the reader at the object's walls. */
static level_reader derive(map_object *object) {
    const char *source = object->source.items[0];
    level_reader reader = {source, source + strlen(source)};
    object->memory = level_read_object(&reader, &object->read);
    object->walls = reader;
    return reader;
}

void level_begin(orr_world *world) {
    level_destroy(world);
    pool_clear(&world->objects.pool);
    world->object_edits++;
    world->terrain.level_key = world->config->map.levels.count ? orr_level_key(level_text(world)) : 0;
    if (world->config->map.levels.count == 0) return;
    level_header header;
    level_open(level_text(world), &header);
    resize(world, header.width, header.height);
}

static void add_walls(orr_world *world, level_reader *reader, const map_object *owner) {
    vec2 corners[VERTS_MAX];
    for (orr_wall wall; level_read_wall(reader, &wall, corners);)
        terrain_append_wall(world, &wall, owner ? owner->id : 0, owner && !owner->visible);
}

static void add_walls_of(orr_world *world, const map_object *object) {
    level_reader walls = object->walls;
    if (object->solid) add_walls(world, &walls, object);
}

static bool add_object(orr_world *world, level_reader *reader) {
    const char *start = reader->at;
    orr_object read;
    void *memory = level_read_object(reader, &read);
    if (!memory) return false;
    free(memory);
    skip_walls(reader);
    size_t length = (size_t)(reader->at - start);
    const char **source = mem_alloc(sizeof *source + length + 1, 1);
    *source = memcpy(source + 1, start, length);

    pool_reserve(&world->objects.pool, world->objects.pool.count + 1);
    map_object *object = &world->objects.rows[pool_push(&world->objects.pool)];
    *object = (map_object){read.id, read.solid, read.visible, {source, 1}};
    derive(object);
    object->solid &= !object_as_actor(world->config, &object->read, &(orr_command){0});
    add_walls_of(world, object);
    return true;
}

void level_lay_out(orr_world *world) {
    if (world->config->map.levels.count == 0) return;
    size_t first_slot = world->terrain.pool.count;
    level_reader reader = level_open(level_text(world), &(level_header){0});
    add_walls(world, &reader, NULL);
    while (add_object(world, &reader)) continue;
    terrain_index_add_from(&world->terrain, first_slot);
}

bool level_restored(orr_world *world, orr_error *error) {
    size_t walls = 0, corners = 0;
    FOR_EACH (shape, world->terrain) walls += shape->of_level && !shape->object;
    FOR_EACH (object, world->objects) {
        level_reader reader = derive(object);
        level_check_walls(&reader, &walls, &corners);
        if (reader.fault || *reader.at || object->read.id != object->id || world->config->revision < 3)
            return REFUSE(error, "objects", "object %" PRId64 " is not one of a level", object->id);
    }
    return true;
}

void level_set_object(orr_world *world, map_object *object, bool solid, bool visible) {
    if (object->solid == solid && object->visible == visible) return;
    if (object->solid) terrain_remove(world, (terrain_choice){.object = object->id});
    object->solid = solid;
    object->visible = visible;
    world->object_edits++;
    pool_touch(&world->objects.pool, (size_t)(object - world->objects.rows));
    size_t slot = world->terrain.pool.count;
    add_walls_of(world, object);
    for (; slot < world->terrain.pool.count; slot++) terrain_index_add(&world->terrain, &world->terrain.rows[slot]);
}

bool orr_world_object(const orr_world *world, size_t index, orr_object *object) {
    if (index >= world->objects.pool.count) return false;
    const map_object *row = &world->objects.rows[index];
    *object = row->read;
    object->solid = row->solid;
    object->visible = row->visible;
    object->drawn = row->visible && (row->solid || !row->read.solid) && strcmp(object->class_name, "spawn") != 0 &&
                    named_find(world->config, &actor_section, object->class_name) == world->config->actors.count;
    return true;
}

/* Cuts it between two characters if it must. */
static void copy_name(char name[ORR_NAME_SIZE], const char *text) {
    size_t length = strnlen(text, ORR_NAME_SIZE - 1);
    while ((text[length] & 0xc0) == 0x80 && length > 0) length--;
    memcpy(name, text, length);
    name[length] = '\0';
}

bool object_as_zone(const orr_object *object, orr_command *command) {
    if (!object_is_zone(object)) return false;
    bool spawn = strcmp(object->class_name, "spawn") == 0;
    *command = (orr_command){ORR_CMD_ADD_ZONE, .add_zone = {.x = object->x,
                                                            .y = object->y,
                                                            .team = object->team,
                                                            .spawn = spawn,
                                                            .conceals = object->conceals,
                                                            .actors = object->actors,
                                                            .visible = object->visible && !spawn}};
    copy_name(command->add_zone.name, object->name);
    if (object->round && object->width == object->height) {
        command->add_zone.radius = most(object->width / 2, ZONE_REACH_MIN);
        return true;
    }
    vec2 turn = object->rotation != 0 ? direction_of(object->rotation / 360 * TAU) : (vec2){1, 0};
    command->add_zone.hx = most((fabs(turn.x) * object->width + fabs(turn.y) * object->height) / 2, ZONE_REACH_MIN);
    command->add_zone.hy = most((fabs(turn.y) * object->width + fabs(turn.x) * object->height) / 2, ZONE_REACH_MIN);
    return true;
}

bool object_as_actor(const orr_config *config, const orr_object *object, orr_command *command) {
    if (named_find(config, &actor_section, object->class_name) == config->actors.count) return false;
    *command = (orr_command){ORR_CMD_SPAWN_ACTOR, .spawn_actor = {.x = object->x,
                                                                  .y = object->y,
                                                                  .hp = ORR_AUTO,
                                                                  .speed = ORR_AUTO,
                                                                  .goal_x = ORR_AUTO,
                                                                  .goal_y = ORR_AUTO,
                                                                  .team = object->team,
                                                                  .tag = object->tag}};
    copy_name(command->spawn_actor.type, object->class_name);
    return true;
}
