#include "tests/client/view/seat.h"

#include "host/clock.h"

viewer seat;

void seat_open(const char *address, wire_hello hello) {
    setenv("SDL_VIDEODRIVER", "dummy", true);
    setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1", true);
    setenv("SDL_NO_SIGNAL_HANDLERS", "1", true);
    viewer_options options = {.link.hello = hello, .width = SEAT_WIDTH, .height = SEAT_HEIGHT};
    orr_error error;
    cr_assert(address_parse(address, 0, &options.link.address, &error), "%s", error.message);
    cr_assert(viewer_open(&seat, &options, &error), "%s", error.message);
}

void seat_join(const served *server, wire_hello hello) {
    seat_open(server->listen, hello);
    PLAY_UNTIL(seat.view);
}

void seat_close(void) {
    viewer_close(&seat);
}

void seat_update(void) {
    viewer_update(&seat, clock_now_s());
}

static void push(SDL_Event event) {
    cr_assert_eq(SDL_PushEvent(&event), 1, "%s", SDL_GetError());
}

void press(SDL_Scancode key) {
    push((SDL_Event){.key = {.type = SDL_KEYDOWN, .state = SDL_PRESSED, .keysym.scancode = key}});
}

void release(SDL_Scancode key) {
    push((SDL_Event){.key = {.type = SDL_KEYUP, .state = SDL_RELEASED, .keysym.scancode = key}});
}

void tap(SDL_Scancode key) {
    press(key);
    release(key);
}

void move_mouse(orr_point pixel) {
    push((SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = (int)pixel.x, .y = (int)pixel.y}});
}

void click(orr_point pixel) {
    SDL_MouseButtonEvent button = {.button = SDL_BUTTON_LEFT, .x = (int)pixel.x, .y = (int)pixel.y};
    for (int down = 1; down >= 0; down--) {
        button.type = down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP;
        button.state = down ? SDL_PRESSED : SDL_RELEASED;
        push((SDL_Event){.button = button});
    }
}

void push_button(Uint8 button) {
    SDL_PushEvent(&(SDL_Event){.cbutton = {.type = SDL_CONTROLLERBUTTONDOWN, .button = button, .state = SDL_PRESSED}});
    SDL_PushEvent(&(SDL_Event){.cbutton = {.type = SDL_CONTROLLERBUTTONUP, .button = button}});
}

int count_pixels(orr_point centre, int radius, uint32_t rgb) {
    orr_error error;
    SDL_Surface *picture = viewer_capture(&seat, &error);
    cr_assert_not_null(picture, "%s", error.message);
    int count = 0;
    for (int y = 0; y < picture->h; y++) {
        for (int x = 0; x < picture->w; x++) {
            const uint8_t *pixel = (const uint8_t *)picture->pixels + y * picture->pitch + 3 * x;
            int difference = 0;
            for (int i = 0; i < 3; i++) difference += abs(pixel[i] - (int)(rgb >> (16 - 8 * i) & 255));
            count += difference < 90 && hypot(x - centre.x, y - centre.y) <= radius;
        }
    }
    SDL_FreeSurface(picture);
    return count;
}

orr_point pixel_of(double x, double y) {
    const orrc_camera *camera = &seat.drawn->camera;
    return shifted(scale2(seat.size, 0.5), (x - camera->x) * camera->zoom, (y - camera->y) * camera->zoom);
}

bool seat_says(const char *title) {
    banner said = viewer_banner(&seat);
    return strcmp(said.title, title) == 0;
}

double ship_number(const served *server, const char *field) {
    return number_at(ADMIN(server, "{'cmd': 'dump'}"), text_of("dump.ships.0.%s", field));
}

void step_and_settle(const served *server, int ticks) {
    ADMIN(server, "{'cmd': 'step', 'ticks': %d}", ticks);
    int64_t tick = serve_tick(server);
    PLAY_UNTIL(SEEN->playback.paused && SEEN->playhead_tick == (double)tick);
}
