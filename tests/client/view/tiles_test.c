/* Maps drawn with their tilesets, from the real server to the viewer's pixels. The images are made here. */
#include <SDL_image.h>
#include <unistd.h>

#include "tests/client/view/seat.h"

#define MAP_WIDTH 320
#define MAP_HEIGHT 256

TestSuite(tiles, .timeout = TIMEOUT_S, .fini = seat_close);

/* ---- Images and pixels, as 0xAARRGGBB ---- */

static void save_png(const char *name, int width, int height, uint32_t (*colour)(int x, int y)) {
    SDL_Surface *image = SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_ARGB8888);
    for (int i = 0; i < width * height; i++) ((uint32_t *)image->pixels)[i] = colour(i % width, i / width);
    cr_assert_eq(IMG_SavePNG(image, temp_path(name)), 0);
    SDL_FreeSurface(image);
}

/* No two places look alike, and some are clear, translucent or of the key's colour. The tinted tiles are not
 * translucent, since Tiled brightens those. */
static uint32_t pattern(int x, int y) {
    uint32_t rgb = (uint32_t)((x / 3 * 53 & 255) << 16 | (y / 3 * 71 & 255) << 8 | ((x / 3 + y / 3 * 2) * 29 & 255));
    int kind = (x / 3 + y / 3 * 3) % 11;
    return kind == 0 ? 0 : kind == 1 ? 0xffff00ff : kind == 2 && y < 36 ? 0x80000000 | rgb : 0xff000000 | rgb;
}

enum { GREY = 0x808080, RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff };

/* Tiles 1 to 4. */
static uint32_t plain(int x, int y) {
    (void)y;
    return 0xff000000 | (uint32_t[]){GREY, RED, GREEN, BLUE}[x / 16];
}

static uint32_t screen[SEAT_HEIGHT][SEAT_WIDTH];

/* Without the HUD. */
static void look(void) {
    seat_update();
    painter_prepare(&seat.painter, &seat.canvas, seat.drawn);
    painter_paint(&seat.painter, &seat.canvas, &seat.drawn->world, (orr_point){0, 0});
    cr_assert_eq(SDL_RenderReadPixels(seat.renderer, NULL, SDL_PIXELFORMAT_ARGB8888, screen, sizeof *screen), 0);
}

static uint32_t colour_at(double x, double y) {
    look();
    if (!seat.view) return 0;
    orr_point pixel = pixel_of(x, y);
    return screen[(int)pixel.y][(int)pixel.x] & 0xffffff;
}

static void show_width(const served *server, double width) {
    ADMIN(server, "{'cmd': 'set', 'key': 'world.view_width', 'value': %.17g}", width);
    ADMIN(server, "{'cmd': 'set', 'key': 'world.view_height', 'value': %.17g}", width * SEAT_HEIGHT / SEAT_WIDTH);
    step_and_settle(server, 1);
    PLAY_UNTIL(SEEN->width == width);
}

static void watch(const served *server, double x, double y) {
    if (!seat.link) seat_join(server, (wire_hello){.spectate = true});
    orrc_look(link_client(seat.link), 0, x, y);
    PLAY_UNTIL(SEEN->centre_x == x && SEEN->centre_y == y && seat.drawn->world.quad_count > 0);
}

/* ---- Beside Tiled's own picture ---- */

static const char *copy_everything(void) {
    save_png("sheet.png", 76, 76, pattern);
    save_png("thing.png", 40, 28, pattern);
    temp_file("sheet.tsx", file_contents(SOURCE_ROOT "/tests/client/maps/sheet.tsx", NULL));
    setenv("QT_QPA_PLATFORM", "offscreen", true);
    setenv("HOME", temp_folder(), true);
    return temp_file("map.tmx", file_contents(SOURCE_ROOT "/tests/client/maps/everything.tmx", NULL));
}

/* How many pixels differ from tmxrasterizer's, laid on the map's background. */
static int differences(const char *map, int zoom, int ms) {
    const char *path = temp_path("expected.png");
    outcome run = RUN("tmxrasterizer", "--no-smoothing", "--scale", text_of("%d", zoom), "--advance-animations",
                      text_of("%d", ms), map, path);
    cr_assert_eq(run.code, 0, "%s", run.err);
    SDL_Surface *loaded = IMG_Load(path), *expected = SDL_ConvertSurfaceFormat(loaded, SDL_PIXELFORMAT_ARGB8888, 0);
    cr_assert(expected->w >= MAP_WIDTH * zoom && expected->h >= MAP_HEIGHT * zoom);
    look();
    int count = 0, slanted_count = 0, left = (SEAT_WIDTH - MAP_WIDTH * zoom) / 2,
        top = (SEAT_HEIGHT - MAP_HEIGHT * zoom) / 2;
    for (int y = top < 0 ? -top : 0; y < MAP_HEIGHT * zoom && top + y < SEAT_HEIGHT; y++) {
        for (int x = 0; x < MAP_WIDTH * zoom; x++) {
            uint32_t want = ((uint32_t *)expected->pixels)[y * expected->w + x], seen = screen[top + y][left + x];
            bool differs = false;
            for (int shift = 0; shift < 24; shift += 8)
                differs |= fabs(lerp(0x203040 >> shift & 255, want >> shift & 255, (want >> 24) / 255.0) -
                                (seen >> shift & 255)) > 8;
            bool slanted = length2(sub2(scale2((vec2){x, y}, 1.0 / zoom), (vec2){200, 140})) < 26;
            count += differs && !slanted;
            slanted_count += differs && slanted;
        }
    }
    cr_assert_lt(slanted_count, 500 * zoom * zoom, "the object at a slant has 1,120 pixels, and is sampled otherwise");
    SDL_FreeSurface(loaded);
    SDL_FreeSurface(expected);
    return count;
}

static void compare_with_tiled(const char *map) {
    served server = SERVE("--map", map, "--set", "map.scale=2");
    watch(&server, MAP_WIDTH, MAP_HEIGHT);
    show_width(&server, 2 * SEAT_WIDTH);
    step_and_settle(&server, 90 + 10 - (int)(serve_tick(&server) % 90));
    cr_assert_eq(differences(map, 1, 0), 0);
    show_width(&server, SEAT_WIDTH);
    step_and_settle(&server, 45);
    cr_assert_eq(differences(map, 2, 900), 0);
    cr_assert_gt(differences(map, 2, 0), 500, "the animation has moved on");
    serve_stop(&server);
}

Test(tiles, a_map_that_uses_everything_looks_as_it_does_in_tiled) {
    compare_with_tiled(copy_everything());
}

Test(tiles, so_does_the_same_map_as_json) {
    const char *map = copy_everything(), *json = temp_path("map.json");
    cr_assert_eq(RUN("tiled", "--embed-tilesets", "--export-map", "json", map, json).code, 0);
    compare_with_tiled(json);
}

/* ---- In play ---- */

static const char *layer_of(const char *attributes, int gid, int columns) {
    const char *cells = "";
    for (int i = 0; i < 20 * 20; i++) cells = text_of("%s%s%d", cells, i ? "," : "", i % 20 < columns ? gid : 0);
    return text_of("<layer width='20' height='20' %s><data encoding='csv'>%s</data></layer>", attributes, cells);
}

static const char *save_map(const char *name, const char *image, const char *layers) {
    save_png("plain.png", 64, 16, plain);
    return temp_file(name,
                     text_of("<map orientation='orthogonal' width='20' height='20' tilewidth='16' tileheight='16'>"
                             "<tileset firstgid='1' tilewidth='16' tileheight='16'><image source='%s'/><tile id='3'>"
                             "<animation><frame tileid='0' duration='90'/><frame tileid='0' duration='90'/>"
                             "</animation></tile></tileset>%s</map>",
                             image, layers));
}

#define FLOOR layer_of("name='Floor'", 1, 20)
#define SPAWNS "<objectgroup><object id='50' type='spawn' x='200' y='200' width='40' height='40'/></objectgroup>"

Test(tiles, no_seam_shows_at_any_zoom_or_between_still_and_animated_tiles) {
    const char *cells = "1";
    for (int i = 1; i < 20 * 20; i++) cells = text_of("%s,%d", cells, i % 7 < 3 ? 4 : 1);
    const char *map = save_map("a.tmx", "plain.png",
                               text_of("<layer width='20' height='20'><data encoding='csv'>%s</data></layer>", cells));
    served server = SERVE("--map", map, "--set", "map.scale=7.3");
    static const double widths[] = {301, 777, 1168, 1600, 1999};
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++) {
        watch(&server, 1100 + 3.375 * (double)i, 1200 - 7.125 * (double)i);
        show_width(&server, widths[i]);
        look();
        int others = 0;
        for (int at = 0; at < SEAT_WIDTH * SEAT_HEIGHT; at++)
            others += (screen[at / SEAT_WIDTH][at % SEAT_WIDTH] & 0xffffff) != GREY;
        cr_assert_eq(others, 0, "%d at a width of %g", others, widths[i]);
    }
    serve_stop(&server);
}

Test(tiles, objects_follow_set_object_and_only_what_has_no_art_is_drawn_as_a_shape) {
    const char *map = save_map(
        "a.tmx", "plain.png",
        text_of(
            "%s%s<objectgroup name='walls'><object id='9' type='door' gid='2' x='100' y='100' width='40' height='40'/>"
            "<object id='3' type='door' x='200' y='60' width='40' height='40'/></objectgroup><objectgroup>"
            "<object id='2' type='crate' gid='2' x='100' y='200' width='40' height='40'/>"
            "<object id='7' gid='3' x='200' y='200' width='40' height='40' visible='0'/></objectgroup>",
            FLOOR, layer_of("name='Walls'", 3, 2)));
    served server = SERVE("--map", map, "--set", "actors.crate.radius=2");
    watch(&server, 160, 160);
    show_width(&server, SEAT_WIDTH);
    cr_assert_eq(colour_at(16, 160), GREEN);
    cr_assert_eq(colour_at(120, 80), RED);
    cr_assert_neq(colour_at(220, 80), GREY);
    cr_assert_eq(colour_at(102, 198), GREY, "the crate is an actor");
    cr_assert_eq(colour_at(220, 180), GREY);
    cr_assert_gt(seat.view->wall_count, 0);
    ADMIN(&server, "{'cmd': 'set_object', 'id': 9, 'solid': false}");
    ADMIN(&server, "{'cmd': 'set_object', 'id': 7, 'visible': true}");
    step_and_settle(&server, 1);
    AWAIT(colour_at(120, 80) == GREY && colour_at(220, 180) == GREEN);
    ADMIN(&server, "{'cmd': 'new_round'}");
    step_and_settle(&server, 2);
    AWAIT(colour_at(120, 80) == RED && colour_at(220, 180) == GREY);
    serve_stop(&server);
}

Test(tiles, plain_walls_on_a_bare_floor_are_drawn) {
    const char *walls =
        "<objectgroup name='walls'><object id='1' x='100' y='100' width='40' height='40'/></objectgroup>";
    served server = SERVE("--map", save_map("a.tmx", "plain.png", text_of("%s%s", FLOOR, walls)));
    watch(&server, 160, 160);
    cr_assert_eq(colour_at(200, 200), GREY);
    cr_assert_neq(colour_at(120, 120), GREY);
    serve_stop(&server);
}

static bool hides_a_ship(const char *layers) {
    served server = SERVE("--map", save_map("a.tmx", "plain.png", layers));
    watch(&server, 160, 160);
    ADMIN(&server, "{'cmd': 'join', 'ship': 1}");
    ADMIN(&server, "{'cmd': 'place_ship', 'ship': 1, 'x': 64, 'y': 160}");
    step_and_settle(&server, 120);
    cr_assert_eq(colour_at(64, 300), RED);
    bool hidden = colour_at(64, 160) == RED;
    seat_close();
    seat = (viewer){0};
    serve_stop(&server);
    return hidden;
}

Test(tiles, a_layer_is_above_the_players_by_its_name_or_its_place_but_a_floor_never_is) {
    const char *rug = layer_of("name='Clover'", 2, 8);
    cr_assert(hides_a_ship(text_of("%s%s", FLOOR, layer_of("name='aboveTrees'", 2, 8))));
    cr_assert(hides_a_ship(text_of("%s" SPAWNS "%s", FLOOR, rug)));
    cr_assert_not(hides_a_ship(text_of("%s%s" SPAWNS, FLOOR, rug)));
    cr_assert_not(hides_a_ship(text_of(SPAWNS "%s%s", FLOOR, layer_of("", 2, 20))));
    cr_assert_not(hides_a_ship(text_of("%s<group name='Roof'><properties><property name='above' value='false'/>"
                                       "</properties>%s</group>",
                                       FLOOR, rug)));
}

Test(tiles, a_layer_with_parallax_slides_with_the_camera) {
    const char *far = layer_of("parallaxx='0.5'", 2, 2);
    served server = SERVE("--map", save_map("a.tmx", "plain.png", text_of("%s%s", FLOOR, far)));
    for (int x = 100; x <= 200; x += 100) {
        watch(&server, x, 160);
        cr_assert(colour_at(x / 2.0 - 4, 160) == GREY && colour_at(x / 2.0 + 4, 160) == RED);
    }
    serve_stop(&server);
}

Test(tiles, each_round_shows_its_own_map_and_so_does_a_replay_with_the_maps_gone) {
    const char *a = save_map("a.tmx", "plain.png", layer_of("", 2, 20)),
               *b = save_map("b.tmx", "plain.png", layer_of("", 3, 20));
    served server = SERVE("--set", text_of("map.files=[\"%s\", \"%s\"]", a, b));
    watch(&server, 160, 160);
    ADMIN(&server, "{'cmd': 'set', 'key': 'map.file', 'value': 'b.tmx'}");
    step_and_settle(&server, 400);
    int64_t first = serve_tick(&server);
    cr_assert_eq(colour_at(160, 160), RED, "until the next round");
    ADMIN(&server, "{'cmd': 'new_round'}");
    step_and_settle(&server, 20);
    AWAIT(colour_at(160, 160) == GREEN);
    serve_stop_and_verify(&server);
    unlink(a);
    unlink(b);
    unlink(temp_path("plain.png"));
    for (int later = 0; later < 2; later++) {
        outcome run = RUN(ORRERY_VIEW, serve_log(&server, "main"), "--at", text_of("%d", (int)first + 10 * later),
                          "--size", "400x300", "--screenshot", temp_path("shot.png"));
        cr_assert_eq(run.code, 0, "%s", run.err);
        SDL_Surface *shot = IMG_Load(temp_path("shot.png"));
        const uint8_t *pixel = (uint8_t *)shot->pixels + 150 * shot->pitch + 190 * shot->format->BytesPerPixel;
        cr_assert(pixel[later] > 200 && pixel[!later] < 50, "%d, %d", pixel[0], pixel[1]);
        SDL_FreeSurface(shot);
    }
}

Test(tiles, a_change_of_art_alone_appears_in_the_running_round) {
    served server = SERVE("--watch", "--map", save_map("a.tmx", "plain.png", layer_of("", 2, 20)));
    watch(&server, 160, 160);
    cr_assert_eq(colour_at(160, 160), RED);
    save_map("a.tmx", "plain.png", layer_of("", 3, 20));
    AWAIT(colour_at(160, 160) == GREEN);
    cr_assert_eq(seat.view->round, 1);
    serve_stop_and_verify(&server);
}

Test(tiles, art_changes_no_hash_and_a_bad_image_is_refused_by_name) {
    const char *bare = RUN(ORRERY, "run", "--ticks", "5", "--map", save_map("a.tmx", "", FLOOR)).out;
    const char *layers = layer_of("name='Roof' opacity='0.5'", 3, 9);
    outcome run = RUN(ORRERY, "run", "--ticks", "5", "--map", save_map("b.tmx", ".\\PLAIN.png", layers));
    cr_assert_eq(run.code, 0, "%s", run.err);
    cr_assert_str_eq(run.out, bare);

    size_t size;
    const char *png = file_contents(temp_path("plain.png"), &size);
    temp_file_bytes("cut.png", png, size / 2);
    save_png("wide.png", 5000, 1, pattern);
    static const char *const names[] = {"gone.png", "cut.png", "wide.png"};
    for (size_t i = 0; i < 3; i++) {
        run = RUN(ORRERY, "run", "--ticks", "5", "--map", save_map("c.tmx", names[i], layers));
        cr_assert_neq(run.code, 0);
        assert_contains(run.err, "c.tmx:1:");
        assert_contains(run.err, names[i]);
    }
}
