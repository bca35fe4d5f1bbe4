/* A convex solid lies wholly behind the tangent plane at its nearest point, so a sphere may safely advance as far as
 * that plane. A few such advances reach the surface, or turn away from it. The drawn rock has dents, so it is taken a
 * triangle at a time. */
#include "sim/systems/asteroids/ram.h"

#include "sim/orrery.h"
#include "sim/support/sweep.h"

#define BISECTIONS 48
#define ADVANCES_MAX 32
#define TOUCHING (1.0 / 1024)

static double advance(vec3 (*nearest)(const vec3 *solid, vec3 point), const vec3 *solid, const sphere_path *path) {
    double time = path->earliest;
    for (int i = 0; i < ADVANCES_MAX && time <= 1; i++) {
        vec3 centre = between3(path->from, path->to, time), away = sub3(centre, nearest(solid, centre));
        double gap = length3(away) - path->radius, approach = -dot3(unit3(away), sub3(path->to, path->from));
        if (gap <= TOUCHING) return time;
        if (approach <= 0) break;
        time += gap / approach;
    }
    return NEVER;
}

/* ---- The rounded box ---- */

static double cubed(double value) {
    return fabs(value) * value * value;
}

static bool is_inside(vec3 half, vec3 point) {
    return cubed(point.x / half.x) + cubed(point.y / half.y) + cubed(point.z / half.z) <= 1;
}

static double drawn_in(double coordinate, double half, double lambda) {
    return 2 * coordinate / (1 + sqrt(1 + 4 * lambda * fabs(coordinate) / cubed(half)));
}

/* It lies back along its own normal. In the positive octant that is p = x + λ x² / h³ on each axis, which a square root
 * solves for any λ, and bisection finds the λ that puts x on the surface. */
static vec3 nearest_on_rounded(const vec3 *extents, vec3 point) {
    vec3 half = *extents;
    if (is_inside(half, point)) return point;
    double low = 0, high = fabs(point.x) * half.x + fabs(point.y) * half.y + fabs(point.z) * half.z;
    vec3 nearest = point;
    for (int i = 0; i < BISECTIONS; i++) {
        double lambda = (low + high) / 2;
        nearest = (vec3){drawn_in(point.x, half.x, lambda), drawn_in(point.y, half.y, lambda),
                         drawn_in(point.z, half.z, lambda)};
        *(is_inside(half, nearest) ? &high : &low) = lambda;
    }
    return nearest;
}

double ram_rounded(vec3 half, const sphere_path *path) {
    return advance(nearest_on_rounded, &half, path);
}

/* ---- The drawn rock ---- */

static vec3 normal_of(const vec3 corners[3]) {
    return cross3(sub3(corners[1], corners[0]), sub3(corners[2], corners[0]));
}

static vec3 nearest_on_triangle(const vec3 *corners, vec3 point) {
    vec3 normal = unit3(normal_of(corners)), nearest = corners[0];
    bool over_the_face = true;
    for (size_t i = 0; i < 3; i++) {
        vec3 edge = sub3(corners[(i + 1) % 3], corners[i]), offset = sub3(point, corners[i]);
        over_the_face &= dot3(cross3(edge, offset), normal) > 0;
        vec3 on_edge = add3(corners[i], scale3(edge, clamp(dot3(offset, edge) / dot3(edge, edge), 0, 1)));
        if (length3(sub3(point, on_edge)) < length3(sub3(point, nearest))) nearest = on_edge;
    }
    return over_the_face ? sub3(point, scale3(normal, dot3(sub3(point, corners[0]), normal))) : nearest;
}

/* Whether the point is in the wedge from the rock's centre to this face. The wedges together are the rock. */
static bool is_under(const vec3 corners[3], vec3 point) {
    for (size_t i = 0; i < 3; i++)
        if (dot3(cross3(corners[i], corners[(i + 1) % 3]), point) < 0) return false;
    return dot3(normal_of(corners), sub3(point, corners[0])) <= 0;
}

/* A bit for each side of the path's bounding box that the point lies beyond. */
static unsigned sides_beyond(const sphere_path *path, vec3 point) {
    const double at[] = {point.x, point.y, point.z}, reach = path->radius + TOUCHING;
    const double from[] = {path->from.x, path->from.y, path->from.z}, to[] = {path->to.x, path->to.y, path->to.z};
    unsigned sides = 0;
    for (size_t axis = 0; axis < 3; axis++)
        sides = sides << 2 | (unsigned)(at[axis] < least(from[axis], to[axis]) - reach) << 1 |
                (unsigned)(at[axis] > most(from[axis], to[axis]) + reach);
    return sides;
}

double ram_drawn(vec3 half, int64_t id, const sphere_path *path) {
    double unit[ORR_ROCK_VERTICES][3];
    uint8_t faces[ORR_ROCK_FACES][3];
    orr_rock_mesh(id, unit, faces);
    vec3 vertices[ORR_ROCK_VERTICES];
    unsigned beyond[ORR_ROCK_VERTICES];
    for (size_t i = 0; i < ORR_ROCK_VERTICES; i++) {
        vertices[i] = (vec3){unit[i][0] * half.x, unit[i][1] * half.y, unit[i][2] * half.z};
        beyond[i] = sides_beyond(path, vertices[i]);
    }
    double first = NEVER;
    for (size_t i = 0; i < ORR_ROCK_FACES; i++) {
        const uint8_t *face = faces[i];
        vec3 corners[] = {vertices[face[0]], vertices[face[1]], vertices[face[2]]};
        if (path->earliest == 0 && is_under(corners, path->from)) return 0;
        if (!(beyond[face[0]] & beyond[face[1]] & beyond[face[2]]))
            first = least(first, advance(nearest_on_triangle, corners, path));
    }
    return first;
}
