/* A map's picture, from a file made by hand. */
#include <stdlib.h>

#include "tests/client/core/picture/scene.h"
#include "tests/sim/plain/dice.h"

typedef struct file {
    map_header header;
    map_layer layers[2];
    map_piece pieces[2];
    map_frame frames[2];
    uint32_t image;
    uint16_t cells[2];
} file;

#define IMAGE_HASH "1111111111111111111111111111111111111111111111111111111111111111"
#define MAP_HASH "2222222222222222222222222222222222222222222222222222222222222222"
#define AT(member) offsetof(file, member)

/* A floor of 32-pixel tiles that never ends, with an animated one on each. */
static const file sound = {
    {MAP_MAGIC, 7, OPAQUE, false, {AT(layers), 2}, {AT(image), 1}, .scale = 1},
    {{{0, 32, 0, 32, 0, 9999}, {0, 32, 0, 32, 0, 9999}, AT(cells), AT(pieces), ~0U, 1},
     {{0, 32, 0, 32, 0, 9999}, {0, 32, 0, 32, 0, 9999}, AT(cells[1]), AT(pieces), ~0U}},
    {{0, 0, 1, 0, 0, 0, 32, 32, 0, AT(frames), 1}, {0, 0, 1, 0, 0, 0, 32, 32, 0, AT(frames), 200, .live = true}},
    {{0, 0, 0, 32, 32, 100}, {0, 32, 0, 32, 32, 200}},
    .cells = {1, 2},
};

static orrc_picture *picture;
static orrc_file files[] = {{IMAGE_HASH, 4, (const uint8_t *)"\x89PNG"},
                            {MAP_HASH, sizeof sound, (const uint8_t *)&sound}};

static void draw(void) {
    drawn = orrc_picture_draw(picture, &view, &window);
}

static void open_map(void) {
    scene_open();
    picture = orrc_picture_create();
    view.files = files;
    view.file_count = COUNT_OF(files);
    view.file_revision = 1;
    view.level_key = 7;
    draw();
    cr_assert_eq(drawn->world.quad_count, 0, "its image is not ready");
    orrc_picture_ready(picture, IMAGE_HASH);
}

static void close_map(void) {
    orrc_picture_destroy(picture);
    scene_close();
}

TestSuite(tiles, .init = open_map, .fini = close_map);

Test(tiles, still_tiles_are_painted_once_however_large_the_window) {
    window = (orrc_window){7680, 4320};
    draw();
    size_t stamps = drawn->stamp_count, revision = drawn->stamp_revision;
    cr_assert_geq(stamps, 30 * 17);
    for (int frame = 0; frame < 3; frame++) draw();
    cr_assert(drawn->stamp_count == stamps && drawn->stamp_revision == revision);
    view.level_key = 9;
    draw();
    cr_assert_eq(drawn->world.quad_count, 0, "it is another level's");
}

static void check_quads(const orrc_draw_list *list) {
    bool good = true;
    for (const orrc_quad *quad = list->quads; quad && quad < list->quads + list->quad_count; quad++)
        good &= quad->image < (quad->of_stamp ? drawn->stamp_count : 1) &&
                fabsf(quad->x) + fabsf(quad->y) + fabsf(quad->right_x) + fabsf(quad->down_y) < 1e6F;
    cr_assert(good);
}

Test(tiles, any_bytes_give_only_quads_that_a_painter_can_take) {
    static const double reals[] = {NAN, INFINITY, -INFINITY, 0, -1, 1e300, 1e-300};
    dice dice = {25};
    window = (orrc_window){200, 120};
    for (int trial = 0; trial < 300; trial++) {
        uint8_t *bytes = mem_copy(&sound, files[1].size = trial % 9 ? sizeof sound : (size_t)trial, 1);
        for (int i = 0; trial % 9 && i < 2; i++) {
            size_t at = (size_t)roll_int(&dice, 1, sizeof sound / 8 - 1) * 8;
            if (roll_chance(&dice, 0.5))
                memcpy(bytes + at, &reals[roll_bits(&dice) % COUNT_OF(reals)], 8);
            else
                bytes[at + roll_bits(&dice) % 8] = (uint8_t)roll_bits(&dice);
        }
        files[1].data = bytes;
        view.centre_x += 999;
        draw();
        check_quads(&drawn->world);
        for (size_t i = 0; i < drawn->stamp_count; i++) check_quads(&drawn->stamps[i]);
        free(bytes);
    }
}
