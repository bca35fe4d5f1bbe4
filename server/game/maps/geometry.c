#include "server/game/maps/geometry.h"

#define ELLIPSE_CORNERS 32
#define LINE_HALF_WIDTH 1.0
/* These two are the terrain's own. */
#define CORNERS_MAX 256
#define LATTICE 256

static frame within(const frame *outer, frame inner) {
    frame turn = {{0, 0}, outer->x, outer->y};
    return (frame){frame_point(outer, inner.origin), frame_point(&turn, inner.x), frame_point(&turn, inner.y)};
}

orr_box tile_box(const tiled_map *map, const tiled_tileset *set, vec2 size, uint32_t gid) {
    if (set->fits_grid) size = map->tile;
    if (gid & GID_FLIP_DIAGONAL) size = (vec2){size.y, size.x};
    vec2 foot = {set->offset.x, set->offset.y + map->tile.y};
    return (orr_box){foot.x, foot.y - size.y, foot.x + size.x, foot.y};
}

frame object_frame(const frame *outer, const tiled_object *object) {
    vec2 along = direction_of(object->rotation / 360 * TAU);
    if (fmod(object->rotation, 90) == 0) along = (vec2){round(along.x), round(along.y)};
    return within(outer, (frame){object->origin, along, {-along.y, along.x}});
}

orr_box object_box(const tiled_object *object) {
    vec2 corner = {0, 0}, size = object->size;
    if (object->tile) {
        const tiled_tileset *set = object->tileset;
        corner = (vec2){size.x * (set->offset.x / object->tile->size.x - set->anchor.x),
                        size.y * (set->offset.y / object->tile->size.y - set->anchor.y)};
    }
    orr_box box = box_spanning(corner, add2(corner, size));
    for (size_t i = 0; i < object->points.count; i++) {
        orr_box point = box_around(object->points.items[i], 0, 0);
        box = i ? box_joined(box, point) : point;
    }
    return box;
}

bool is_low(tiled_properties properties, bool otherwise) {
    const json_node *low = tiled_property(properties, "low");
    return low ? tiled_is_true(low) : otherwise;
}

static void add(wall_list *walls, orr_wall wall) {
    walls->items = mem_grow(walls->items, &walls->capacity, walls->count + 1, sizeof wall);
    walls->items[walls->count++] = wall;
}

static vec2 snapped(vec2 point) {
    return (vec2){round(point.x * LATTICE) / LATTICE, round(point.y * LATTICE) / LATTICE};
}

/* False if terrain cannot have this outline. */
static bool add_polygon(wall_list *walls, const frame *frame, orr_points points, bool low) {
    if (points.count < 3 || points.count > CORNERS_MAX) return false;
    vec2 *corners = arena_alloc(&walls->corners, points.count, sizeof *corners), centre = {0, 0};
    for (size_t i = 0; i < points.count; i++)
        centre = add2(centre, scale2(corners[i] = frame_point(frame, points.items[i]), 1 / (double)points.count));
    centre = snapped(centre);
    for (size_t i = 0; i < points.count; i++) corners[i] = sub2(snapped(corners[i]), centre);
    orr_command trial = orr_command_new(ORR_CMD_ADD_TERRAIN);
    trial.add_terrain.outline = (orr_points){corners, points.count};
    if (!orr_command_check(&trial, &(orr_error){0})) return false;
    add(walls, (orr_wall){centre.x, centre.y, .outline = trial.add_terrain.outline, .low = low});
    return true;
}

void walls_add_box(wall_list *walls, const frame *frame, orr_box box, bool low) {
    vec2 corners[] = {{box.min_x, box.min_y}, {box.max_x, box.min_y}, {box.max_x, box.max_y}, {box.min_x, box.max_y}};
    walls->work++;
    if (frame->x.x != 0 && frame->x.y != 0) {
        add_polygon(walls, frame, (orr_points){corners, COUNT_OF(corners)}, low);
        return;
    }
    vec2 a = snapped(frame_point(frame, corners[0])), b = snapped(frame_point(frame, corners[2]));
    if (a.x != b.x && a.y != b.y)
        add(walls, (orr_wall){(a.x + b.x) / 2, (a.y + b.y) / 2, fabs(a.x - b.x) / 2, fabs(a.y - b.y) / 2, .low = low});
}

/* A thin wall along each stretch. */
static void add_line(wall_list *walls, const frame *outer, orr_points points, bool closed, bool low) {
    for (size_t i = 0; i + !closed < points.count; i++) {
        vec2 from = frame_point(outer, points.items[i]);
        vec2 span = sub2(frame_point(outer, points.items[(i + 1) % points.count]), from), along = unit2(span);
        if (length2(span) > 0)
            walls_add_box(walls, &(frame){from, along, {-along.y, along.x}},
                          box_grown((orr_box){0, 0, length2(span), 0}, LINE_HALF_WIDTH), low);
    }
}

/* An ellipse; or with radii smaller than the box, a capsule. */
static void add_round(wall_list *walls, const frame *frame, orr_box box, vec2 radii, bool low) {
    vec2 half = box_half(box), straight = sub2(half, radii);
    vec2 centre = {box.min_x + half.x, box.min_y + half.y}, place = snapped(frame_point(frame, centre));
    vec2 across = scale2(frame->x, half.x), down = scale2(frame->y, half.y);
    double radius = length2(across);
    if (length2(straight) == 0 && fabs(radius - length2(down)) + fabs(dot2(unit2(across), down)) < 1.0 / LATTICE) {
        if (radius >= 1.0 / LATTICE) add(walls, (orr_wall){place.x, place.y, .radius = radius, .low = low});
        return;
    }
    vec2 corners[ELLIPSE_CORNERS];
    for (size_t i = 0; i < ELLIPSE_CORNERS; i++) {
        vec2 way = direction_of(TAU * ((double)i + 0.5) / ELLIPSE_CORNERS);
        corners[i] = add2(centre, (vec2){way.x * radii.x + copysign(straight.x, way.x),
                                         way.y * radii.y + copysign(straight.y, way.y)});
    }
    walls->work += ELLIPSE_CORNERS;
    add_polygon(walls, frame, (orr_points){corners, ELLIPSE_CORNERS}, low);
}

void walls_add_tile(wall_list *walls, const frame *outer, const tiled_tile *tile, uint32_t gid, orr_box box, bool low) {
    bool flip_x = gid & GID_FLIP_X, flip_y = gid & GID_FLIP_Y, diagonal = gid & GID_FLIP_DIAGONAL;
    vec2 corner = {flip_x ? box.max_x : box.min_x, flip_y ? box.max_y : box.min_y};
    vec2 across = {(flip_x ? -1 : 1) * (box.max_x - box.min_x), 0},
         down = {0, (flip_y ? -1 : 1) * (box.max_y - box.min_y)};
    frame drawn = within(outer, (frame){corner, scale2(diagonal ? down : across, 1 / tile->size.x),
                                        scale2(diagonal ? across : down, 1 / tile->size.y)});
    for (size_t i = 0; i < tile->shape_count; i++)
        walls_add_object(walls, &drawn, &tile->shapes[i], is_low(tile->shapes[i].properties[0], low));
}

void walls_add_object(wall_list *walls, const frame *outer, const tiled_object *object, bool low) {
    frame own = object_frame(outer, object);
    orr_box box = object_box(object);
    vec2 half = box_half(box);
    walls->work += 1 + object->points.count;
    if (object->tile && object->tile->shape_count > 0) {
        walls_add_tile(walls, &own, object->tile, object->gid, box, low);
    } else if (object->form == TILED_BOX) {
        walls_add_box(walls, &own, box, low);
    } else if (object->form == TILED_ELLIPSE || object->form == TILED_CAPSULE) {
        double shorter = least(half.x, half.y);
        add_round(walls, &own, box, object->form == TILED_ELLIPSE ? half : (vec2){shorter, shorter}, low);
    } else if (object->form == TILED_LINE || !add_polygon(walls, &own, object->points, low)) {
        add_line(walls, &own, object->points, object->form == TILED_POLYGON, low);
    }
}
