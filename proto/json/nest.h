/* Dotted names as nested objects: "ring.speed" is {"ring": {"speed": …}}. */
#pragma once

#include "proto/json/writer.h"
#include "sim/orrery.h"

/* Starts as {0}; free `items`. */
typedef struct dotted_names {
    char (*items)[ORR_KEY_SIZE];
    size_t count, capacity;
} dotted_names;

/* Adds "section.name", or just the name if `section` is empty. */
void dotted_add(dotted_names *names, const char *section, const char *name);
/* What follows "section." in `name`, or NULL if it lies elsewhere. Everything lies in the empty section. */
const char *dotted_within(const char *name, const char *section);

/* Writes the value of the name at `index`, whose last part is `key`. */
typedef void leaf_writer(json_writer *json, const char *key, size_t index, const void *context);
/* Writes into an object that the caller has begun. A section stands where its first name does. */
void json_write_nested(json_writer *json, const dotted_names *names, leaf_writer *write_leaf, const void *context);
