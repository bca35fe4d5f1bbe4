/* A mode's files as they were read, and the tunables that they set. It never changes once loaded, so rooms on any
 * thread may share it. */
#pragma once

#include <stdatomic.h>

#include "proto/json/overrides.h"
#include "server/game/mode/limits.h"

typedef struct mode_file {
    char name[MODE_FILE_NAME_SIZE]; /* Within the folder. */
    buffer text;
} mode_file;

typedef struct mode_code {
    atomic_size_t holders;
    char *given;  /* A shipped name, or the path of the first file. */
    char *folder; /* Goes before a file's name in messages: empty, or ending in '/'. */
    char *path;   /* The folder and the first file. */
    mode_file files[MODE_FILES_MAX];
    size_t file_count;
    overrides config; /* Its `config`, and its `params` as "params.NAME". */
} mode_code;

/* With no files yet, and one holder. */
mode_code *mode_code_create(const char *given, const char *path);
/* Both accept NULL. */
mode_code *mode_code_hold(mode_code *code);
void mode_code_release(mode_code *code);

/* The first file's name, which tells one game from another. */
const char *mode_code_name(const mode_code *code);
const mode_file *mode_code_file(const mode_code *code, const char *name);
/* Whether the folder has it. */
bool mode_code_can_read(const mode_code *code, const char *name);
/* Adds a file from the folder. */
const mode_file *mode_code_read(mode_code *code, const char *name, orr_error *error);
bool mode_file_is_blank(const mode_file *file);
bool mode_code_spells(const mode_code *code, const char *text);
/* Whether it may give cmd.save. That must be known before a player joins, so other code is refused the command. */
bool mode_code_saves(const mode_code *code);
/* Whether they have the same files. Either may be NULL. */
bool mode_code_equal(const mode_code *a, const mode_code *b);

/* The files as a log keeps them: msgpack, [[name, text], …]. */
void mode_code_pack(const mode_code *code, buffer *out);
/* Only the files; see mode_load_packed. */
mode_code *mode_code_unpack(const buffer *packed, orr_error *error);
