/* A log's first block: the config, and the names that give meaning to the numbers in the blocks after it. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"
#include "proto/log/keyframe.h"

#define ORRLOG_NOTES_MAX 32
#define ORRLOG_COMMAND_TYPES_MAX 256
#define ORRLOG_COMMAND_FIELDS_MAX 32

/* A fact about a recording, such as "room" or "started". Never a secret. Both are UTF-8 without control characters. */
typedef struct orrlog_note {
    const char *key, *value;
} orrlog_note;

/* How one of the log's command numbers maps to this build's tables. */
typedef struct orrlog_layout {
    orr_command blank; /* With the fields that the log lacks at their legacy values. */
    const orr_field *fields[ORRLOG_COMMAND_FIELDS_MAX];
    size_t field_count;
    const char *unknown; /* The command or field that this build lacks, if any; an error only once it is used. */
} orrlog_layout;

typedef struct orrlog_header {
    const char *version; /* The release that wrote it. */
    orr_config *config;
    bool fresh;    /* It starts with the world that the config creates, and not with a keyframe. */
    orr_hash hash; /* Of the first world. */
    orrlog_note notes[ORRLOG_NOTES_MAX];
    size_t note_count;
    size_t systems[ORR_SYSTEMS_MAX]; /* This build's number for each system that the log checks. */
    size_t system_count;
    orrlog_layout *layouts;
    size_t layout_count;
    buffer mode_source; /* Empty if the match had no mode. */
    arena memory;
} orrlog_header;

size_t orrlog_system_count(void);

void orrlog_header_write(buffer *body, const orrlog_keyframe *world, bool fresh, const orrlog_note *notes,
                         size_t note_count);
/* The header must be freed, also after a failure. */
bool orrlog_header_read(const buffer *body, orrlog_header *header, orr_error *error);
void orrlog_header_free(orrlog_header *header);
