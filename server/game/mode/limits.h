/* What a mode may use. None is a time, so a mode that keeps within them does so on every machine. */
#pragma once

#include <stddef.h>

#define MODE_INSTRUCTIONS_MAX 1000000 /* For all the calls of one handler in one tick. */
#define MODE_LOAD_INSTRUCTIONS_MAX 10000000
#define MODE_MEMORY_BYTES_MAX ((size_t)128 << 20)
#define MODE_COMMANDS_MAX 4096 /* In one tick. */
#define MODE_NEW_ROUNDS_MAX 16 /* Among those, because each builds a whole world. */
#define MODE_TIMERS_MAX 4096

/* Sizes as msgpack. */
#define MODE_STATE_BYTES_MAX ((size_t)1 << 20)
#define MODE_VARIABLES_BYTES_MAX ((size_t)4 << 20) /* What has changed outside `state` since loading. */
#define MODE_TABLE_BYTES_MAX ((size_t)64 << 10)    /* A command or a report. */
#define MODE_TIMER_BYTES_MAX ((size_t)1 << 10)
#define MODE_TICK_BYTES_MAX ((size_t)1 << 20) /* All of a tick's commands. */
#define MODE_DEPTH_MAX 12                     /* Tables within tables. */

#define MODE_SOURCE_BYTES_MAX ((size_t)1 << 20) /* All its files together. */
#define MODE_FILES_MAX 64
#define MODE_NAME_SIZE 64                          /* Of a timer, with the terminator. */
#define MODE_FILE_NAME_SIZE 128                    /* Within the mode's folder. */
#define MODE_PLACE_SIZE (MODE_FILE_NAME_SIZE + 12) /* "game.lua:12" */
