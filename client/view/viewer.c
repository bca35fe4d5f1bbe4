#include "client/view/viewer.h"

#include <SDL_image.h>
#include <stdio.h>

#include "base/error.h"
#include "host/file.h"

#define PAN_STEP_MAX_S 0.1

static bool start_video(bool hidden, orr_error *error) {
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    /* The search for a display prints errors where there is none. */
    if (hidden) SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "dummy", SDL_HINT_OVERRIDE);
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return FAIL(error, "cannot %s: %s", hidden ? "start SDL" : "open a display", SDL_GetError());
    /* Finding no display, SDL quietly falls back to a window that nobody can see. */
    if (!hidden && !SDL_GetHint(SDL_HINT_VIDEODRIVER) && strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0) {
        return FAIL(error, "there is no display; --screenshot works without one");
    }
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); /* Without it, the keyboard still works. */
    SDL_StopTextInput();
    return true;
}

static bool open_window(viewer *viewer, orr_error *error) {
    const viewer_options *options = &viewer->options;
    char title[sizeof "Orrery: " + ADDRESS_TEXT_SIZE];
    snprintf(title, sizeof title, "Orrery: %s", viewer->server_address);
    Uint32 flags = SDL_WINDOW_RESIZABLE | (options->hidden ? SDL_WINDOW_HIDDEN : SDL_WINDOW_ALLOW_HIGHDPI);
    if (options->full_screen) flags |= SDL_WINDOW_FULLSCREEN_DESKTOP;
    viewer->window =
        SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, options->width, options->height, flags);
    if (!viewer->window) return FAIL(error, "cannot open a window: %s", SDL_GetError());
    SDL_SetWindowMinimumSize(viewer->window, VIEWER_SIZE_MIN, VIEWER_SIZE_MIN);

    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");
    SDL_SetHint(SDL_HINT_RENDER_LINE_METHOD, "2"); /* The renderer's own lines, and not a point at a time. */
    viewer->renderer = SDL_CreateRenderer(viewer->window, -1, options->hidden ? 0 : SDL_RENDERER_PRESENTVSYNC);
    if (!viewer->renderer) return FAIL(error, "cannot draw in the window: %s", SDL_GetError());
    viewer->crosshair = SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_CROSSHAIR);
    if (viewer->crosshair) SDL_SetCursor(viewer->crosshair);
    return canvas_open(&viewer->canvas, viewer->renderer, options->font_path, error);
}

/* Replaces the link, unless the server's name cannot be looked up. */
static bool connect_afresh(viewer *viewer, orr_error *error) {
    client_link *link = link_open(&viewer->options.link, error);
    if (!link) return false;
    link_close(viewer->link);
    viewer->link = link;
    viewer->stage->client = link_client(link);
    orrc_set_predicting(link_client(link), viewer->options.predict);
    wire_camera camera = {.follow = viewer->options.follow};
    viewer->spectator = (spectator){link, viewer->stage, camera, .camera_unsent = camera.follow != 0};
    return true;
}

static void aim_lens(viewer *viewer) {
    const stage *stage = viewer->stage;
    const wire_camera *camera = &viewer->spectator.camera;
    int width = 0, height = 0;
    SDL_GetRendererOutputSize(viewer->renderer, &width, &height);
    /* The sky holds still through a seek. */
    orr_point centre = viewer->lens.centre;
    if (stage->state->has_snapshot) centre = client_camera(stage->client);
    if (camera->fixed) centre = (orr_point){camera->x, camera->y};
    double view_width = stage->state->welcomed ? stage->state->view_width : width;
    double view_height = stage->state->welcomed ? stage->state->view_height : height;
    viewer->lens = lens_fit(centre, view_width, view_height, fmax(width, 1), fmax(height, 1));
}

bool viewer_open(viewer *viewer, const viewer_options *options, orr_error *error) {
    *viewer = (struct viewer){.options = *options, .stage = stage_create(), .overlays.figures = options->figures};
    address_format(&options->link.address, viewer->server_address);
    link_options *link = &viewer->options.link;
    link->mirror = viewer->stage->mirror;
    link->reconnect = true;
    link->hello.particles = true;
    link->hello.predict = !link->hello.spectate; /* Even if it starts switched off. */
    link->hello.ids = true; /* They seed each rock's shape, which then survives leaving the view or a seek. */
    if (!connect_afresh(viewer, error) || !start_video(options->hidden, error) || !open_window(viewer, error))
        return false;
    aim_lens(viewer);
    return true;
}

void viewer_choose_room(viewer *viewer, const char *room, bool any) {
    wire_hello *hello = &viewer->options.link.hello;
    snprintf(hello->room, sizeof hello->room, "%s", room);
    hello->any = any;
    viewer->leaving |= !connect_afresh(viewer, &(orr_error){0});
}

void viewer_close(viewer *viewer) {
    link_close(viewer->link);
    canvas_close(&viewer->canvas);
    if (viewer->crosshair) SDL_FreeCursor(viewer->crosshair);
    if (viewer->renderer) SDL_DestroyRenderer(viewer->renderer);
    if (viewer->window) SDL_DestroyWindow(viewer->window);
    SDL_Quit();
    stage_destroy(viewer->stage);
    *viewer = (struct viewer){0};
}

static bool is_spectating(const viewer *viewer) {
    return viewer->stage->state->welcomed && viewer->stage->state->ship == 0;
}

/* On a dense display a window's coordinates are coarser than its pixels. */
static orr_point pointer_pixel(const viewer *viewer) {
    int width = 0;
    SDL_GetWindowSize(viewer->window, &width, NULL);
    double density = viewer->lens.width / fmax(width, 1);
    orr_point middle = {viewer->lens.width / 2, viewer->lens.height / 2};
    return shifted(middle, viewer->controls.pointer.x * density, viewer->controls.pointer.y * density);
}

static void answer(viewer *viewer, size_t index) {
    const mirror_question *question = &viewer->stage->state->question;
    cards *cards = &viewer->overlays.cards;
    if (cards->answered || index >= question->choice_count) return;
    *cards = (struct cards){question->id, index, true};
    wire_answer given = {.choice = (int64_t)index + 1, .question = question->id};
    snprintf(given.key, sizeof given.key, "%s", question->key);
    link_send_answer(viewer->link, &given);
}

/* A player has no replay to drive, so the buttons that would do that pick a card. */
static void act_on_question(viewer *viewer, action action) {
    const mirror_state *state = viewer->stage->state;
    size_t count = state->question.choice_count, *marked = &viewer->overlays.cards.marked;
    bool gamepad = viewer->controls.gamepad_in_use;
    if (count == 0) return;
    if (action >= ACTION_CHOOSE) answer(viewer, action - ACTION_CHOOSE);
    if (gamepad && action == ACTION_SEEK_ON) *marked = (*marked + 1) % count;
    if (gamepad && action == ACTION_SEEK_BACK) *marked = (*marked + count - 1) % count;
    if (gamepad && (action == ACTION_FASTER || action == ACTION_NEXT_SHIP)) answer(viewer, *marked);
    for (size_t i = 0; action == ACTION_CLICK && i < count; i++) {
        if (!box_holds(picture_card(&viewer->lens, state, i), pointer_pixel(viewer))) continue;
        controls_spend_click(&viewer->controls);
        answer(viewer, i);
    }
}

static void act(viewer *viewer, action action) {
    orr_error ignored; /* The banner still says why the last link closed. */
    if (action == ACTION_LEAVE) {
        viewer->leaving |= !viewer->overlays.help;
        viewer->overlays.help = false;
    } else if (action == ACTION_RETRY && link_read(viewer->link)->phase == LINK_CLOSED) {
        connect_afresh(viewer, &ignored);
    } else if (action == ACTION_HELP) {
        viewer->overlays.help = !viewer->overlays.help;
    } else if (action == ACTION_FIGURES) {
        viewer->overlays.figures = !viewer->overlays.figures;
    } else if (action == ACTION_PREDICT) {
        viewer->options.predict = !viewer->options.predict;
        orrc_set_predicting(link_client(viewer->link), viewer->options.predict);
    } else if (action == ACTION_FULL_SCREEN) {
        bool full = SDL_GetWindowFlags(viewer->window) & SDL_WINDOW_FULLSCREEN;
        SDL_SetWindowFullscreen(viewer->window, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
    } else if (action != ACTION_NONE && is_spectating(viewer)) {
        spectator_act(&viewer->spectator, action, &viewer->lens, pointer_pixel(viewer));
    } else {
        act_on_question(viewer, action);
    }
}

static void hear_player(viewer *viewer) {
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        viewer->leaving |= event.type == SDL_QUIT;
        act(viewer, controls_hear(&viewer->controls, &event, viewer->window));
    }
    viewer->overlays.scores = controls_want_scores(&viewer->controls);
    viewer->overlays.gamepad = viewer->controls.gamepad_in_use;
}

static void steer(viewer *viewer, double now_s) {
    orr_input input = controls_take_input(&viewer->controls);
    /* Without a ring there is no panel for it, and a stray press would build one out of everybody's orbs. */
    input.compress &= stage_has_ring(viewer->stage);
    client_steer(link_client(viewer->link), &input, now_s);
}

static void hear_server(viewer *viewer) {
    wire_type type;
    while (link_next(viewer->link, &type)) {
        stage_hear(viewer->stage, type);
        spectator_hear(&viewer->spectator, type);
        int64_t question = viewer->stage->state->question.id;
        if (question != viewer->overlays.cards.question) viewer->overlays.cards = (cards){question};
    }
}

bool viewer_update(viewer *viewer, double now_s) {
    double elapsed_s = viewer->clock_s > 0 ? now_s - viewer->clock_s : 0;
    viewer->clock_s = now_s;
    viewer->frame_s = viewer->frame_s > 0 ? mix(viewer->frame_s, elapsed_s, 0.05) : elapsed_s;

    link_set_time(viewer->link, now_s);
    hear_player(viewer);
    if (is_spectating(viewer)) {
        spectator_update(&viewer->spectator, &viewer->controls, &viewer->lens, pointer_pixel(viewer), now_s,
                         fmin(elapsed_s, PAN_STEP_MAX_S));
    } else {
        steer(viewer, now_s);
    }
    hear_server(viewer);
    stage_advance(viewer->stage, now_s);
    link_flush(viewer->link);
    aim_lens(viewer);
    return !viewer->leaving;
}

static void paint(viewer *viewer, bool thrifty) {
    viewer->canvas.thrifty = thrifty;
    picture_draw(&(picture){
        .canvas = &viewer->canvas,
        .stage = viewer->stage,
        .link = link_read(viewer->link),
        .server_address = viewer->server_address,
        .lens = viewer->lens,
        .overlays = viewer->overlays,
        .clock_s = viewer->clock_s,
        .frames_per_s = viewer->frame_s > 0 ? 1 / viewer->frame_s : 0,
        .thrifty = thrifty,
    });
}

void viewer_draw(viewer *viewer) {
    SDL_RendererInfo renderer = {0};
    SDL_GetRendererInfo(viewer->renderer, &renderer);
    paint(viewer, renderer.flags & SDL_RENDERER_SOFTWARE);
    SDL_RenderPresent(viewer->renderer);
}

/* Through a texture, because what a hidden or covered window holds is undefined. */
SDL_Surface *viewer_capture(viewer *viewer, orr_error *error) {
    int width = (int)viewer->lens.width, height = (int)viewer->lens.height;
    SDL_Texture *target =
        SDL_CreateTexture(viewer->renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_TARGET, width, height);
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, width, height, 24, SDL_PIXELFORMAT_RGB24);
    bool captured = target && surface && SDL_SetRenderTarget(viewer->renderer, target) == 0;
    if (captured) {
        paint(viewer, false);
        captured =
            SDL_RenderReadPixels(viewer->renderer, NULL, SDL_PIXELFORMAT_RGB24, surface->pixels, surface->pitch) == 0;
    }
    if (!captured) error_set(error, "cannot capture the picture: %s", SDL_GetError());
    SDL_SetRenderTarget(viewer->renderer, NULL);
    if (target) SDL_DestroyTexture(target);
    if (captured) return surface;
    SDL_FreeSurface(surface);
    return NULL;
}

static size_t append_to_buffer(SDL_RWops *sink, const void *items, size_t size, size_t count) {
    buffer_append(sink->hidden.unknown.data1, items, size * count);
    return count;
}

bool viewer_save_png(viewer *viewer, const char *path, orr_error *error) {
    SDL_Surface *surface = viewer_capture(viewer, error);
    if (!surface) return false;
    buffer png = {0};
    SDL_RWops sink = {.write = append_to_buffer, .hidden.unknown.data1 = &png};
    bool encoded = IMG_SavePNG_RW(surface, &sink, 0) == 0 || FAIL(error, "cannot make a PNG: %s", IMG_GetError());
    bool saved = encoded && file_replace(path, png.data, png.size, 0666, error);
    SDL_FreeSurface(surface);
    buffer_free(&png);
    return saved;
}
