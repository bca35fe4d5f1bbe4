/* Reads JSON as people save it: UTF-8, or UTF-16 with its mark; any line ending, comments, trailing commas.
 * Every value knows its place, and numbers keep their digits. Any thread may parse. */
#pragma once

#include "base/memory.h"
#include "proto/json/problems.h"
#include "proto/json/writer.h"

#define JSON_DEPTH_MAX 64

typedef enum json_type {
    JSON_BROKEN, /* Already reported. It stands in so that the rest can still be checked. */
    JSON_NULL,
    JSON_BOOL,
    JSON_NUMBER,
    JSON_TEXT,
    JSON_ARRAY,
    JSON_OBJECT
} json_type;

typedef struct json_node {
    json_type type;
    bool boolean;
    double number;
    const char *text; /* A string, as UTF-8; or a number as it was written. */
    const char *key;  /* In an object. */
    place place, key_place;
    size_t count;                         /* Of items or members. */
    const struct json_node *first, *next; /* for (item = node->first; item; item = item->next) */
} json_node;

/* Parses one value into `arena`. `source` names the input in messages, and is borrowed; with NULL they name no place.
 * NULL if it made no sense. A tree may come back along with problems, so check their count too. */
const json_node *json_parse(const void *bytes, size_t size, const char *source, arena *arena, problems *problems);

/* The same for a series of objects or lists, such as JSON Lines. Each is handed to `take`, and freed when that returns.
 */
typedef void json_taker(const json_node *value, void *context);
void json_parse_each(const void *bytes, size_t size, const char *source, json_taker *take, void *context,
                     problems *problems);

/* NULL if there is no such member, or `object` is NULL or no object. Case matters. */
const json_node *json_member(const json_node *object, const char *key);
/* Follows dots: "ring.roids". */
const json_node *json_path(const json_node *object, const char *path);

/* Reports a node of another type, calling it `name`. */
bool json_expect(const json_node *node, json_type type, const char *name, problems *problems);
/* Reports each member that `keys` (which ends with NULL) does not list, with the nearest that it does. */
bool json_expect_keys(const json_node *object, const char *const *keys, problems *problems);
/* `keys` is NULL, or ends with NULL. */
bool json_key_listed(const char *key, const char *const *keys);

/* Writes a parsed value out again. */
void json_write_node(json_writer *json, const char *key, const json_node *node);
