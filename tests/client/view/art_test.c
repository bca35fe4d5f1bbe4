#include <SDL_image.h>

#include "tests/client/view/seat.h"

TestSuite(art, .timeout = TIMEOUT_S, .fini = seat_close);

enum { RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff, GROUND = 0x504030 };

/* Two pixels wide and high, with `left` on the left and green on the right. */
static void save_picture(const char *path, uint32_t left) {
    uint32_t pixels[] = {left, GREEN, left, GREEN};
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormatFrom(pixels, 2, 2, 32, 8, SDL_PIXELFORMAT_RGB888);
    cr_assert_eq(IMG_SavePNG(surface, path), 0);
    SDL_FreeSurface(surface);
}

static served serve_art(void) {
    save_picture(temp_path("hero.png"), RED);
    cr_assert_eq(RUN("ffmpeg", "-f", "lavfi", "-i", "sine=d=0.2", temp_path("beep.ogg")).code, 0);
    return SERVE(
        EMPTY_WORLD, "--watch", "--mode",
        temp_file(
            "game.lua",
            "config = {sprites = {hero = {file = 'hero.png', size = 160, facing = 'flip'}}, ship = {sprite = 'hero'},\n"
            "          sounds = {beep = {file = 'beep.ogg'}}, game = {background_color = {80, 64, 48}}}\n"));
}

static bool half_is(int side, uint32_t rgb) {
    return count_pixels((orr_point){SEAT_WIDTH / 2.0 + 20 * side, SEAT_HEIGHT / 2.0 - 20}, 18, rgb) > 900;
}

Test(art, a_sprite_is_sharp_flips_and_is_replaced_when_saved_with_no_audio_device) {
    setenv("SDL_AUDIODRIVER", "absent", true);
    served server = serve_art();
    seat_join(&server, (wire_hello){0});
    move_mouse((orr_point){SEAT_WIDTH - 1, SEAT_HEIGHT / 2.0});
    PLAY_UNTIL(half_is(-1, RED) && half_is(1, GREEN) && seat.mixer.tried);
    cr_assert_not(seat.mixer.open);
    cr_assert_gt(count_pixels((orr_point){200, 200}, 10, GROUND), 300);
    move_mouse((orr_point){0, SEAT_HEIGHT / 2.0});
    PLAY_UNTIL(half_is(1, RED) && half_is(-1, GREEN));
    save_picture(temp_path("hero.png"), BLUE);
    PLAY_UNTIL(half_is(1, BLUE));
    serve_stop(&server);
}

Test(art, the_keys_set_the_volume_and_the_next_run_has_it) {
    setenv("XDG_DATA_HOME", temp_path("."), true);
    served server = SERVE(EMPTY_WORLD);
    seat_join(&server, (wire_hello){0});
    for (int i = 0; i < 4; i++) tap(SDL_SCANCODE_0);
    tap(SDL_SCANCODE_9);
    tap(SDL_SCANCODE_M);
    PLAY_UNTIL(seat.mixer.muted);
    mixer next = {0};
    mixer_recall(&next);
    cr_assert(next.percent == 30 && next.muted && seat.mixer.level == 0);
    serve_stop(&server);
}

/* The loudest of one side, between two times. */
static int peak(const int16_t *samples, int side, double from_s, double to_s) {
    int loudest = 0;
    for (int i = (int)(from_s * MIXER_RATE); i < to_s * MIXER_RATE; i++)
        loudest = SDL_max(loudest, abs(samples[2 * i + side]));
    return loudest;
}

Test(art, a_clip_has_the_sprites_and_each_sound_at_its_moment_and_side) {
    served server = serve_art();
    ADMIN(&server, "{'cmd': 'pause'}");
    ADMIN(&server, "{'cmd': 'join', 'ship': 1}");
    ADMIN(&server, "{'cmd': 'place_ship', 'ship': 1, 'x': 3000, 'y': 2000}");
    ADMIN(&server, "{'cmd': 'step', 'ticks': 10}");
    ADMIN(&server, "{'cmd': 'sound', 'sound': 'beep'}");
    ADMIN(&server, "{'cmd': 'step', 'ticks': 5}");
    const char *start = text_of("%d", (int)serve_tick(&server));
    ADMIN(&server, "{'cmd': 'step', 'ticks': 30}");
    ADMIN(&server, "{'cmd': 'sound', 'sound': 'beep', 'x': 3500, 'y': 2000}");
    ADMIN(&server, "{'cmd': 'step', 'ticks': 30}");
    serve_stop(&server);

    const char *clip = temp_path("clip.mp4"), *track = temp_path("track"), *frame = temp_path("frame");
    outcome made = RUN(ORRERY_VIEW, serve_log(&server, "main"), "--size", "320x200", "--at", start, "--clip", clip);
    cr_assert_eq(made.code, 0, "%s", made.err);
    RUN("ffmpeg", "-i", clip, "-f", "s16le", track, "-frames:v", "1", "-f", "rawvideo", "-pix_fmt", "rgb24", frame);
    size_t size = 0;
    const int16_t *samples = (const void *)file_contents(track, &size);
    cr_assert_geq(size, MIXER_RATE * MIXER_FRAME_BYTES);
    cr_assert_lt(peak(samples, 1, 0, 0.45), 20);
    cr_assert_gt(peak(samples, 1, 0.55, 0.65), 300);
    cr_assert_gt(peak(samples, 1, 0.55, 0.65), 1.5 * peak(samples, 0, 0.55, 0.65));
    const uint8_t *pixel = (const uint8_t *)file_contents(frame, NULL) + 3 * (92 * 320 + 152);
    cr_assert((pixel[0] > 200) != (pixel[1] > 200) && pixel[2] < 50);
}
