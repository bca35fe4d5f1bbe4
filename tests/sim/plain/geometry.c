#include "tests/sim/plain/geometry.h"

#include <math.h>

static double box_time(plain_path path, const double half[3], double enter, double leave) {
    for (int axis = 0; axis < 3; axis++) {
        double travel = path.to[axis] - path.from[axis];
        if (travel == 0) {
            if (fabs(path.from[axis]) > half[axis]) return INFINITY;
            continue;
        }
        double low = (-half[axis] - path.from[axis]) / travel, high = (half[axis] - path.from[axis]) / travel;
        enter = fmax(enter, fmin(low, high));
        leave = fmin(leave, fmax(low, high));
    }
    return enter <= leave ? enter : INFINITY;
}

/* By the transpose of the rock's rotation matrix. */
static void into_frame(const orr_entity *rock, double point[3]) {
    double x = rock->asteroid.qx, y = rock->asteroid.qy, z = rock->asteroid.qz, w = rock->asteroid.qw;
    double dx = point[0] - rock->x, dy = point[1] - rock->y, dz = point[2] - rock->z;
    point[0] = (1 - 2 * (y * y + z * z)) * dx + 2 * (x * y + z * w) * dy + 2 * (x * z - y * w) * dz;
    point[1] = 2 * (x * y - z * w) * dx + (1 - 2 * (x * x + z * z)) * dy + 2 * (y * z + x * w) * dz;
    point[2] = 2 * (x * z + y * w) * dx + 2 * (y * z - x * w) * dy + (1 - 2 * (x * x + y * y)) * dz;
}

double plain_rock_time(const orr_entity *before, const orr_entity *after, plain_path path, double growth) {
    into_frame(before, path.from);
    into_frame(after, path.to);
    double half[] = {after->asteroid.hx + growth, after->asteroid.hy + growth, after->asteroid.hz + growth};
    return box_time(path, half, 0, 1);
}

double plain_sphere_time(const orr_entity *before, const orr_entity *after, plain_path path) {
    double start[] = {before->x, before->y, before->z}, end[] = {after->x, after->y, after->z};
    long double a = 0, b = 0, c = -after->radius * after->radius;
    for (int axis = 0; axis < 3; axis++) {
        long double offset = path.from[axis] - start[axis], travel = path.to[axis] - end[axis] - offset;
        a += travel * travel;
        b += offset * travel;
        c += offset * offset;
    }
    if (c <= 0) return 0;
    if (b >= 0 || b * b < a * c) return INFINITY;
    double time = (double)((-b - sqrtl(b * b - a * c)) / a);
    return time <= 1 ? time : INFINITY;
}

double plain_roid_time(const orr_entity *after, double moved, double width, plain_path path, double growth) {
    double travel = path.to[0] - path.from[0], enter = 0, leave = 1, first = INFINITY;
    if (travel != 0) {
        enter = fmax(0, fmin(-path.from[0] / travel, (width - path.from[0]) / travel));
        leave = fmin(1, fmax(-path.from[0] / travel, (width - path.from[0]) / travel));
    } else if (path.from[0] < 0 || path.from[0] > width) {
        return INFINITY;
    }
    double reach = after->radius + growth, half[] = {reach, reach, reach};
    int laps = 2 + (int)((fabs(moved) + reach) / width);
    for (int lap = -laps; lap <= laps; lap++) {
        double x = after->x + lap * width;
        plain_path relative = {{path.from[0] - (x - moved), path.from[1] - after->y, path.from[2]},
                               {path.to[0] - x, path.to[1] - after->y, path.to[2]}};
        first = fmin(first, box_time(relative, half, enter, leave));
    }
    return first;
}

static double side(orr_point a, orr_point b, orr_point point) {
    return (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
}

static double point_to_segment(orr_point point, orr_point a, orr_point b) {
    double dx = b.x - a.x, dy = b.y - a.y, squared = dx * dx + dy * dy;
    double t = squared > 0 ? fmin(1, fmax(0, ((point.x - a.x) * dx + (point.y - a.y) * dy) / squared)) : 0;
    return hypot(a.x + t * dx - point.x, a.y + t * dy - point.y);
}

double plain_terrain_distance(const orr_entity *terrain, orr_point from, orr_point to) {
    from = (orr_point){from.x - terrain->x, from.y - terrain->y};
    to = (orr_point){to.x - terrain->x, to.y - terrain->y};
    orr_points verts = terrain->terrain.verts;
    if (verts.count == 0) return fmax(0, point_to_segment((orr_point){0, 0}, from, to) - terrain->radius);

    double least = INFINITY;
    bool inside = false;
    for (size_t i = 0; i < verts.count; i++) {
        orr_point a = verts.items[i], b = verts.items[(i + 1) % verts.count];
        if (side(a, b, from) * side(a, b, to) < 0 && side(from, to, a) * side(from, to, b) < 0) return 0;
        if ((a.y > from.y) != (b.y > from.y)) inside ^= from.x < a.x + (b.x - a.x) * (from.y - a.y) / (b.y - a.y);
        least = fmin(
            least, fmin(point_to_segment(a, from, to), fmin(point_to_segment(from, a, b), point_to_segment(to, a, b))));
    }
    return inside ? 0 : least;
}

double plain_room(const orr_world *world, orr_point from, orr_point to) {
    double least = INFINITY;
    orr_entity terrain;
    for (size_t slot = 0; orr_world_entity(world, ORR_TERRAIN, slot, &terrain); slot++)
        least = fmin(least, plain_terrain_distance(&terrain, from, to));
    return least;
}

static bool overlaps(orr_box box, orr_box local, double x, double y) {
    return x + local.max_x >= box.min_x && x + local.min_x <= box.max_x && y + local.max_y >= box.min_y &&
           y + local.min_y <= box.max_y;
}

static orr_box local_bounds(const orr_entity *entity) {
    double half = entity->radius;
    if (entity->kind == ORR_ASTEROID)
        half = hypot(entity->asteroid.hx, hypot(entity->asteroid.hy, entity->asteroid.hz));
    if (entity->kind != ORR_TERRAIN || entity->terrain.verts.count == 0) return (orr_box){-half, -half, half, half};
    orr_box bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < entity->terrain.verts.count; i++) {
        orr_point vert = entity->terrain.verts.items[i];
        bounds = (orr_box){fmin(bounds.min_x, vert.x), fmin(bounds.min_y, vert.y), fmax(bounds.max_x, vert.x),
                           fmax(bounds.max_y, vert.y)};
    }
    return bounds;
}

bool plain_in_view(const orr_entity *entity, orr_box box, double width) {
    orr_box bounds = local_bounds(entity);
    if (entity->kind != ORR_ROID) return overlaps(box, bounds, entity->x, entity->y);
    box.min_x = fmax(box.min_x, 0);
    box.max_x = fmin(box.max_x, width);
    int laps = 1 + (int)(entity->radius / width);
    for (int lap = -laps; lap <= laps && box.min_x <= box.max_x; lap++)
        if (overlaps(box, bounds, entity->x + lap * width, entity->y)) return true;
    return false;
}
