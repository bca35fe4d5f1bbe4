/* Memos: what a room must know to resume, and its world does not hold. They are blocks of its log, so whatever a crash
 * leaves of the log, they agree with the world (docs/log-format.md). */
#pragma once

#include "server/game/replay/log_file.h"

/* These numbers are stored. */
typedef enum memo_topic {
    MEMO_SEATS,
    MEMO_LEAVERS,
    MEMO_OUTBOX,
    MEMO_ABSENCES, /* For each time that the match was set aside, the numbers of its logs before and after. */
    MEMO_SAVES,
    MEMO_TOPICS
} memo_topic;

/* A text for each topic, or NULL. Starts as {0}. */
typedef struct memos {
    char *texts[MEMO_TOPICS];
} memos;

/* Takes over the text. */
void memos_set(memos *self, memo_topic topic, char *text);
void memos_free(memos *self);

/* Appends a block for each topic in which `latest` differs from `logged`, and brings `logged` up to date. The log
 * stands at `tick`, and the memos hold once it reaches `holds_from`. */
void memos_encode(const memos *latest, memos *logged, int64_t tick, int64_t holds_from, buffer *out);
/* As they stand at the log's last tick. */
bool memos_read(const replay_log *log, memos *found, orr_error *error);
