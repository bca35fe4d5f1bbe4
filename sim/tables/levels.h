/* A level as a config holds it: one line of text, which logs, dumps and scripts carry as they do any other.
 *
 *     level  = name width height zones wall… object…
 *     wall   = ("b" left top right bottom | "c" x y radius | "p" points), after an "l" if it is low
 *     object = "o" id name class properties x y width height rotation team tag flags points wall…
 *     flags  = round solid visible actors conceals, each 0 or 1
 *     points = count x y x y…
 *
 * Words have one space between them. A number is decimal with up to four places, and a text is its length in bytes, a
 * colon and itself. Logs hold levels, so this form may be added to and never changed. */
#pragma once

#include "sim/tables/tunables.h"

/* Reading never passes the end of the text. After a fault, `fault` says what it was and all that is read is zero. */
typedef struct level_reader {
    const char *at, *end;
    const char *fault;
} level_reader;

typedef struct level_header {
    const char *name; /* Not terminated. */
    size_t name_length;
    const char *body; /* All that follows the name, which is what is hashed. */
    int64_t width, height, zones;
} level_header;

level_reader level_open(const char *text, level_header *header);
/* False, having read nothing, if something else comes next. An outline is put in `corners`, around x and y. */
bool level_read_wall(level_reader *reader, orr_wall *wall, orr_point corners[VERTS_MAX]);
/* The same, leaving the object's walls to be read. Returns the memory of its text and points, for the caller to free.
 */
void *level_read_object(level_reader *reader, orr_object *object);

static inline bool object_is_zone(const orr_object *object) {
    return strcmp(object->class_name, "spawn") == 0 || strcmp(object->class_name, "zone") == 0;
}

/* The index in map.levels of the one that has this name, or else their count. */
size_t level_named(const orr_config *config, const char *name);
/* The same for the one that a round is played on. */
size_t level_of_round(const orr_config *config, int64_t round);
