/* A world's terrain. */
#pragma once

#include "sim/state/kind.h"

/* ---- terrain.c: adding and removing terrain, and sealing the arena ---- */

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

/* The shapes that count towards TERRAIN_MAX. */
static inline size_t terrain_counted(const terrain_pool *terrain) {
    return terrain->pool.count - terrain->level_walls;
}

/* Resolves `spec` and returns the new id. There must be room, and a chosen id must be free. */
int64_t terrain_add(orr_world *world, terrain_spec *spec);
/* For a wall of the level, which belongs to `object` or to none. The caller must then add it to the index. */
void terrain_append_wall(orr_world *world, const orr_wall *wall, int64_t object, bool hidden);

/* The shapes that match any member that is not 0. */
typedef struct terrain_choice {
    int64_t id, object;
    unsigned layers; /* A bit for each. */
    bool arena_walls;
    const orr_box *touching;
} terrain_choice;

void terrain_remove(orr_world *world, terrain_choice choice);
void terrain_clear(orr_world *world, orr_layer layer);
/* Gives every piece and floater the config's value of either. */
void terrain_apply_surface(orr_world *world, bool restitution, bool friction);

/* Replaces any earlier arena, and empties its square unless `keep`. There must be room for four more shapes. */
void terrain_seal(orr_world *world, vec2 centre, double half, bool keep);
/* Where a circle's centre may be: inside the world, and inside the arena if there is one. */
orr_box terrain_bounds(const orr_world *world, double radius);

/* ---- layout.c: the terrain that a round starts with ---- */

/* Replaces all terrain: the config's shapes and the level's walls, then those made from the seed, then any arena. */
void terrain_lay_out(orr_world *world);

/* ---- index.c: a tree of bounding boxes, which only ever narrows down the shapes to test ---- */

/* `shape` is one of the rows. */
void terrain_index_add(terrain_pool *terrain, shape *shape);
/* The same for all the rows from `first_slot` on, which is quicker for many. */
void terrain_index_add_from(terrain_pool *terrain, size_t first_slot);
void terrain_index_remove(terrain_pool *terrain, const shape *shape);
/* The rows from `first_slot` on have changed slots. */
void terrain_index_note_moves(terrain_pool *terrain, size_t first_slot);

/* The slots of the shapes whose bounds touch `box`, in no set order. */
size_t terrain_query(const terrain_pool *terrain, orr_box box, uint32_t *slots);
void terrain_index_validate(const terrain_pool *terrain);

/* ---- circles.c: the mover, on a world's terrain ---- */

shape_set terrain_shapes(const terrain_pool *terrain);

static inline orr_flight_rules terrain_flight_rules(const orr_world *world) {
    orr_flight_rules rules = world->rates.flight;
    set_arena(world, &rules);
    return rules;
}

/* Moves any circle for one tick, inside the world and the arena, with no events. One that starts inside terrain needs
 * terrain_settle_circle first. */
void terrain_move_circle(const orr_world *world, double radius, vec2 *place, vec2 *velocity);

/* ---- placement.c: room for a ship, or any other circle, among the terrain ---- */

/* Contacts leave overlaps this small, which are no reason to move a ship. */
#define OVERLAP_TOLERATED (1.0 / 16)

bool terrain_has_room(const orr_world *world, vec2 place, double radius);
/* `place` if the circle may be there, else the nearest free spot, on its own side of every wall if that has one. If
 * terrain leaves no spot, the nearest place within bounds. */
vec2 terrain_settle_circle(const orr_world *world, vec2 place, double radius);

/* ---- rays.c: straight lines among the terrain ---- */

/* Whether no cover lies on the line. */
bool terrain_sees(const terrain_pool *terrain, vec2 from, vec2 to);
/* Whether a circle meets no shape on its way. It may leave one that it touches, and ignores the edge of the world. */
bool terrain_lets_pass(const terrain_pool *terrain, vec2 from, vec2 to, double radius);

/* ---- cover.c: terrain that stops bullets ---- */

/* It stands at every height, so only a bullet's path across the plane counts. */

void cover_search(const orr_world *world, const bullet *bullet, target *first);
/* Whether there is cover between a point and the nearest part of a body. */
bool cover_shelters(const orr_world *world, const body *body, vec2 point);

/* ---- reach.c: an orb or a pickup may pass through terrain, but not rest deep in it ---- */

/* Where one that comes to rest at `place` is put. That is `place` itself if a ship can get it there. */
vec2 reach_for_orb(const orr_world *world, vec2 place);
vec2 reach_for_pickup(const orr_world *world, vec2 place);
