/* The daemon's messages on stderr, as text or JSON Lines. Any thread may log. Control characters and bad UTF-8 are
 * made harmless, so a player's name can be passed as it came. */
#pragma once

#include <stdint.h>

typedef enum logger_level { LOGGER_DEBUG, LOGGER_INFO, LOGGER_WARN, LOGGER_ERROR } logger_level;
typedef enum logger_format { LOGGER_TEXT, LOGGER_JSON } logger_format;

/* In the order of the enums; each ends with NULL. */
extern const char *const logger_level_names[];
extern const char *const logger_format_names[];

/* Hands writing to a thread, so that a stalled stderr costs lines and never a tick. Call it again to change the level
 * or format. Before it and after logger_stop, lines are written at once. */
void logger_start(logger_level level, logger_format format);
/* Writes what is queued, giving a stalled stderr a second. */
void logger_stop(void);
uint64_t logger_dropped_lines(void);

/* `room` may be NULL. */
void logger_write(logger_level level, const char *room, const char *format, ...) __attribute__((format(printf, 3, 4)));

#define logger_debug(...) logger_write(LOGGER_DEBUG, __VA_ARGS__)
#define logger_info(...) logger_write(LOGGER_INFO, __VA_ARGS__)
#define logger_warn(...) logger_write(LOGGER_WARN, __VA_ARGS__)
#define logger_error(...) logger_write(LOGGER_ERROR, __VA_ARGS__)
