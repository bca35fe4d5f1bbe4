/* Terrain that is traced from images. */
#include <criterion/criterion.h>
#include <png.h>
#include <unistd.h>

#include "base/vector.h"
#include "server/game/art/trace.h"
#include "tests/sim/plain/dice.h"
#include "tests/support/daemon.h"

#define SIDE 48

TestSuite(trace, .timeout = TIMEOUT_S);

static uint8_t pixels[SIDE][SIDE][4];

static int times_covered(const orr_points *outlines, size_t count, vec2 point) {
    int times = 0;
    for (const orr_points *outline = outlines; outline < outlines + count; outline++) {
        bool inside = false;
        for (size_t i = 0; i < outline->count; i++) {
            vec2 a = outline->items[i], b = outline->items[(i + 1) % outline->count];
            inside ^= (a.y > point.y) != (b.y > point.y) && point.x < lerp(a.x, b.x, (point.y - a.y) / (b.y - a.y));
        }
        times += inside;
    }
    return times;
}

static bool is_like_its_neighbours(int x, int y, int reach) {
    bool alike = true;
    for (int row = y - reach; row <= y + reach; row++)
        for (int column = x - reach; column <= x + reach; column++)
            alike &= (row >= 0 && row < SIDE && column >= 0 && column < SIDE ? pixels[row][column][3] : 0) ==
                     pixels[y][x][3];
    return alike;
}

Test(trace, outlines_cover_the_opaque_pixels_once_and_leave_holes_open) {
    dice dice = {7};
    size_t most_outlines = 0;
    for (int trial = 0; trial < 200; trial++) {
        memset(pixels, trial % 3 ? 0 : 255, sizeof pixels);
        for (int blot = 0; blot < 14; blot++) {
            vec2 centre = {(double)roll_int(&dice, 0, SIDE), (double)roll_int(&dice, 0, SIDE)};
            double radius = (double)roll_int(&dice, 1, 20 - blot);
            for (int y = 0; y < SIDE; y++)
                for (int x = 0; x < SIDE; x++)
                    if (length2(sub2((vec2){x, y}, centre)) < radius) pixels[y][x][3] ^= 255;
        }
        orr_points outlines[TRACE_OUTLINES_MAX];
        arena memory = {0};
        orr_error error;
        double scale = trial % 2 ? 1 : 8;
        size_t count = trace_pixels(**pixels, SIDE, SIDE, scale, outlines, &memory, &error);
        cr_assert_gt(count, 0, "trial %d: %s", trial, error.message);
        if (count > most_outlines) most_outlines = count;
        for (int y = 0; y < SIDE; y++) {
            for (int x = 0; x < SIDE; x++) {
                bool exact = scale > 1 && pixels[y][x][3];
                if (!exact && !is_like_its_neighbours(x, y, 2)) continue;
                vec2 point = scale2((vec2){x + 0.5 - SIDE / 2.0, y + 0.5 - SIDE / 2.0}, scale);
                cr_assert_eq(times_covered(outlines, count, point), pixels[y][x][3] / 255, "trial %d: %d, %d", trial, x,
                             y);
            }
        }
        arena_free(&memory);
    }
    cr_assert_gt(most_outlines, 8);
}

Test(trace, too_many_corners_make_several_shapes_and_too_many_shapes_are_refused) {
    enum { WIDTH = 1200, HEIGHT = 12 };
    static uint8_t comb[HEIGHT][WIDTH][4];
    orr_points outlines[TRACE_OUTLINES_MAX];
    arena memory = {0};
    orr_error error;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) comb[y][x][3] = y < 4 || x % 4 < 2 ? 255 : 0;
    size_t count = trace_pixels(**comb, WIDTH, HEIGHT, 8, outlines, &memory, &error);
    cr_assert(count >= 5 && count <= 8, "%zu", count);
    for (int x = 0; x < WIDTH; x++)
        cr_assert_eq(times_covered(outlines, count, (vec2){8 * (x + 0.5 - WIDTH / 2.0), 40}), x % 4 < 2);
    cr_assert_eq(trace_pixels(comb[4][0], WIDTH, HEIGHT - 4, 8, outlines, &memory, &error), 0);
    assert_contains(error.message, "over 256 shapes");
    arena_free(&memory);
}

/* It is 16 pixels a side. Where it can be clear, only a box of 8 by 4 is opaque. */
static void save_box(png_uint_32 format, bool empty) {
    static const uint8_t palette[] = {9, 9, 9, 0, 200, 100, 0, 255};
    uint8_t data[16 * 16 * 8];
    size_t size = PNG_IMAGE_PIXEL_SIZE(format);
    for (size_t i = 0; i < 256; i++) {
        bool opaque = !empty && i % 16 >= 2 && i % 16 < 10 && i / 16 >= 1 && i / 16 < 5;
        memset(data + i * size, !opaque ? 0 : format & PNG_FORMAT_FLAG_COLORMAP ? 1 : 255, size);
    }
    png_image png = {NULL, PNG_IMAGE_VERSION, 16, 16, format, .colormap_entries = 2};
    cr_assert(png_image_write_to_file(&png, temp_path("box.png"), 0, data, 0, palette));
}

static outcome run_with(const char *shape, const char *sprite) {
    const char *mode = temp_file("game.lua", text_of("config = {sprites = {box = {file = 'box.png', %s}}, terrain = "
                                                     "{pieces = 0, shapes = {{x = 500, y = 500, %s}}}}",
                                                     sprite, shape));
    return RUN(ORRERY, "run", "--mode", mode, "--ticks", "2", "--record", temp_path("match.orrlog"));
}

Test(trace, any_kind_of_png_plays_as_if_its_outline_had_been_typed) {
    static const png_uint_32 formats[] = {PNG_FORMAT_RGBA,          PNG_FORMAT_GA,  PNG_FORMAT_LINEAR_RGB_ALPHA,
                                          PNG_FORMAT_RGBA_COLORMAP, PNG_FORMAT_RGB, PNG_FORMAT_GRAY};
    save_box(PNG_FORMAT_RGBA, false);
    const char *box = run_with("outline = {{4, -6}, {-12, -6}, {-12, -14}, {4, -14}}", "").out;
    const char *whole = run_with("outline = {{16, 16}, {-16, 16}, {-16, -16}, {16, -16}}", "").out;
    cr_assert_str_neq(box, whole);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        save_box(formats[i], false);
        outcome run = run_with("trace = 'box.png', trace_scale = 2, sprite = 'box'", "");
        cr_assert_str_eq(run.out, formats[i] & PNG_FORMAT_FLAG_ALPHA ? box : whole, "%zu: %s", i, run.err);
    }
    unlink(temp_path("box.png"));
    cr_assert_eq(RUN(ORRERY, "replay", "--paranoid", temp_path("match.orrlog")).code, 0);
}

Test(trace, what_cannot_be_traced_is_refused_with_the_cause) {
    save_box(PNG_FORMAT_RGBA, true);
    assert_contains(run_with("trace = 'box.png'", "").err, "box.png: it has no opaque patch");
    assert_contains(run_with("trace = 'gone.png'", "").err, "gone.png");
    save_box(PNG_FORMAT_RGBA, false);
    assert_contains(run_with("trace = 'box.png', sprite = 'box'", "size = 99").err, "would have to be 16");
    served server = SERVE(NULL);
    assert_contains(REFUSAL(&server, "{'cmd': 'add_terrain', 'trace': 'box.png'}"), "when a config is loaded");
    assert_contains(REFUSAL(&server, "{'cmd': 'set', 'key': 'terrain.shapes', 'value': [{'trace': 'box.png'}]}"),
                    "when a config is loaded");
    serve_stop(&server);
}

Test(trace, a_created_room_keeps_its_outline_and_its_sprites_size_wherever_it_restarts_and_with_the_image_gone) {
    save_box(PNG_FORMAT_RGBA, false);
    cr_assert_eq(chdir(temp_path("")), 0);
    served server = SERVE(NULL);
    ADMIN(&server, "{'cmd': 'create', 'name': 'side', 'config': {'sprites': {'box': {'file': 'box.png'}}, 'terrain': "
                   "{'shapes': [{'x': 500, 'y': 500, 'trace': 'box.png', 'sprite': 'box'}]}}}");
    serve_stop(&server);
    cr_assert_eq(chdir("/"), 0);
    for (int gone = 0; gone < 2; gone++) {
        if (gone) unlink(temp_path("box.png"));
        server = SERVE("--data", server.data);
        ADMIN(&server, "{'cmd': 'status', 'room': 'side'}");
        const char *log = serve_stop(&server).err;
        cr_assert_null(strstr(log, "setting "), "%s", log);
        cr_assert_eq(strstr(log, "box.png") != NULL, gone, "%s", log);
    }
}
