/* A ship's body, seen from above, with what moves it and what it holds. All is in radii, with the front along +x. */
#include "client/core/picture/frame.h"

#define HALF_MAX 6
#define RGB_STEEL 0xdbe4f0
#define RECOIL_SHARE 0.35

/* The right half of a shape, from front to back. It ends before a corner at the origin. */
typedef vec2 half[HALF_MAX];

/* The body being drawn. */
typedef struct figure {
    const frame *frame;
    const orrc_entity *ship;
    const gait *gait;
    pen pen;
    uint32_t rgb;
    uint32_t hull; /* Only this flashes, so that a ship under steady fire still shows its side. */
    double edge;
} figure;

static void draw_part(const pen *pen, const half right, uint32_t fill, uint32_t stroke, double width) {
    vec2 corners[2 * HALF_MAX];
    size_t count = 0;
    for (; count < HALF_MAX && (right[count].x != 0 || right[count].y != 0); count++) corners[count] = right[count];
    for (size_t i = count; i-- > 0;)
        if (right[i].y != 0) corners[count++] = (vec2){right[i].x, -right[i].y};
    pen_polygon(pen, corners, count, fill, stroke, width);
}

static void draw_flame(const frame *frame, const pen *body, const orrc_entity *ship) {
    double length = lerp(1.5, 2.2, noise(ship->id, (size_t)wrapped(30 * frame->time_s, 1e6)));
    pen nozzle = pen_moved(body, (vec2){-0.6, 0}, 1);
    pen_glow(&nozzle, (vec2){-0.6, 0}, 2.2, 2.2, rgba(RGB_FLAME, 0.8));
    draw_tail(&nozzle, (vec2){-length, 0}, 0.34, rgba(RGB_FLAME, 0.9));
    draw_tail(&nozzle, (vec2){-0.55 * length, 0}, 0.18, OPAQUE | 0xfff6dc);
}

/* The newest of its weapon, or NULL. */
static const orrc_use *weapon_use(const orrc_view *view, const orrc_entity *ship) {
    for (size_t i = view->use_count; i-- > 0;)
        if (view->uses[i].ship == ship->id && strcmp(view->uses[i].ability, ship->ability) == 0) return &view->uses[i];
    return NULL;
}

/* Holds it `aside` to its right, and returns a pen whose +x is along it. */
static pen draw_weapon(const figure *self, double aside) {
    static const half blade = {{2.4, 0}, {2.1, 0.15}, {0.95, 0.13}, {0.95, 0.36}, {0.82, 0.36}, {0.82, 0}};
    static const half barrel = {{1.75, 0.1}, {1.2, 0.1}, {1.2, 0.17}, {0.4, 0.17}};
    const orrc_entity *ship = self->ship;
    const orrc_use *use = weapon_use(self->frame->view, ship);
    double recoil = use && !ship->cuts ? most(1 - use->progress / RECOIL_SHARE, 0) : 0;
    pen held = pen_moved(&self->pen, (vec2){-0.25 * recoil, aside}, 1);
    if (use && ship->cuts) held = (pen){held.list, self->pen.origin, strike_edge(use), held.scale};
    draw_part(&held, ship->cuts ? blade : barrel, OPAQUE | RGB_STEEL, OPAQUE | RGB_EDGE, 0.05);
    pen_glow(&held, (vec2){2, 0}, 1.8, 1.8, rgba(ship->rgb, recoil));
    return held;
}

static const half wings = {{1.45, 0}, {0.15, 0.5}, {-0.75, 1.1}, {-1, 0.95}, {-0.55, 0.32}, {-0.7, 0}};
static const half shoulders = {{0.34, 0.5}, {0.26, 0.88}, {0, 1.02}, {-0.3, 0.9}, {-0.52, 0.52}, {-0.6, 0}};
static const half chassis = {{1.25, 0.25}, {1.1, 0.52}, {0.2, 0.56}, {-0.9, 0.6}, {-1.1, 0.45}};

/* Its nose is its gun. */
static void draw_flier(const figure *self) {
    static const half spine = {{1.45, 0}, {-0.55, 0.32}, {-0.7, 0}}, canopy = {{0.7, 0}, {0.1, 0.17}, {-0.1, 0}};
    if (self->ship->cuts) draw_weapon(self, 0);
    draw_part(&self->pen, wings, self->hull, OPAQUE | self->rgb, self->edge);
    draw_part(&self->pen, spine, OPAQUE | self->rgb, OPAQUE | self->rgb, 0.03);
    draw_part(&self->pen, canopy, OPAQUE | RGB_WHITE, OPAQUE | RGB_WHITE, 0.03);
}

/* Its feet go along its course, and the rest faces its aim. Its shoulders and free hands swing against its feet. */
static void draw_walker(const figure *self) {
    static const half visor = {{0.6, 0.1}, {0.47, 0.34}, {0.27, 0.34}, {0.34, 0.1}};
    const orrc_entity *ship = self->ship;
    double swing = self->gait->moving ? turned(self->gait->phase).y : 0;
    uint32_t pale = OPAQUE | rgb_mix(self->rgb, RGB_WHITE, 0.65);
    pen legs = self->pen, torso = self->pen;
    if (self->gait->moving) legs.heading = self->gait->heading;
    torso.heading = turned(ship->heading / TAU + 0.03 * swing);
    draw_feet(&legs, swing, self->rgb);

    pen left = pen_moved(&self->pen, (vec2){-0.4 + 0.45 * swing, -0.9}, 1);
    pen right = pen_moved(&self->pen, (vec2){-0.4 - 0.45 * swing, 0.9}, 1);
    if (ship->cuts || ship->shoots) right = draw_weapon(self, ship->cuts ? 0.7 : 0.25);
    if (ship->shoots && !ship->cuts) left = pen_moved(&right, (vec2){0.4, -0.2}, 1);
    for (int i = 0; i < 2; i++) {
        const pen *hand = i ? &right : &left;
        vec2 wrist = {0.68, 0}, arm[] = {pen_pixel(&torso, (vec2){0, i ? 0.75 : -0.75}), pen_pixel(hand, wrist)};
        pen_line(&self->frame->window, POINTS(arm), OPAQUE | rgb_mix(RGB_DARK, self->rgb, 0.75), 0.32 * hand->scale);
        pen_circle(hand, wrist, 0.22, pale, OPAQUE | RGB_EDGE, 0.06);
    }
    draw_part(&torso, shoulders, is_flashing(self->frame, ship) ? self->hull : OPAQUE | self->rgb, OPAQUE | RGB_EDGE,
              0.08);
    pen_circle(&self->pen, (vec2){0.1, 0}, 0.52, pale, OPAQUE | RGB_EDGE, 0.09);
    draw_part(&self->pen, visor, OPAQUE | RGB_DARK, OPAQUE | RGB_DARK, 0.03);
}

static void draw_car(const figure *self) {
    static const half roof = {{1.22, 0.13}, {0.45, 0.2}, {0.2, 0.4}, {-0.65, 0.4}, {-0.8, 0.15}, {-1.1, 0.13}};
    static const half windscreen = {{0.48, 0.2}, {0.38, 0.39}, {0.1, 0.33}, {0.14, 0.1}};
    for (int i = 0; i < 4; i++)
        pen_rectangle(&self->pen, box_around((vec2){i & 1 ? 0.68 : -0.62, i & 2 ? 0.68 : -0.68}, 0.28, 0.16),
                      OPAQUE | 0x1e293b, OPAQUE | 0x94a3b8, 0.07);
    if (self->ship->cuts || self->ship->shoots) draw_weapon(self, 0);
    draw_part(&self->pen, chassis, self->hull, OPAQUE | self->rgb, self->edge);
    draw_part(&self->pen, roof, OPAQUE | self->rgb, OPAQUE | self->rgb, 0.03);
    draw_part(&self->pen, windscreen, OPAQUE | RGB_DARK, OPAQUE | RGB_DARK, 0.03);
}

/* The first is for any name that is not here. */
static const struct look {
    const char *name;
    void (*draw)(const figure *self);
    const vec2 *wreck;
    double glow;
} looks[] = {
    {"ship", draw_flier, wings, 0.45}, {"walker", draw_walker, shoulders, 0.25}, {"car", draw_car, chassis, 0.25}};

void draw_wake(const pen *pen, vec2 wake, double radius, uint32_t rgb) {
    double length = length2(wake);
    for (int i = 3; length > 1 && i > 0; i--)
        draw_tail(pen, with_length2(wake, radius + 0.7 * i * length), radius * (1.2 - 0.25 * i),
                  rgba(rgb, least(length / 30, 0.3)));
}

void draw_body(const frame *frame, const pen *pen, const orrc_entity *ship, uint32_t rgb) {
    const struct look *look = &looks[COUNT_OF(looks) - 1];
    while (look > looks && strcmp(look->name, ship->shape) != 0) look--;
    struct pen body = pen_moved(pen, ORIGIN, ship->radius);
    body.heading = turned(ship->heading / TAU);
    if (!ship->alive) {
        draw_part(&body, look->wreck, OPAQUE | RGB_DARK, rgba(rgb, 0.6), 0.1);
        return;
    }
    const gait *gait = gait_advance(frame, ship);
    bool flashing = is_flashing(frame, ship);
    draw_wake(pen, gait->wake, ship->radius, rgb);
    pen_glow(&body, ORIGIN, 3.4, 3.4, rgba(rgb, flashing ? 0.6 : look->glow));
    if (ship->thrusting && ship->move == ORRC_THRUST) draw_flame(frame, &body, ship);
    uint32_t hull = flashing ? rgb_mix(RGB_WHITE, rgb, 0.3) : rgb_mix(RGB_DARK, rgb, 0.35);
    look->draw(&(figure){frame, ship, gait, body, rgb, OPAQUE | hull, flashing ? 0.18 : 0.12});
}
