#include "sim/systems/terrain/terrain.h"

void cover_search(const orr_world *world, const bullet *bullet, target *first) {
    const terrain_pool *terrain = &world->terrain;
    vec2 from = flatten(bullet->from), to = PLACE_OF(bullet);
    size_t count = terrain_query(terrain, box_grown(box_spanning(from, to), CONTACT_GAP), terrain->pool.found);
    for (size_t i = 0; i < count; i++) {
        const shape *shape = &terrain->rows[terrain->pool.found[i]];
        if (!shape->stops_bullets) continue;
        contact touch = shape_trace(shape, from, sub2(to, from));
        if (touch.time == NEVER || !comes_first(first, touch.time, shape->id)) continue;
        /* A hit's normal points away from the target's centre, so give one just under the surface. */
        vec3 centre = sub3(between3(bullet->from, PLACE3_OF(bullet), touch.time), in_plane(touch.normal));
        *first = (target){touch.time, shape->id, ORR_TERRAIN, terrain->pool.found[i], centre};
    }
}

bool cover_shelters(const orr_world *world, const body *body, vec2 point) {
    shape_set shapes = terrain_shapes(&world->terrain);
    return world->terrain.cover > 0 && shapes_shelter(&shapes, PLACE_OF(body), body->radius, point);
}
