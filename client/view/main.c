#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "client/link/options.h"
#include "client/link/room_query.h"
#include "client/view/clip.h"
#include "client/view/replay_server.h"
#include "client/view/room_picker.h"
#include "host/clock.h"
#include "host/file.h"

#define SCREENSHOT_AFTER_S 1.0
#define SCREENSHOT_PATIENCE_S 5.0
#define SCREENSHOT_FILES_PATIENCE_S 60.0
#define OVERSAMPLED_SIZE_MAX 2048
/* For a window that nothing else holds back: one that is minimised, or has no vertical sync. */
#define FRAME_MIN_S (1.0 / 360)

static bool read_size(const arguments *arguments, viewer_options *options) {
    const char *text = flag_text(arguments, "size");
    if (!text) return true;
    char *rest = NULL;
    long width = strtol(text, &rest, 10), height = *rest == 'x' ? strtol(rest + 1, &rest, 10) : 0;
    if (*rest || width < VIEWER_SIZE_MIN || width > VIEWER_SIZE_MAX || height < VIEWER_SIZE_MIN ||
        height > VIEWER_SIZE_MAX) {
        cli_fail(arguments, EXIT_BAD_INPUT, "--size is '%s'; write it like 1280x720, each from %d to %d", text,
                 VIEWER_SIZE_MIN, VIEWER_SIZE_MAX);
        return false;
    }
    options->width = (int)width;
    options->height = (int)height;
    options->oversample &= width <= OVERSAMPLED_SIZE_MAX && height <= OVERSAMPLED_SIZE_MAX;
    return true;
}

/* The operand, if it is a log and not a server's address. */
static const char *log_given(const arguments *arguments) {
    const char *word = arguments->operand_count ? arguments->operands[0] : "";
    struct stat status;
    bool is_path = stat(word, &status) == 0 && (S_ISREG(status.st_mode) || strchr(word, '/'));
    return is_path || path_ends_with(word, ".orrlog") ? word : NULL;
}

static bool wants_replay(const arguments *arguments) {
    return log_given(arguments) || flag_given(arguments, "at") || flag_given(arguments, "clip");
}

/* NULL if the flags go together. */
static const char *find_clash(const arguments *arguments) {
    const char *clip = flag_text(arguments, "clip");
    const char *screenshot = flag_text(arguments, "screenshot");
    if (clip && screenshot) return "give either --clip or --screenshot";
    if (!clip && flag_given(arguments, "to")) return "--to ends a --clip; to choose a moment, use --at";
    if (clip && flag_given(arguments, "rate")) return "a clip chooses its own --rate";
    return NULL;
}

static bool read_options(const arguments *arguments, viewer_options *options) {
    bool hidden = flag_given(arguments, "screenshot") || flag_given(arguments, "clip");
    *options = (viewer_options){
        .link.hello.spectate =
            flag_given(arguments, "spectate") || flag_given(arguments, "follow") || wants_replay(arguments),
        .width = 1280,
        .height = 720,
        .oversample = flag_given(arguments, "screenshot"),
        .hidden = hidden,
        .full_screen = flag_given(arguments, "fullscreen") && !hidden,
        .figures = flag_given(arguments, "hitboxes"),
        .predict = !flag_given(arguments, "no-predict"),
        .recorded = flag_given(arguments, "clip"),
        .volume = -1,
        .font_path = flag_text(arguments, "font"),
    };
    wire_hello *hello = &options->link.hello;
    struct arguments for_link = *arguments;
    if (log_given(arguments)) for_link.operand_count = 0;
    bool follows_id = cue_ship_id(flag_text(arguments, "follow")) != 0;
    return link_options_read(&for_link, &options->link) && read_size(arguments, options) &&
           link_flag_copy(arguments, "name", 0, hello->name, sizeof hello->name) &&
           link_flag_copy(arguments, "room", 0, hello->room, sizeof hello->room) &&
           flag_integer(arguments, "volume", 0, 100, &options->volume) &&
           (!follows_id || flag_integer(arguments, "follow", 1, ORR_INT_MAX, &options->follow));
}

static bool show_frame(cue *cue) {
    viewer *viewer = cue->viewer;
    double began_s = clock_now_s();
    if (!viewer_update(viewer, began_s)) return false;
    cue_look_for_ship(cue);
    if (!viewer->options.hidden) viewer_draw(viewer);
    double spare_s = FRAME_MIN_S - (clock_now_s() - began_s);
    if (spare_s > 0) SDL_Delay((Uint32)ceil(1000 * spare_s));
    return true;
}

static exit_code play(const arguments *arguments, cue *cue) {
    while (show_frame(cue)) continue;
    const link_status *link = link_read(cue->viewer->link);
    if (link->phase == LINK_CLOSED) return link_report(arguments, &link->problem);
    link_leave(cue->viewer->link);
    return EXIT_OK;
}

/* False if the player quit. A server that cannot be asked is joined as usual, which says what is wrong. */
static bool pick_room(viewer *viewer) {
    enum { FRAME_MS = 30 };
    const link_options *link = &viewer->options.link;
    room_picker picker = {viewer};
    if (link->hello.room[0] || link->hello.ticket[0] || link->hello.any ||
        !room_query(link, &picker.rooms, &(wire_error){0}))
        return true;
    while (picker.rooms.count > 1 && room_picker_update(&picker)) {
        room_picker_draw(&picker);
        SDL_RenderPresent(viewer->renderer);
        SDL_WaitEventTimeout(NULL, FRAME_MS);
    }
    free(picker.rooms.items);
    return !viewer->leaving;
}

static exit_code save_picture(const arguments *arguments, viewer *viewer) {
    orr_error error;
    if (viewer_save_png(viewer, flag_text(arguments, "screenshot"), &error)) return EXIT_OK;
    return cli_fail(arguments, EXIT_BAD_INPUT, "%s", error.message);
}

/* Without a server the picture is still saved, and says why there is nothing in it. */
static exit_code take_screenshot(const arguments *arguments, cue *cue) {
    viewer *viewer = cue->viewer;
    const link_status *link = link_read(viewer->link);
    double until_s = clock_now_s() + SCREENSHOT_PATIENCE_S;
    bool seen = false;
    while (clock_now_s() < until_s && link->phase != LINK_CLOSED && show_frame(cue)) {
        if (!seen && viewer->view) until_s = clock_now_s() + SCREENSHOT_AFTER_S;
        seen |= viewer->view != NULL;
    }
    until_s += SCREENSHOT_FILES_PATIENCE_S;
    while (viewer->view && viewer->view->files_pending > 0 && link->phase == LINK_JOINED && clock_now_s() < until_s)
        if (!show_frame(cue)) break;
    exit_code saved = save_picture(arguments, viewer);
    wire_error problem = link->problem;
    link_leave(viewer->link);
    if (saved != EXIT_OK) return saved;
    if (*problem.code) return link_report(arguments, &problem);
    return seen ? EXIT_OK : cli_fail(arguments, EXIT_OTHER, "%s sent nothing to draw", viewer->server_address);
}

static exit_code report_cue(const arguments *arguments, const cue *cue, const orr_error *error) {
    const link_status *link = link_read(cue->viewer->link);
    if (cue->viewer->leaving && !cue->viewer->options.hidden) return EXIT_OK;
    return *link->problem.code ? link_report(arguments, &link->problem)
                               : cli_fail(arguments, EXIT_OTHER, "%s", error->message);
}

static exit_code show_replay(const arguments *arguments, cue *cue) {
    viewer *viewer = cue->viewer;
    orr_error error;
    if (!cue_connect(cue, &error)) return report_cue(arguments, cue, &error);
    if (!viewer->view->playback.replay)
        return cli_fail(arguments, EXIT_BAD_INPUT,
                        "--at and --clip need a log or a served replay, and %s is a live match",
                        viewer->server_address);
    int64_t from, to;
    if (!flag_stretch(arguments, "at", cue_timeline(cue), &from, &to)) return EXIT_BAD_INPUT;
    bool is_picture = flag_given(arguments, "screenshot"), arrived = cue_go_to(cue, from, &error);
    /* Whoever joins at a tick is not in its world yet. */
    if (arrived && cue->ship && from < to && (is_picture || from == cue_timeline(cue).first_tick))
        arrived = cue_go_to(cue, ++from, &error);
    if (!arrived) return report_cue(arguments, cue, &error);

    if (flag_given(arguments, "clip")) {
        viewer->overlays.filming = true;
        exit_code code = clip_record(cue, to, flag_text(arguments, "clip"), &error);
        return code == EXIT_OK ? code : cli_fail(arguments, code, "%s", error.message);
    }
    if (cue->ship)
        cli_fail(arguments, EXIT_BAD_INPUT, "there is no ship '%s' at tick %" PRId64 "%s", cue->ship, from,
                 is_picture ? "" : "; it will be followed if it joins");
    if (is_picture) return cue->ship ? EXIT_BAD_INPUT : save_picture(arguments, viewer);
    orrc_set_paused(link_client(viewer->link), from == to);
    return play(arguments, cue);
}

static exit_code show(const arguments *arguments, const viewer_options *options) {
    viewer viewer;
    cue cue = {&viewer, flag_text(arguments, "follow")};
    orr_error error;
    exit_code code = EXIT_OK;
    if (!viewer_open(&viewer, options, &error)) {
        bool font_at_fault = options->font_path && viewer.renderer && !viewer.canvas.fonts;
        code = cli_fail(arguments, font_at_fault ? EXIT_BAD_INPUT : EXIT_OTHER, "%s", error.message);
    } else if (wants_replay(arguments)) {
        code = show_replay(arguments, &cue);
    } else if (options->hidden) {
        code = take_screenshot(arguments, &cue);
    } else if (pick_room(&viewer)) {
        code = play(arguments, &cue);
    }
    viewer_close(&viewer);
    return code;
}

static exit_code run(const arguments *arguments) {
    const char *clash = find_clash(arguments), *log = log_given(arguments);
    if (clash) return cli_fail(arguments, EXIT_BAD_INPUT, "%s", clash);
    viewer_options options;
    if (!read_options(arguments, &options)) return EXIT_BAD_INPUT;
    pid_t server = 0;
    exit_code code = log ? replay_server_start(arguments, log, &options.link, &server) : EXIT_OK;
    if (code == EXIT_OK) code = show(arguments, &options);
    replay_server_stop(server);
    return code;
}

static const flag flags[] = {
    {"name", "NAME", "The name to fly under."},
    {"room", "NAME", "The room to join (default: choose from the server's list)."},
    {"spectate", NULL, "Watch without a ship."},
    {"follow", "SHIP", "Spectate, following the ship with this id or name."},
    {"at", "TICK", "Open a log at this tick, or at a time such as 2:50."},
    {"clip", "FILE", "Make a video of a log with ffmpeg, without a window, and exit.", .writes = &output_video},
    {"to", "TICK", "End the clip at this tick or time (default: the log's end)."},
    {"screenshot", "FILE.png", "Save a picture without a window, and exit.", .writes = &output_png},
    {"size", "WxH", "The window's size (default: 1280x720)."},
    {"fullscreen", NULL, "Fill the screen."},
    {"volume", "PERCENT", "The loudness (default: as last set in the window, and 100 for a clip)."},
    {"hitboxes", NULL, "Start with hitboxes and network figures shown."},
    {"no-predict", NULL, "Start with prediction off; F4 switches it."},
    {"font", "FILE", "A TrueType font to use instead of the system's."},
    {0},
};

static const cli_command program = {
    .name = "orrery-view",
    .summary = "Play, spectate or watch a log in a window. Press H there for the controls.",
    .operands = "[HOST:PORT | LOG]",
    .operands_max = 1,
    .flags = flags,
    .shared_flags = link_flags,
    .run = run,
};

int main(int argc, char **argv) {
    return cli_main(&program, argc, argv);
}
