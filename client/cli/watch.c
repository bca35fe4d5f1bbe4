#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "client/cli/commands.h"
#include "client/cli/view_json.h"
#include "client/link/options.h"
#include "host/clock.h"
#include "host/file.h"

#define STREAM_FILE_MAX ((size_t)1 << 30)

typedef struct watcher {
    const arguments *arguments;
    mirror *mirror;
    int64_t snapshots_left;
    bool overview_changed;
    buffer line, capture;
} watcher;

static exit_code print_snapshot(watcher *watcher) {
    watcher->line.size = 0;
    view_json_write(watcher->mirror, watcher->overview_changed, &watcher->line);
    watcher->overview_changed = false;
    watcher->snapshots_left--;
    if (file_write_all(STDOUT_FILENO, watcher->line.data, watcher->line.size)) return EXIT_OK;
    return cli_fail(watcher->arguments, EXIT_OTHER, "cannot write the output: %s", strerror(errno));
}

static void print_notice(watcher *watcher, const char *label, const char *text) {
    watcher->line.size = 0;
    text_append_printable(&watcher->line, text);
    fprintf(stderr, "%s: %s: %s\n", watcher->arguments->path, label, buffer_text(&watcher->line));
}

static exit_code show(watcher *watcher, wire_type type) {
    const mirror_state *state = mirror_read(watcher->mirror);
    if (type == WIRE_OVERVIEW) watcher->overview_changed = true;
    if (type == WIRE_MESSAGE) print_notice(watcher, "message", state->message);
    if (type == WIRE_ERROR && !state->error.fatal) print_notice(watcher, "refused", state->error.message);
    return type == WIRE_SNAPSHOT ? print_snapshot(watcher) : EXIT_OK;
}

static exit_code play_bytes(watcher *watcher, const char *path, const buffer *bytes) {
    frame_reader reader = {.body_max = FRAME_TO_CLIENT_MAX};
    byte_span unread = {bytes->data, bytes->size}, body;
    exit_code code = EXIT_OK;
    if (bytes->size == 0) code = cli_fail(watcher->arguments, EXIT_BAD_INPUT, "%s: the file is empty", path);
    while (code == EXIT_OK && unread.size > 0 && watcher->snapshots_left > 0) {
        size_t offset = bytes->size - unread.size;
        wire_type type;
        orr_error error = {"the file ends inside a frame"};
        if (frame_read(&reader, &unread, &body, &error) == FRAME_READY &&
            mirror_receive(watcher->mirror, body, &type, &error)) {
            code = show(watcher, type);
        } else {
            code = cli_fail(watcher->arguments, EXIT_BAD_INPUT, "%s: byte %zu: %s", path, offset, error.message);
        }
    }
    frame_reader_free(&reader);
    return code;
}

static exit_code watch_file(watcher *watcher, const char *path) {
    buffer bytes = {0};
    orr_error error;
    watcher->mirror = mirror_create();
    exit_code code = file_read(path, STREAM_FILE_MAX, &bytes, &error)
                         ? play_bytes(watcher, path, &bytes)
                         : cli_fail(watcher->arguments, EXIT_BAD_INPUT, "%s", error.message);
    mirror_destroy(watcher->mirror);
    buffer_free(&bytes);
    return code;
}

static exit_code follow_link(watcher *watcher, client_link *link, double patience_s) {
    const link_status *status = link_read(link);
    wire_error dropped_by = {0};
    double dropped_s = 0;
    for (;;) {
        wire_type type;
        if (link_next(link, &type)) {
            exit_code code = show(watcher, type);
            if (code != EXIT_OK || watcher->snapshots_left == 0) return code;
            if (type == WIRE_WELCOME) dropped_s = 0;
            continue;
        }
        if (status->phase == LINK_CLOSED || (status->phase == LINK_CONNECTING && status->problem.code[0])) {
            return link_report(watcher->arguments, &status->problem);
        }
        if (status->phase == LINK_RECONNECTING && dropped_s == 0) {
            dropped_s = clock_now_s();
            dropped_by = status->problem;
            if (patience_s > 0) print_notice(watcher, "reconnecting", dropped_by.message);
        }
        if (dropped_s > 0 && clock_now_s() - dropped_s >= patience_s)
            return link_report(watcher->arguments, &dropped_by);
        link_wait(link, 1);
    }
}

static bool read_camera(const arguments *arguments, wire_camera *camera) {
    camera->fixed = flag_given(arguments, "x");
    if (camera->fixed != flag_given(arguments, "y") ||
        camera->fixed + flag_given(arguments, "follow") + flag_given(arguments, "play") > 1) {
        cli_fail(arguments, EXIT_BAD_INPUT, "give one of --play, --follow, or --x with --y");
        return false;
    }
    return flag_integer(arguments, "follow", 1, ORR_INT_MAX, &camera->follow) &&
           flag_real(arguments, "x", -1e9, 1e9, &camera->x) && flag_real(arguments, "y", -1e9, 1e9, &camera->y);
}

static exit_code watch_server(watcher *watcher) {
    const arguments *arguments = watcher->arguments;
    link_options options = {
        .hello = {.spectate = !flag_given(arguments, "play"),
                  .particles = flag_given(arguments, "particles"),
                  .ids = true},
        .capture = flag_given(arguments, "save") ? &watcher->capture : NULL,
        .reconnect = true,
    };
    double patience_s = 10;
    if (!link_options_read(arguments, &options) || !read_camera(arguments, &options.hello.camera) ||
        !link_flag_copy(arguments, "room", 0, options.hello.room, sizeof options.hello.room) ||
        !link_flag_copy(arguments, "name", 0, options.hello.name, sizeof options.hello.name) ||
        !flag_real(arguments, "reconnect", 0, 1e9, &patience_s)) {
        return EXIT_BAD_INPUT;
    }
    orr_error error;
    client_link *link = link_open(&options, &error);
    if (!link) return cli_fail(arguments, EXIT_BAD_INPUT, "%s", error.message);
    watcher->mirror = link_client(link)->mirror;
    exit_code code = follow_link(watcher, link, patience_s);
    link_close(link);
    const buffer *frames = &watcher->capture;
    if (frames->size > 0 && !file_replace(flag_text(arguments, "save"), frames->data, frames->size, 0600, &error))
        return cli_fail(arguments, EXIT_OTHER, "%s", error.message);
    return code;
}

static exit_code run(const arguments *arguments) {
    watcher watcher = {.arguments = arguments, .snapshots_left = INT64_MAX};
    const char *path = flag_text(arguments, "file");
    if (!flag_integer(arguments, "ticks", 1, ORR_INT_MAX, &watcher.snapshots_left)) return EXIT_BAD_INPUT;
    if (flag_given(arguments, "save") && !flag_given(arguments, "ticks")) {
        return cli_fail(arguments, EXIT_BAD_INPUT, "--save needs --ticks");
    }
    if (path && arguments->operand_count + arguments->given_count > 1U + flag_given(arguments, "ticks")) {
        return cli_fail(arguments, EXIT_BAD_INPUT, "--file takes no address, and no other flag but --ticks");
    }
    exit_code code = path ? watch_file(&watcher, path) : watch_server(&watcher);
    buffer_free(&watcher.line);
    buffer_free(&watcher.capture);
    return code;
}

static const flag flags[] = {
    {"ticks", "N", "Stop after N snapshots."},
    {"room", "NAME", "The room to watch (default: the server's first)."},
    {"follow", "SHIP", "Follow this ship (default: the one with the lowest id)."},
    {"x", "X", "With --y, look at this point."},
    {"y", "Y", "With --x, look at this point."},
    {"play", NULL, "Join with a ship, which stays idle, instead of spectating."},
    {"name", "NAME", "The name to join under."},
    {"particles", NULL, "Ask for particle bursts."},
    {"reconnect", "SECONDS", "How long to keep trying after the connection drops (default: 10)."},
    {"save", "FILE", "With --ticks, also save the frames received.", .writes = &output_frames},
    {"file", "FILE", "Decode saved frames instead of connecting."},
    {0},
};

const cli_command watch_command = {
    .name = "watch",
    .summary = "Print the decoded view as one JSON line per snapshot.",
    .operands = "[HOST:PORT]",
    .operands_max = 1,
    .flags = flags,
    .shared_flags = link_flags,
    .run = run,
};
