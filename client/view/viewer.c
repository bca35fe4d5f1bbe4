#include "client/view/viewer.h"

#include <SDL_image.h>
#include <stdio.h>

#include "base/error.h"
#include "host/file.h"

#define PAN_STEP_MAX_S 0.1
#define VOLUME_STEP 10
/* A key answers only once the cards have been there to see, and a click once their place has been left alone. */
#define CARDS_UNSEEN_S 0.25
#define CARDS_ARMING_S 0.5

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
        SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, options->width << options->oversample,
                         options->height << options->oversample, flags);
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

/* On a dense display a window's coordinates are coarser than its pixels. */
static double density(const viewer *viewer) {
    int width = 0;
    SDL_GetWindowSize(viewer->window, &width, NULL);
    return viewer->size.x / fmax(width, 1);
}

static void draw_picture(viewer *viewer, const orrc_view *view, const orrc_window *window) {
    assets *assets = &viewer->painter.assets;
    viewer->drawn = orrc_picture_draw(viewer->picture, view, window);
    bool changed = assets->revision != viewer->drawn->asset_revision;
    bool silent = viewer->options.hidden && !viewer->options.recorded;
    if (changed)
        assets_update(assets, viewer->picture, viewer->drawn, viewer->renderer, silent ? NULL : &viewer->mixer);
    assets_play(assets, viewer->drawn, &viewer->mixer);
    if (!changed || !view) return;
    /* Again with what was just decoded, since this may be the frame of a screenshot. */
    orrc_view again = *view;
    again.event_count = again.burst_count = 0;
    draw_picture(viewer, &again, window);
}

static void take_view(viewer *viewer, const orrc_view *view) {
    int width = 0, height = 0;
    SDL_GetRendererOutputSize(viewer->renderer, &width, &height);
    viewer->size = (orr_point){fmax(width, 1), fmax(height, 1)};
    viewer->view = view;
    const spectator *spectator = &viewer->spectator;
    orrc_window window = {.width = width,
                          .height = height,
                          .density = density(viewer) * (1 + viewer->options.oversample),
                          .minimap_size = view ? hud_minimap_size(viewer->size, view) : 0,
                          .fixed = spectator->roaming,
                          .x = spectator->place.x,
                          .y = spectator->place.y,
                          .hitboxes = viewer->overlays.figures};
    draw_picture(viewer, view, &window);
    if (!view) return;
    feed_take(&viewer->feed, view);
    chat_take(&viewer->chat, view, viewer->clock_s);
    if (view->question_id != viewer->overlays.cards.question)
        viewer->overlays.cards =
            (cards){view->question_id, .shown_s = viewer->clock_s, .armed_s = viewer->clock_s + CARDS_ARMING_S};
}

/* Replaces the link, unless the server's name cannot be looked up. */
static bool connect_afresh(viewer *viewer, orr_error *error) {
    client_link *link = link_open(&viewer->options.link, error);
    if (!link) return false;
    link_close(viewer->link);
    viewer->link = link;
    orrc_set_predicting(link_client(link), viewer->options.predict);
    viewer->spectator = (spectator){link_client(link)};
    spectator_follow(&viewer->spectator, viewer->options.follow);
    viewer->feed = (feed){0};
    take_view(viewer, NULL);
    return true;
}

bool viewer_open(viewer *viewer, const viewer_options *options, orr_error *error) {
    *viewer = (struct viewer){.options = *options, .picture = orrc_picture_create()};
    viewer->overlays.figures = options->figures;
    viewer->mixer = (mixer){options->volume < 0 ? 100 : (int)options->volume, .offline = options->hidden};
    if (options->volume < 0 && !options->hidden) mixer_recall(&viewer->mixer);
    address_format(&options->link.address, viewer->server_address);
    link_options *link = &viewer->options.link;
    link->reconnect = true;
    link->hello.particles = true;
    link->hello.predict = !link->hello.spectate; /* Even if it starts switched off. */
    link->hello.ids = true; /* They seed each rock's shape, which then survives leaving the view or a seek. */
    return start_video(options->hidden, error) && open_window(viewer, error) && connect_afresh(viewer, error);
}

void viewer_choose_room(viewer *viewer, const char *room, bool any) {
    wire_hello *hello = &viewer->options.link.hello;
    snprintf(hello->room, sizeof hello->room, "%s", room);
    hello->any = any;
    viewer->leaving |= !connect_afresh(viewer, &(orr_error){0});
}

void viewer_close(viewer *viewer) {
    file_cache_close(viewer->files);
    link_close(viewer->link);
    painter_free_stamps(&viewer->painter);
    assets_free(&viewer->painter.assets, &viewer->mixer);
    mixer_close(&viewer->mixer);
    canvas_close(&viewer->canvas);
    if (viewer->crosshair) SDL_FreeCursor(viewer->crosshair);
    if (viewer->renderer) SDL_DestroyRenderer(viewer->renderer);
    if (viewer->window) SDL_DestroyWindow(viewer->window);
    SDL_Quit();
    orrc_picture_destroy(viewer->picture);
    *viewer = (struct viewer){0};
}

static bool is_spectating(const viewer *viewer) {
    orrc_status status = orrc_read_status(link_client(viewer->link));
    return status.welcomes > 0 && status.ship == 0;
}

static shown last_frame(const viewer *viewer) {
    orr_point pointer = add2(scale2(viewer->size, 0.5), scale2(viewer->controls.pointer, density(viewer)));
    return (shown){viewer->view, viewer->drawn, viewer->size, pointer};
}

static void answer(viewer *viewer, size_t index) {
    cards *cards = &viewer->overlays.cards;
    if (cards->answered || index >= viewer->view->choice_count) return;
    cards->marked = index;
    cards->answered = true;
    orrc_choose(link_client(viewer->link), (int64_t)index + 1);
}

/* A player has no replay to drive, so the buttons that would do that pick a card. */
static void act_on_question(viewer *viewer, action action) {
    cards *cards = &viewer->overlays.cards;
    size_t count = viewer->view ? viewer->view->choice_count : 0, *marked = &cards->marked;
    bool gamepad = viewer->controls.gamepad_in_use;
    if (count == 0 || (action != ACTION_CLICK && viewer->clock_s < cards->shown_s + CARDS_UNSEEN_S)) return;
    if (action >= ACTION_CHOOSE) answer(viewer, action - ACTION_CHOOSE);
    if (gamepad && action == ACTION_SEEK_ON) *marked = (*marked + 1) % count;
    if (gamepad && action == ACTION_SEEK_BACK) *marked = (*marked + count - 1) % count;
    if (gamepad && action == ACTION_FASTER) answer(viewer, *marked);
    for (size_t i = 0; action == ACTION_CLICK && i < count; i++) {
        if (!box_holds(hud_card(viewer->size, viewer->view, i), last_frame(viewer).pointer)) continue;
        if (viewer->clock_s < cards->armed_s) {
            cards->armed_s = viewer->clock_s + CARDS_ARMING_S;
            return;
        }
        controls_spend_click(&viewer->controls);
        answer(viewer, i);
    }
}

static void act_on_volume(mixer *mixer, action action) {
    int step = VOLUME_STEP * ((action == ACTION_LOUDER) - (action == ACTION_QUIETER));
    mixer->percent = SDL_clamp(mixer->percent + step, 0, 100);
    mixer->muted = action == ACTION_MUTE && !mixer->muted;
    mixer_remember(mixer);
}

static void open_chat(viewer *viewer, bool to_team) {
    if (!chat_open(&viewer->chat, viewer->view, to_team)) return;
    controls_let_go(&viewer->controls);
    orr_box box = hud_chat_box(viewer->size); /* An input method puts its candidates beside it. */
    double scale = 1 / density(viewer);
    SDL_SetTextInputRect(&(SDL_Rect){(int)(box.min_x * scale), (int)(box.min_y * scale),
                                     (int)((box.max_x - box.min_x) * scale), (int)((box.max_y - box.min_y) * scale)});
}

static void act(viewer *viewer, action action) {
    orr_error ignored; /* The banner still says why the last link closed. */
    if (action == ACTION_LEAVE) {
        viewer->leaving |= !viewer->overlays.help;
        viewer->overlays.help = false;
    } else if (action == ACTION_ENTER && link_read(viewer->link)->phase == LINK_CLOSED) {
        connect_afresh(viewer, &ignored);
    } else if (action == ACTION_ENTER || action == ACTION_TEAM_CHAT) {
        open_chat(viewer, action == ACTION_TEAM_CHAT);
    } else if (action == ACTION_HELP) {
        viewer->overlays.help = !viewer->overlays.help;
    } else if (action == ACTION_FIGURES) {
        viewer->overlays.figures = !viewer->overlays.figures;
    } else if (action == ACTION_PREDICT) {
        viewer->options.predict = !viewer->options.predict;
        orrc_set_predicting(link_client(viewer->link), viewer->options.predict);
    } else if (action == ACTION_MUTE || action == ACTION_QUIETER || action == ACTION_LOUDER) {
        act_on_volume(&viewer->mixer, action);
    } else if (action == ACTION_FULL_SCREEN) {
        bool full = SDL_GetWindowFlags(viewer->window) & SDL_WINDOW_FULLSCREEN;
        SDL_SetWindowFullscreen(viewer->window, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
    } else if (action != ACTION_NONE && is_spectating(viewer)) {
        shown shown = last_frame(viewer);
        spectator_act(&viewer->spectator, action, &shown);
    } else {
        act_on_question(viewer, action);
    }
}

static void hear_player(viewer *viewer) {
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        viewer->leaving |= event.type == SDL_QUIT;
        if (chat_hear(&viewer->chat, &event, link_client(viewer->link), viewer->view)) continue;
        act(viewer, controls_hear(&viewer->controls, &event, viewer->window));
    }
    viewer->overlays.scores = controls_want_scores(&viewer->controls);
    viewer->overlays.volume_percent = viewer->mixer.muted ? 0 : viewer->mixer.percent;
    viewer->overlays.gamepad = viewer->controls.gamepad_in_use;
}

static void steer(viewer *viewer, double now_s) {
    if (viewer->view && viewer->drawn)
        viewer->controls.ship = scale2((orr_point){viewer->view->own_dx, viewer->view->own_dy},
                                       viewer->drawn->camera.zoom / density(viewer));
    orrc_input input = controls_take_input(&viewer->controls);
    /* Without a ring there is no panel for it, and a stray press would build one out of everybody's orbs. */
    if (!viewer->view || !viewer->view->ring.present) input.buttons &= ~(uint32_t)ORRC_COMPRESS;
    orrc_steer(link_client(viewer->link), &input, now_s);
}

bool viewer_update(viewer *viewer, double now_s) {
    double elapsed_s = viewer->clock_s > 0 ? now_s - viewer->clock_s : 0;
    viewer->clock_s = now_s;
    viewer->frame_s = viewer->frame_s > 0 ? lerp(viewer->frame_s, elapsed_s, 0.05) : elapsed_s;

    link_set_time(viewer->link, now_s);
    hear_player(viewer);
    if (is_spectating(viewer)) {
        shown shown = last_frame(viewer);
        spectator_update(&viewer->spectator, &viewer->controls, &shown, now_s, fmin(elapsed_s, PAN_STEP_MAX_S));
    } else {
        steer(viewer, now_s);
    }
    link_update(viewer->link);
    file_cache_supply(&viewer->files, link_client(viewer->link));
    take_view(viewer, orrc_frame(link_client(viewer->link), now_s));
    file_cache_keep(viewer->files, viewer->view);
    link_flush(viewer->link);
    banner said = viewer_banner(viewer);
    if (hud_goal_has_room(viewer->view, &said)) viewer->overlays.goal_read_s += fmin(elapsed_s, PAN_STEP_MAX_S);
    return !viewer->leaving;
}

banner viewer_banner(const viewer *viewer) {
    return banner_choose(viewer->view, &viewer->feed, viewer->link, viewer->server_address);
}

static void paint(viewer *viewer, bool thrifty) {
    viewer->canvas.thrifty = thrifty;
    painter_prepare(&viewer->painter, &viewer->canvas, viewer->drawn);
    canvas_clear(&viewer->canvas, tint(RGB_SPACE, 1));
    painter_paint(&viewer->painter, &viewer->canvas, &viewer->drawn->world, (orr_point){0, 0});
    hud_draw(&(hud){
        .canvas = &viewer->canvas,
        .painter = &viewer->painter,
        .view = viewer->view,
        .picture = viewer->drawn,
        .link = viewer->link,
        .feed = &viewer->feed,
        .chat = &viewer->chat,
        .banner = viewer_banner(viewer),
        .overlays = viewer->overlays,
        .size = viewer->size,
        .unit = hud_unit(viewer->size),
        .clock_s = viewer->clock_s,
        .frames_per_s = viewer->frame_s > 0 ? 1 / viewer->frame_s : 0,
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
    int width = (int)viewer->size.x, height = (int)viewer->size.y;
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

/* In place, with each pixel the mean of four. */
static void halve(SDL_Surface *surface) {
    uint8_t *bytes = surface->pixels;
    size_t pitch = (size_t)surface->pitch;
    surface->w /= 2;
    surface->h /= 2;
    for (size_t y = 0; y < (size_t)surface->h; y++) {
        for (size_t x = 0; x < 3 * (size_t)surface->w; x++) {
            const uint8_t *four = bytes + 2 * y * pitch + 2 * x - x % 3;
            bytes[y * pitch + x] = (uint8_t)((four[0] + four[3] + four[pitch] + four[pitch + 3] + 2) / 4);
        }
    }
}

bool viewer_save_png(viewer *viewer, const char *path, orr_error *error) {
    SDL_Surface *surface = viewer_capture(viewer, error);
    if (!surface) return false;
    if (viewer->options.oversample) halve(surface);
    buffer png = {0};
    SDL_RWops sink = {.write = append_to_buffer, .hidden.unknown.data1 = &png};
    bool encoded = IMG_SavePNG_RW(surface, &sink, 0) == 0 || FAIL(error, "cannot make a PNG: %s", IMG_GetError());
    bool saved = encoded && file_replace(path, png.data, png.size, 0666, error);
    SDL_FreeSurface(surface);
    buffer_free(&png);
    return saved;
}
