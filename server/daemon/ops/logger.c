#include "server/daemon/ops/logger.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "proto/json/writer.h"
#include "server/daemon/ops/thread.h"

#define MESSAGE_BYTES_MAX 4096
#define QUEUE_BYTES_MAX (256 * 1024)

const char *const logger_level_names[] = {"debug", "info", "warn", "error", NULL};
const char *const logger_format_names[] = {"text", "json", NULL};

static _Atomic logger_level lowest_level = LOGGER_INFO;
static _Atomic logger_format line_format = LOGGER_TEXT;
static _Atomic uint64_t dropped_lines;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t writer;
    bool running, stopping;
    buffer lines;
} queue = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

static void format_time(char text[32]) {
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    size_t length = strftime(text, 32, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    snprintf(text + length, 32 - length, ".%03ldZ", now.tv_nsec / 1000000);
}

static void format_line(buffer *line, logger_level level, const char *room, const char *message) {
    char time[32];
    format_time(time);
    if (line_format == LOGGER_JSON) {
        json_writer json = {.out = line};
        json_begin_object(&json, NULL);
        json_text(&json, "time", time);
        json_text(&json, "level", logger_level_names[level]);
        if (room) json_text(&json, "room", room);
        json_text(&json, "message", message);
        json_end_object(&json);
        json_end_line(&json);
        return;
    }
    buffer_format(line, "%s %-5s ", time, logger_level_names[level]);
    if (room) {
        buffer_append_text(line, "[");
        text_append_printable(line, room);
        buffer_append_text(line, "] ");
    }
    text_append_printable(line, message);
    buffer_append_text(line, "\n");
}

/* Another program may have left a shared terminal or pipe non-blocking. */
static void write_stderr(const buffer *lines) {
    for (size_t done = 0; done < lines->size;) {
        ssize_t written = write(STDERR_FILENO, lines->data + done, lines->size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return;
    }
}

/* Swaps the queued lines into `lines`. False when it is time to stop. */
static bool take_lines(buffer *lines) {
    pthread_mutex_lock(&queue.lock);
    while (queue.lines.size == 0 && !queue.stopping) pthread_cond_wait(&queue.changed, &queue.lock);
    buffer taken = queue.lines;
    queue.lines = (buffer){.data = lines->data, .capacity = lines->capacity};
    *lines = taken;
    queue.running = lines->size > 0;
    if (!queue.running) buffer_free(&queue.lines);
    pthread_mutex_unlock(&queue.lock);
    return lines->size > 0;
}

static void *write_queued_lines(void *unused) {
    buffer lines = {0};
    uint64_t reported = dropped_lines;
    while (take_lines(&lines)) {
        write_stderr(&lines);
        uint64_t dropped = dropped_lines;
        if (dropped > reported)
            logger_warn(NULL, "%" PRIu64 " messages were dropped because stderr was not being read",
                        dropped - reported);
        reported = dropped;
    }
    buffer_free(&lines);
    return unused;
}

void logger_start(logger_level level, logger_format format) {
    lowest_level = level;
    line_format = format;
    pthread_mutex_lock(&queue.lock);
    queue.stopping = false;
    if (!queue.running) queue.writer = thread_start("orrery-stderr", write_queued_lines, NULL);
    queue.running = true;
    pthread_mutex_unlock(&queue.lock);
}

void logger_stop(void) {
    pthread_mutex_lock(&queue.lock);
    bool running = queue.running;
    queue.stopping = true;
    pthread_cond_signal(&queue.changed);
    pthread_mutex_unlock(&queue.lock);

    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += 1;
    if (running) pthread_timedjoin_np(queue.writer, NULL, &deadline);
}

uint64_t logger_dropped_lines(void) {
    return dropped_lines;
}

/* False if there is no thread to take it. */
static bool enqueue(const buffer *line) {
    pthread_mutex_lock(&queue.lock);
    bool running = queue.running;
    if (running && queue.lines.size + line->size > QUEUE_BYTES_MAX)
        dropped_lines++;
    else if (running)
        buffer_append(&queue.lines, line->data, line->size);
    pthread_cond_signal(&queue.changed);
    pthread_mutex_unlock(&queue.lock);
    return running;
}

void logger_write(logger_level level, const char *room, const char *format, ...) {
    if (level < lowest_level) return;
    char message[MESSAGE_BYTES_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    buffer line = {0};
    format_line(&line, level, room, message);
    if (!enqueue(&line)) write_stderr(&line);
    buffer_free(&line);
}
