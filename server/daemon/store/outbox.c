#include "server/daemon/store/outbox.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/store/leases.h"
#include "server/daemon/store/results.h"

static const char *const kind_names[EFFECT_KINDS] = {[EFFECT_RESULT] = "result", [EFFECT_SAVES] = "saves"};

/* Makes these objects, a line each, outlast a power cut, and appends to `news` those that the sink did not have. */
static bool deliver_to_sink(outbox *self, effect_kind kind, const char *folder, const char *lines, buffer *news,
                            orr_error *error) {
    if (kind == EFFECT_RESULT) return results_append(folder, lines, self->delivered < self->recovered, news, error);
    return leases_write(self->leases, lines, news, error) || FAIL_AT(error, "cannot save players' data");
}

void outbox_describe(const effect *made, const match_logs *logs, buffer *lines) {
    buffer_format(lines, "%s ", kind_names[made->kind]);
    if (made->kind == EFFECT_RESULT)
        results_complete(logs, made->object, made->first_tick, made->last_tick, lines);
    else
        buffer_append_text(lines, made->object);
    buffer_append_text(lines, "\n");
}

void outbox_add(outbox *self, const char *lines) {
    pthread_mutex_lock(&self->lock);
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1) {
        buffer_append(&self->waiting, lines, (size_t)(end + 1 - lines));
        self->added++;
    }
    pthread_mutex_unlock(&self->lock);
}

void outbox_recover(outbox *self, const char *memo) {
    if (memo) outbox_add(self, memo);
    self->recovered = self->added;
}

char *outbox_memo(outbox *self, const char *more_lines) {
    pthread_mutex_lock(&self->lock);
    char *memo = mem_format("%s%s", buffer_text(&self->waiting), more_lines);
    pthread_mutex_unlock(&self->lock);
    return memo;
}

static bool is_of_kind(const char *line, effect_kind kind) {
    size_t length = strlen(kind_names[kind]);
    return strncmp(line, kind_names[kind], length) == 0 && line[length] == ' ';
}

/* The leading lines that are of one kind go together, so that they share a sync. */
static bool deliver_run(outbox *self, uint64_t most, const char *folder, orr_error *error) {
    char *waiting = outbox_memo(self, "");
    effect_kind kind = 0;
    while (kind < EFFECT_KINDS && !is_of_kind(waiting, kind)) kind++;
    buffer objects = {0}, news = {0};
    const char *line = waiting;
    uint64_t count = 0;
    for (; kind < EFFECT_KINDS && count < most && is_of_kind(line, kind); count++) {
        const char *object = strchr(line, ' ') + 1;
        line = strchr(line, '\n') + 1;
        buffer_append(&objects, object, (size_t)(line - object));
    }
    bool delivered = count > 0 ? deliver_to_sink(self, kind, folder, buffer_text(&objects), &news, error)
                               : FAIL(error, "a newer release left '%.20s' to be saved", waiting);
    if (delivered) {
        pthread_mutex_lock(&self->lock);
        buffer_consume(&self->waiting, (size_t)(line - waiting));
        buffer_append_text(&self->news[kind], buffer_text(&news));
        self->delivered += count;
        pthread_mutex_unlock(&self->lock);
    }
    buffer_free(&objects);
    buffer_free(&news);
    free(waiting);
    return delivered;
}

void outbox_deliver(outbox *self, uint64_t safe, const char *folder, const char *room) {
    orr_error error;
    bool going = true;
    while (going && self->delivered < safe) going = deliver_run(self, safe - self->delivered, folder, &error);
    if (!going && !self->failing) logger_error(room, "%s; it waits until it can be saved", error.message);
    self->failing = !going;
}

void outbox_take(outbox *self, effect_kind kind, buffer *lines) {
    pthread_mutex_lock(&self->lock);
    buffer_append(lines, self->news[kind].data, self->news[kind].size);
    self->news[kind].size = 0;
    pthread_mutex_unlock(&self->lock);
}

void outbox_close(outbox *self, const char *room) {
    for (const char *line = buffer_text(&self->waiting), *end; (end = strchr(line, '\n')); line = end + 1)
        if (!is_of_kind(line, EFFECT_SAVES))
            logger_error(room, "neither saved nor announced: %.*s", (int)(end - line), line);
    buffer_free(&self->waiting);
    for (effect_kind kind = 0; kind < EFFECT_KINDS; kind++) buffer_free(&self->news[kind]);
}
