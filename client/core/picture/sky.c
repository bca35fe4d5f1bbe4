/* What is behind everything: the game's own ground, or else deep space. That is a nebula and layers of stars, which
 * slide by more slowly the further off they are. */
#include "client/core/picture/frame.h"

/* The sky is the same at any zoom: the window's longer side shows this much of it. */
#define SKY_SHOWN 1600.0
#define NEBULA_SPAN 2600
#define NEBULA_PARALLAX 0.06
#define CLOUDS 44
#define STAR_SPAN 2000
#define RGB_PLAIN 0x14161c
/* A background is repeated in a stamp of about this many pixels on the screen, so that a small one takes few copies. */
#define PATCH_SIDE 256
#define REPEATS_MAX 32

static void make_nebula(const pen *pen, uint64_t key) {
    (void)key;
    static const uint32_t hues[] = {0x1d3a8a, 0x4c1d95, 0x0e5a74, 0x172b6b, 0x6b1d6e};
    pen_box(pen, (orr_box){-1, -1, 1, 1}, OPAQUE | 0x050916);
    for (size_t cloud = 0; cloud < CLOUDS; cloud++) {
        double radius = 0.16 + 0.6 * noise((int64_t)cloud, 2) * noise((int64_t)cloud, 2);
        vec2 centre = {2 * noise((int64_t)cloud, 0) - 1, 2 * noise((int64_t)cloud, 1) - 1};
        /* Also in the neighbouring tiles, so that there is no seam. */
        for (int x = -2; x <= 2; x += 2)
            for (int y = -2; y <= 2; y += 2)
                pen_glow(pen, add2(centre, (vec2){x, y}), radius, radius, rgba(hues[cloud % COUNT_OF(hues)], 0.26));
    }
}

/* On whole pixels, so that no hairline shows between tiles. */
static void draw_nebula(const frame *frame, double scale) {
    const draw_list *list = frame->window.list;
    double tile = 2 * ceil(NEBULA_SPAN * scale / 2);
    vec2 slide = scale2(frame->centre, -NEBULA_PARALLAX * scale);
    for (int i = 0; i < 4; i++) {
        vec2 corner = {floor(wrapped(slide.x, tile)) - (i & 1 ? tile : 0),
                       floor(wrapped(slide.y, tile)) - (i & 2 ? tile : 0)};
        if (corner.x >= list->width || corner.y >= list->height) continue;
        pen pen = pen_moved(&frame->window, add2(corner, (vec2){tile / 2, tile / 2}), 1);
        stamps_use(&frame->picture->stamps, &pen, tile / 2, make_nebula, 0);
    }
}

static void draw_space(const frame *frame) {
    static const uint32_t hues[] = {0xffffff, 0xbcd4ff, 0xffe6c4, 0x9fc2ff};
    static const struct {
        size_t count;
        double parallax, radius, alpha;
    } layers[] = {{520, 0.1, 0.6, 0.55}, {220, 0.22, 0.8, 0.75}, {60, 0.4, 1.05, 0.95}};
    pen sky =
        pen_moved(&frame->window, ORIGIN, most(frame->window.list->width, frame->window.list->height) / SKY_SHOWN);
    draw_nebula(frame, sky.scale);
    for (size_t depth = 0; depth < COUNT_OF(layers); depth++) {
        vec2 slide = scale2(frame->centre, layers[depth].parallax);
        double radius = layers[depth].radius;
        for (size_t star = 0; star < layers[depth].count; star++) {
            vec2 at = {wrapped(STAR_SPAN * noise((int64_t)star, 3 * depth) - slide.x, STAR_SPAN),
                       wrapped(STAR_SPAN * noise((int64_t)star, 3 * depth + 1) - slide.y, STAR_SPAN)};
            /* Those of a colour are together, as a painter pays for each change. */
            uint32_t rgb = hues[star * COUNT_OF(hues) / layers[depth].count];
            double alpha = layers[depth].alpha * lerp(0.4, 1, noise((int64_t)star, 3 * depth + 2));
            pen_box(&sky, box_around(at, radius, radius), rgba(rgb, alpha));
            if (radius > 1) pen_glow(&sky, at, 8, 8, rgba(rgb, 0.2 + 0.15 * pulse(frame, 0.3, (int64_t)star)));
        }
    }
}

/* It keeps to the world, with a corner at the world's own. */
static void draw_background(const frame *frame, const orrc_sprite *sprite) {
    const orrc_cel *cel = cel_in_loop(&sprite->idle, frame->time_s);
    double unit = sprite->size > 0 ? sprite->size / sprite->width : 1, longer = most(sprite->width, sprite->height);
    int repeats = (int)clamp(PATCH_SIDE / (longer * most(unit * frame->world.scale, 0.25)), 1, REPEATS_MAX);
    vec2 size = {repeats * (double)sprite->width, repeats * (double)sprite->height}, step = scale2(size, unit);
    if (least(step.x, step.y) * frame->world.scale < 8) return;
    pen blank;
    orrc_quad quad = quad_of(sprite, cel);
    uint32_t stamp = stamps_find(&frame->picture->stamps, NULL, (uint64_t)quad.image << 32 | quad.top << 16 | quad.left,
                                 size, &blank);
    for (int i = 0; blank.list && i < repeats * repeats; i++) {
        int column = i % repeats, row = i / repeats;
        double x = column * (double)sprite->width + cel->left, y = row * (double)sprite->height + cel->top;
        pen_quad(&blank, quad, (orr_box){x, y, x + cel->width, y + cel->height}, false);
    }
    quad = (orrc_quad){stamp, true, quad.sharp, 0, 0, (uint32_t)size.x, (uint32_t)size.y, .tint = UINT32_MAX};
    vec2 first = {floor(frame->sight.min_x / step.x), floor(frame->sight.min_y / step.y)};
    for (int row = 0; row <= (frame->sight.max_y - frame->sight.min_y) / step.y + 1; row++)
        for (int column = 0; column <= (frame->sight.max_x - frame->sight.min_x) / step.x + 1; column++)
            pen_quad(&frame->world, quad,
                     (orr_box){(first.x + column) * step.x, (first.y + row) * step.y, (first.x + column + 1) * step.x,
                               (first.y + row + 1) * step.y},
                     false);
}

/* A game with art and no background is taken to be in space only if it has rocks. */
static uint32_t ground_of(const frame *frame) {
    const orrc_view *view = frame->view;
    if (frame->map_header.background) return OPAQUE | frame->map_header.background;
    if (view->background_rgb >= 0) return OPAQUE | (uint32_t)view->background_rgb;
    bool has_rocks = view->ring.present || orrc_view_tunable(view, "asteroids.count", 0) > 0;
    return view->background || ((view->sprite_count > 0 || frame->map) && !has_rocks) ? OPAQUE | RGB_PLAIN : 0;
}

void draw_sky(const frame *frame) {
    if (frame->view) frame->picture->ground = ground_of(frame);
    if (!frame->picture->ground) {
        draw_space(frame);
        return;
    }
    pen_box(&frame->window, (orr_box){0, 0, frame->window.list->width, frame->window.list->height},
            frame->picture->ground);
    const orrc_sprite *background = frame->view ? sprite_ready(frame, frame->view->background) : NULL;
    if (background) draw_background(frame, background);
}
