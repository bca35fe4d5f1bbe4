#include "tests/sim/plain/billiards.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

static double pair_time(const orr_solid *a, const orr_solid *b) {
    double x = a->x - b->x, y = a->y - b->y, vx = a->vx - b->vx, vy = a->vy - b->vy, reach = a->radius + b->radius;
    double closing = x * vx + y * vy, speed = vx * vx + vy * vy;
    double discriminant = closing * closing - speed * (x * x + y * y - reach * reach);
    return closing < -1e-6 && discriminant > 0 ? fmax(0, (-closing - sqrt(discriminant)) / speed) : INFINITY;
}

static double edge_time(double place, double velocity, double radius, double size) {
    return velocity == 0 ? INFINITY : ((velocity > 0 ? size - radius : radius) - place) / velocity;
}

static void exchange(orr_solid *a, orr_solid *b) {
    double angle = atan2(a->y - b->y, a->x - b->x), nx = cos(angle), ny = sin(angle);
    double impulse = (1 + fmax(a->restitution, b->restitution)) * ((b->vx - a->vx) * nx + (b->vy - a->vy) * ny) /
                     (1 / a->mass + 1 / b->mass);
    a->vx += impulse * nx / a->mass;
    a->vy += impulse * ny / a->mass;
    b->vx -= impulse * nx / b->mass;
    b->vy -= impulse * ny / b->mass;
}

typedef struct collision {
    double time;
    orr_solid *a, *b;
    double *reversed; /* The velocity that an edge turns round. */
} collision;

static collision earlier(collision a, collision b) {
    return b.time < a.time ? b : a;
}

int plain_billiards(orr_solid *balls, size_t count, double width, double height, double seconds) {
    int *collisions = mem_alloc(count, sizeof *collisions), most = 0;
    while (most < 100) {
        collision next = {seconds};
        for (orr_solid *a = balls; a < balls + count; a++) {
            next = earlier(next, (collision){edge_time(a->x, a->vx, a->radius, width), a, NULL, &a->vx});
            next = earlier(next, (collision){edge_time(a->y, a->vy, a->radius, height), a, NULL, &a->vy});
            for (orr_solid *b = balls; b < a; b++) next = earlier(next, (collision){pair_time(a, b), a, b});
        }
        for (orr_solid *a = balls; a < balls + count; a++) {
            a->x += a->vx * next.time;
            a->y += a->vy * next.time;
        }
        seconds -= next.time;
        if (!next.a) break;
        if (next.reversed) *next.reversed *= -next.a->restitution;
        if (next.b) exchange(next.a, next.b);
        most = (int)fmax(most, fmax(++collisions[next.a - balls], next.b ? ++collisions[next.b - balls] : 0));
    }
    free(collisions);
    return most;
}
