/* The solid's nearest point to p lies back along its own normal. In the positive octant that is p = x + λ x² / h³ on
 * each axis, which a square root solves for any λ, and bisection finds the λ that puts x on the surface.
 *
 * The solid is convex, so it lies wholly behind the tangent plane there, and the sphere may safely advance as far as
 * that plane. A few such advances reach the surface, or turn away from it. */
#include "sim/systems/asteroids/rounded.h"

#include "sim/support/sweep.h"

#define BISECTIONS 48
#define ADVANCES_MAX 32
#define TOUCHING (1.0 / 1024)

static double cubed(double value) {
    return fabs(value) * value * value;
}

static bool is_inside(vec3 half, vec3 point) {
    return cubed(point.x / half.x) + cubed(point.y / half.y) + cubed(point.z / half.z) <= 1;
}

static double drawn_in(double coordinate, double half, double lambda) {
    return 2 * coordinate / (1 + sqrt(1 + 4 * lambda * fabs(coordinate) / cubed(half)));
}

static vec3 nearest_point(vec3 half, vec3 point) {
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

double rounded_sweep(vec3 half, vec3 from, vec3 to, double radius, double earliest) {
    double time = earliest;
    for (int i = 0; i < ADVANCES_MAX && time <= 1; i++) {
        vec3 centre = between3(from, to, time), away = sub3(centre, nearest_point(half, centre));
        double gap = length3(away) - radius, approach = -dot3(unit3(away), sub3(to, from));
        if (gap <= TOUCHING) return time;
        if (approach <= 0) break;
        time += gap / approach;
    }
    return NEVER;
}
