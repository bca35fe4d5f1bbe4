/* Stars and nebulae. Each layer is an endless grid with one thing to a cell, sliding by slower than the world. */
#include "base/memory.h"
#include "client/view/draw/picture.h"

typedef struct layer {
    double parallax;
    double cell; /* In HUD units, so that the sky is as full at any zoom. */
    double size, alpha;
    void (*draw)(const picture *picture, const struct layer *layer, orr_point at, int64_t seed);
} layer;

static void draw_nebula(const picture *picture, const layer *layer, orr_point at, int64_t seed) {
    static const uint32_t hues[] = {0x2748c8, 0x5b2aa8, 0x12688c, 0x2a35a0, 0x7a2478};
    double reach = layer->size * picture->unit;
    double x = reach * mix(0.7, 1, noise(seed, 2)), y = reach * mix(0.5, 0.9, noise(seed, 3));
    color color = tint(hues[(uint64_t)seed % COUNT_OF(hues)], layer->alpha * mix(0.4, 1, noise(seed, 4)));
    canvas_haze(picture->canvas, (orr_box){at.x - x, at.y - y, at.x + x, at.y + y}, color);
}

static void draw_star(const picture *picture, const layer *layer, orr_point at, int64_t seed) {
    double twinkle = 0.85 + 0.15 * sin(picture->clock_s * (1 + 2 * noise(seed, 2)) + TAU * noise(seed, 3));
    double radius = layer->size * mix(0.6, 1, noise(seed, 4)) * fmax(picture->unit, 0.8);
    color color =
        tint(rgb_mix(0x9db8ff, 0xffe9cf, noise(seed, 5)), layer->alpha * twinkle * mix(0.4, 1, noise(seed, 6)));
    canvas_glow(picture->canvas, at, radius, color);
}

static void draw_layer(const picture *picture, const layer *layer, int64_t number) {
    const lens *lens = &picture->lens;
    double cell = layer->cell * picture->unit, reach = layer->size * picture->unit;
    orr_point slide = {fmod(lens->centre.x * lens->zoom * layer->parallax, 1e9),
                       fmod(lens->centre.y * lens->zoom * layer->parallax, 1e9)};
    int64_t first_column = (int64_t)floor((slide.x - reach) / cell);
    int64_t first_row = (int64_t)floor((slide.y - reach) / cell);
    for (int64_t row = first_row; (double)row * cell < slide.y + lens->height + reach; row++) {
        for (int64_t column = first_column; (double)column * cell < slide.x + lens->width + reach; column++) {
            int64_t seed = (int64_t)(noise(column, row * 8 + number) * 1e9);
            orr_point at = {((double)column + noise(seed, 0)) * cell, ((double)row + noise(seed, 1)) * cell};
            layer->draw(picture, layer, shifted(at, -slide.x, -slide.y), seed);
        }
    }
}

void draw_sky(const picture *picture) {
    static const layer layers[] = {
        {0.04, 560, 640, 0.45, draw_nebula},
        {0.08, 58, 2.6, 1, draw_star},
        {0.18, 120, 4, 1, draw_star},
        {0.34, 250, 6.5, 1, draw_star},
    };
    canvas_clear(picture->canvas, RGB_SPACE);
    for (size_t i = picture->thrifty ? 1 : 0; i < COUNT_OF(layers); i++) draw_layer(picture, &layers[i], (int64_t)i);
}
