/* Arithmetic for painting. None of it reaches a world, so libm will do. */
#pragma once

#include "base/vector.h"

static inline orr_point shifted(orr_point point, double x, double y) {
    return (orr_point){point.x + x, point.y + y};
}

static inline orr_point polar(orr_point centre, double angle, double distance) {
    return shifted(centre, cos(angle) * distance, sin(angle) * distance);
}
