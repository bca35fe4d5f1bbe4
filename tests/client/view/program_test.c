#include <SDL_image.h>
#include <signal.h>

#include "tests/client/view/seat.h"

TestSuite(program, .timeout = TIMEOUT_S);

#define VIEW(...) RUN("env", "SDL_VIDEODRIVER=dummy", ORRERY_VIEW, __VA_ARGS__)

/* How many of the 4,096 colours with four bits to a channel are in a PNG of this size. */
static int count_colors(const char *path, int width, int height) {
    SDL_Surface *picture = IMG_Load(path);
    cr_assert_not_null(picture, "%s", IMG_GetError());
    cr_assert(picture->w == width && picture->h == height);
    bool seen[4096] = {0};
    int count = 0;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const uint8_t *pixel =
                (const uint8_t *)picture->pixels + y * picture->pitch + x * picture->format->BytesPerPixel;
            int color = pixel[0] >> 4 << 8 | pixel[1] >> 4 << 4 | pixel[2] >> 4;
            count += !seen[color];
            seen[color] = true;
        }
    }
    SDL_FreeSurface(picture);
    IMG_Quit();
    return count;
}

Test(program, a_screenshot_is_a_png_of_the_game) {
    served server = SERVE("--bots", "2");
    const char *path = temp_path("game.png");
    outcome result = VIEW(server.listen, "--follow", "2", "--size", "640x400", "--screenshot", path);
    cr_assert_eq(result.code, 0, "%s", result.err);
    cr_assert_gt(count_colors(path, 640, 400), 200);
    serve_stop(&server);
}

Test(program, a_screenshot_leaves_no_ship_behind) {
    served server = SERVE(EMPTY_WORLD);
    cr_assert_eq(VIEW(server.listen, "--name", "Ada", "--size", "320x200", "--screenshot", temp_path("a.png")).code, 0);
    AWAIT(!strstr(CTL(&server, "players").out, "Ada"));
    serve_stop(&server);
    const char *commands = RUN(ORRERY, "log", "export", serve_log(&server, "main")).out;
    assert_contains(commands, "Ada");
    assert_contains(commands, "\"cmd\":\"leave\"");
}

Test(program, a_screenshot_looks_for_no_display) {
    served server = SERVE(NULL);
    outcome result = RUN("env", "-u", "SDL_VIDEODRIVER", "-u", "DISPLAY", "-u", "XDG_RUNTIME_DIR", ORRERY_VIEW,
                         server.listen, "--size", "320x200", "--screenshot", temp_path("game.png"));
    cr_assert_eq(result.code, 0, "%s", result.err);
    cr_assert_str_empty(result.err);
    serve_stop(&server);
}

Test(program, it_joins_by_name_and_password_and_leaves_cleanly_on_a_signal) {
    const char *password = temp_file("password", "correct horse battery\n");
    served server =
        SERVE("--set", "server.join_access=password", "--set", text_of("server.password_file=%s", password));
    outcome refused = VIEW(server.listen, "--size", "320x200", "--screenshot", temp_path("refused.png"));
    cr_assert_eq(refused.code, 2);
    assert_contains(refused.err, "denied");

    process window = process_start(WORDS("env", "SDL_VIDEODRIVER=dummy", ORRERY_VIEW, server.listen, "--name", "Ada",
                                         "--password-file", password, "--size", "320x200"));
    AWAIT(strstr(CTL(&server, "players").out, "Ada"));
    cr_assert_eq(process_stop(&window, SIGTERM).code, 0);
    serve_stop(&server);
}

Test(program, bad_options_are_refused_with_the_cause) {
    served server = SERVE(EMPTY_WORLD);
    const char *cases[][3] = {
        {"--size", "large", "like 1280x720"},
        {"--size", "100000x720", "from 160 to 8192"},
        {"--name", "a name that is far longer than any name may be", "longer than 32 bytes"},
        {"--font", temp_file("notes.ttf", "not a font"), "notes.ttf: cannot read it as a font"},
        {"--screenshot", temp_path("missing/game.png"), "missing/game.png"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        outcome result = VIEW(server.listen, cases[i][0], cases[i][1]);
        cr_assert_eq(result.code, 2, "%s: %s", cases[i][0], result.err);
        assert_contains(result.err, cases[i][2]);
    }
    serve_stop(&server);
}
