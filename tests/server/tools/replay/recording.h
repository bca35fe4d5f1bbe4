/* Logs for tests: small matches with every kind of thing in them, and ways to make them wrong. */
#pragma once

#include <criterion/criterion.h>

#include "base/buffer.h"
#include "server/game/replay/replayer.h"
#include "tests/support/process.h"

typedef struct recording {
    int64_t ticks;             /* Recorded. */
    int64_t unrecorded_ticks;  /* Played first, so that the log opens with a keyframe. */
    int64_t keyframe_interval; /* 0 for the usual. */
    const char *script;        /* Commands beside three players' inputs, as JSON Lines. */
    /* Commands that the world gets and the log does not, which is how a build with other rules looks. */
    const char *hidden;
    const char *config; /* JSON, over a small world. */
} recording;

/* Returns the path. */
const char *record(const char *name, recording plan);

/* Runs a program that must exit with `code`. */
#define EXPECT(code, ...) expect_exit(code, WORDS(__VA_ARGS__))
outcome expect_exit(int code, const char *const *words);

/* One value of a JSON text, as text: json_at(out, "results.0.tick"). */
const char *json_at(const char *text, const char *path);

/* A file's bytes. */
buffer bytes_of(const char *path);
/* The blocks of an intact log, header first. Returns how many. */
size_t list_blocks(const char *path, replay_block *blocks, size_t capacity);
