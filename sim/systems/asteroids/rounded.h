/* A rock as it is drawn: the solid |x/hx|³ + |y/hy|³ + |z/hz|³ ≤ 1, which meets its box at the middle of each face. */
#pragma once

#include "base/vector.h"

/* When a sphere on a straight path first touches the solid, from `earliest` up to 1; or NEVER. */
double rounded_sweep(vec3 half, vec3 from, vec3 to, double radius, double earliest);
