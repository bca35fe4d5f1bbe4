#include <stdlib.h>

#include "client/link/options.h"
#include "client/view/viewer.h"
#include "host/clock.h"

#define SCREENSHOT_AFTER_S 1.0
#define SCREENSHOT_PATIENCE_S 5.0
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
    return true;
}

static bool read_options(const arguments *arguments, viewer_options *options) {
    *options = (viewer_options){
        .link.hello.spectate = flag_given(arguments, "spectate") || flag_given(arguments, "follow"),
        .width = 1280,
        .height = 720,
        .hidden = flag_given(arguments, "screenshot"),
        .full_screen = flag_given(arguments, "fullscreen") && !flag_given(arguments, "screenshot"),
        .figures = flag_given(arguments, "hitboxes"),
        .font_path = flag_text(arguments, "font"),
    };
    wire_hello *hello = &options->link.hello;
    return link_options_read(arguments, &options->link) && read_size(arguments, options) &&
           link_flag_copy(arguments, "name", 0, hello->name, sizeof hello->name) &&
           link_flag_copy(arguments, "room", 0, hello->room, sizeof hello->room) &&
           flag_integer(arguments, "follow", 1, ORR_INT_MAX, &options->follow);
}

static bool show_frame(viewer *viewer) {
    double began_s = clock_now_s();
    if (!viewer_update(viewer, began_s)) return false;
    viewer_draw(viewer);
    double spare_s = FRAME_MIN_S - (clock_now_s() - began_s);
    if (spare_s > 0) SDL_Delay((Uint32)ceil(1000 * spare_s));
    return true;
}

static exit_code play(const arguments *arguments, viewer *viewer) {
    while (show_frame(viewer)) continue;
    const link_status *link = link_read(viewer->link);
    return link->phase == LINK_CLOSED ? link_report(arguments, &link->problem) : EXIT_OK;
}

/* Without a server the picture is still saved, and says why there is nothing in it. */
static exit_code take_screenshot(const arguments *arguments, viewer *viewer) {
    const link_status *link = link_read(viewer->link);
    double until_s = clock_now_s() + SCREENSHOT_PATIENCE_S;
    bool seen = false;
    while (clock_now_s() < until_s && link->phase != LINK_CLOSED && show_frame(viewer)) {
        if (!seen && viewer->stage->state->has_snapshot) until_s = clock_now_s() + SCREENSHOT_AFTER_S;
        seen |= viewer->stage->state->has_snapshot;
    }
    orr_error error;
    if (!viewer_save_png(viewer, flag_text(arguments, "screenshot"), &error)) {
        return cli_fail(arguments, EXIT_BAD_INPUT, "%s", error.message);
    }
    if (*link->problem.code) return link_report(arguments, &link->problem);
    return seen ? EXIT_OK : cli_fail(arguments, EXIT_OTHER, "%s sent nothing to draw", viewer->server_address);
}

static exit_code run(const arguments *arguments) {
    viewer_options options;
    if (!read_options(arguments, &options)) return EXIT_BAD_INPUT;
    viewer viewer;
    orr_error error;
    exit_code code = EXIT_OK;
    if (!viewer_open(&viewer, &options, &error)) {
        bool font_at_fault = options.font_path && viewer.renderer;
        code = cli_fail(arguments, font_at_fault ? EXIT_BAD_INPUT : EXIT_OTHER, "%s", error.message);
    } else {
        code = options.hidden ? take_screenshot(arguments, &viewer) : play(arguments, &viewer);
    }
    viewer_close(&viewer);
    return code;
}

static const flag flags[] = {
    {"name", "NAME", "The name to fly under."},
    {"room", "NAME", "The room to join (default: the server's first)."},
    {"spectate", NULL, "Watch without a ship."},
    {"follow", "SHIP", "Spectate, following the ship with this id."},
    {"screenshot", "FILE.png", "Draw for a second without a window, save the picture and exit."},
    {"size", "WxH", "The window's size (default: 1280x720)."},
    {"fullscreen", NULL, "Fill the screen."},
    {"hitboxes", NULL, "Start with hitboxes and network figures shown."},
    {"font", "FILE", "A TrueType font to use instead of the system's."},
    {0},
};

static const cli_command program = {
    .name = "orrery-view",
    .summary = "Play, spectate or watch a served replay in a window. Press H there for the controls.",
    .operands = "[HOST:PORT]",
    .operands_max = 1,
    .flags = flags,
    .shared_flags = link_flags,
    .run = run,
};

int main(int argc, char **argv) {
    return cli_main(&program, argc, argv);
}
