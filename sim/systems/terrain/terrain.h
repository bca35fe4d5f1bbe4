/* Adding and removing terrain, and sealing the arena. */
#pragma once

#include "sim/state/world.h"

typedef __typeof__((orr_command){0}.add_terrain) terrain_spec;

static inline bool terrain_spec_is_ball(const orr_command *command) {
    const terrain_spec *spec = &command->add_terrain;
    return spec->verts.count == 0 && spec->outline.count == 0 && spec->hx == 0 && spec->hy == 0;
}

/* Whether the rules of `revision` have such a shape. */
bool terrain_spec_fits(const orr_command *command, uint32_t revision, orr_error *error);

void terrain_create(orr_world *world);
void terrain_destroy(orr_world *world);
bool terrain_restored(orr_world *world, orr_error *error);

/* NULL if there is none. */
shape *terrain_find(const orr_world *world, int64_t id);
/* Resolves `spec` and returns the new id. There must be room, and a chosen id must be free. */
int64_t terrain_add(orr_world *world, terrain_spec *spec);
void terrain_remove(orr_world *world, int64_t id);
void terrain_clear(orr_world *world, orr_layer layer);
/* Give every piece and floater the config's value. */
void terrain_apply_restitution(orr_world *world);
void terrain_apply_friction(orr_world *world);

/* Replaces any earlier arena, and empties its square unless `keep`. There must be room for four more shapes. */
void terrain_seal(orr_world *world, vec2 centre, double half, bool keep);
void terrain_open_arena(orr_world *world);
/* Where a ship's centre may be: inside the world, and inside the arena if there is one. */
orr_box terrain_ship_bounds(const orr_world *world);
