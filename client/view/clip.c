#include "client/view/clip.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "host/file.h"

#define FRAMES_PER_S_MAX 30
#define PIPE_BYTES (1024 * 1024)

/* Players want yuv420p, which wants even sides. The encoders' own defaults are slower than real time. */
#define EVEN_YUV "-vf", "crop=trunc(iw/2)*2:trunc(ih/2)*2", "-pix_fmt", "yuv420p", "-sws_flags", "fast_bilinear"
static const struct format {
    const char *ending, *options[16];
    bool silent;
} formats[] = {
    {".webm", {EVEN_YUV, "-c:v", "libvpx", "-deadline", "realtime", "-cpu-used", "16", "-b:v", "4M"}},
    {".gif", {NULL}, true},
    {"", {EVEN_YUV, "-preset", "ultrafast"}},
};

typedef struct encoder {
    const struct format *format;
    pid_t pid;
    int input;
    int width, height;
    buffer samples; /* From the first frame; empty while the game has had no sound. */
} encoder;

/* Both lists end with NULL. */
static int spawn_ffmpeg(pid_t *pid, int input, const char *const *inputs, const char *const *options,
                        const char *path) {
    char *output = mem_format("file:%s", path); /* So that no name is taken for an option or a URL. */
    const char *words[40] = {"ffmpeg", "-v", "error", "-y"};
    size_t count = 4;
    while (*inputs) words[count++] = *inputs++;
    while (*options) words[count++] = *options++;
    words[count] = output;

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    int failure = posix_spawnp(pid, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(output);
    return failure;
}

static bool encoder_start(encoder *self, const char *const *inputs, const char *const *options, const char *path,
                          orr_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return FAIL(error, "cannot run ffmpeg: %s", strerror(errno));
    fcntl(ends[1], F_SETPIPE_SZ, PIPE_BYTES);
    signal(SIGPIPE, SIG_IGN);
    int failure = spawn_ffmpeg(&self->pid, ends[0], inputs, options, path);
    close(ends[0]);
    self->input = ends[1];
    if (!failure) return true;
    close(ends[1]);
    return FAIL(error, "cannot run ffmpeg, which --clip needs: %s", strerror(failure));
}

static bool encoder_finish(encoder *self) {
    close(self->input);
    int status = 1;
    while (waitpid(self->pid, &status, 0) < 0 && errno == EINTR) continue;
    return status == 0;
}

/* Mixes up to that time from the clip's start. */
static void record_sound(encoder *self, mixer *mixer, double until_s) {
    if (!mixer->open || self->format->silent || mixer->percent == 0) return;
    size_t frames = (size_t)(until_s * MIXER_RATE) - self->samples.size / MIXER_FRAME_BYTES;
    mixer_render(mixer, (void *)buffer_reserve(&self->samples, frames * MIXER_FRAME_BYTES), frames);
    self->samples.size += frames * MIXER_FRAME_BYTES;
}

/* An encoder that stops reading ends this early, and says why itself. */
static bool send_frames(cue *cue, encoder *encoder, int64_t stride, int64_t last_tick, orr_error *error) {
    viewer *viewer = cue->viewer;
    size_t pixel_count = (size_t)encoder->width * (size_t)encoder->height;
    uint32_t *pixels = mem_alloc(pixel_count, sizeof *pixels);
    int64_t first_tick = viewer->view->newest_tick;
    mixer_stop_voices(&viewer->mixer); /* The moment before the clip has been played too. */
    bool going = true;
    for (bool more = true; more && going;) {
        int64_t next = viewer->view->newest_tick + stride;
        more = next <= last_tick;
        if (more) cue_step(cue, stride);
        viewer_draw(viewer);
        record_sound(encoder, &viewer->mixer, (double)(next - first_tick) / viewer->view->tick_rate);
        going = SDL_RenderReadPixels(viewer->renderer, NULL, SDL_PIXELFORMAT_RGB888, pixels, encoder->width * 4) == 0 ||
                FAIL(error, "cannot capture the picture: %s", SDL_GetError());
        more &= going && file_write_all(encoder->input, pixels, pixel_count * sizeof *pixels);
        if (more) going = cue_await(cue, next, error);
    }
    free(pixels);
    return going;
}

/* Hidden, beside the clip, and with the ending that tells ffmpeg the format. */
static char *draft_path(const char *path) {
    const char *name = path_file_name(path);
    return mem_format("%.*s.%d.%s", (int)(name - path), path, (int)getpid(), name);
}

/* In a second run that copies the video, because one ffmpeg that reads two pipes may wait on the wrong one. */
static bool add_sound_track(encoder *self, const char *draft, orr_error *error) {
    char *video = mem_format("file:%s", draft), *both = draft_path(draft), rate[16];
    snprintf(rate, sizeof rate, "%d", MIXER_RATE);
    const char *inputs[] = {"-i", video, "-f", "s16le", "-ar", rate, "-ac", "2", "-i", "-", NULL};
    bool added = encoder_start(self, inputs, (const char *[]){"-c:v", "copy", NULL}, both, error);
    if (added) {
        file_write_all(self->input, self->samples.data, self->samples.size);
        added = (encoder_finish(self) && rename(both, draft) == 0) ||
                FAIL(error, "ffmpeg could not add the sound; --volume 0 leaves it out");
    }
    unlink(both);
    free(both);
    free(video);
    return added;
}

static bool encode(cue *cue, int64_t last_tick, const char *draft, orr_error *error) {
    encoder encoder = {formats, .width = (int)cue->viewer->size.x, .height = (int)cue->viewer->size.y};
    while (!path_ends_with(draft, encoder.format->ending)) encoder.format++;
    /* A frame for every so many ticks, so that motion is even at any tick rate. */
    double tick_rate = cue_timeline(cue).tick_rate, stride = ceil(tick_rate / FRAMES_PER_S_MAX);
    char rate[64], size[32];
    snprintf(rate, sizeof rate, "%.0f/%.0f", tick_rate, stride);
    snprintf(size, sizeof size, "%dx%d", encoder.width, encoder.height);
    const char *inputs[] = {"-f", "rawvideo", "-pix_fmt", "bgr0", "-s", size, "-r", rate, "-i", "-", NULL};
    if (!encoder_start(&encoder, inputs, encoder.format->options, draft, error)) return false;
    bool sent = send_frames(cue, &encoder, (int64_t)stride, last_tick, error), encoded = encoder_finish(&encoder);
    if (sent && !encoded) error_set(error, "ffmpeg failed; its name must end like that of a video, such as .mp4");
    bool whole = sent && encoded && (encoder.samples.size == 0 || add_sound_track(&encoder, draft, error));
    buffer_free(&encoder.samples);
    return whole;
}

exit_code clip_record(cue *cue, int64_t last_tick, const char *path, orr_error *error) {
    char *draft = draft_path(path);
    int probe = open(draft, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (probe >= 0) close(probe);
    exit_code code = EXIT_BAD_INPUT;
    if (probe >= 0 && !encode(cue, last_tick, draft, error)) {
        code = EXIT_OTHER;
    } else if (probe >= 0 && cue->ship) {
        error_set(error, "there is no ship '%s' to follow in those ticks", cue->ship);
    } else if (probe < 0 || rename(draft, path) != 0) {
        error_set(error, "cannot write: %s", strerror(errno));
    } else {
        code = EXIT_OK;
    }
    if (code != EXIT_OK) {
        unlink(draft);
        error_prefix(error, "%s", path);
    }
    free(draft);
    return code;
}
