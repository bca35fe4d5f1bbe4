/* Paths into a dump, or into the events so far: ships[id=1].xp, terrain[layer=wall].count, events.death[0].cause.
 *
 * A mode's state is Lua's, so there a number is a key and not a position. A dump writes a table with the keys 1 to n as
 * a list and any other as an object, and a path must mean the same in both. */
#pragma once

#include "proto/json/reader.h"

/* Which outcomes of a comparison a filter lets through. */
enum { PATH_LESS = 1, PATH_EQUAL = 2, PATH_GREATER = 4 };

typedef struct path_step {
    enum { STEP_MEMBER, STEP_INDEX, STEP_FILTER } kind;
    const char *name; /* Of the member, or of the field that a filter looks at. */
    long long index;  /* Negative counts from the end. */
    bool counts;      /* A member that, on a list, means its length. */
    bool unchecked;   /* A filter on a list that has no schema, so that only its rows can vouch for the name. */
    int accepted;
    const char *operand;
    double number; /* The operand, or NaN if it is no number. */
    int reached;   /* How much of the text leads up to this step. */
    const struct path_step *next;
} path_step;

typedef struct path {
    const char *text;
    bool into_events, into_state;
    const path_step *first;
} path;

/* Also checks the names of tables, events and fields, so that a misspelt filter cannot pass by matching nothing. */
bool path_parse(const char *text, place place, arena *arena, path *path, problems *problems);

typedef enum path_outcome {
    PATH_FOUND,
    PATH_UNMATCHED, /* It needed one row, and this world has none or several. */
    PATH_INVALID    /* No world has such a thing. */
} path_outcome;

/* `root` is a dump, or the list of events for a path into them. What is found borrows from it and from `arena`. */
path_outcome path_follow(const path *path, const json_node *root, arena *arena, json_node *found, orr_error *error);
/* Whether it is a list, or a table of a mode's whose keys are all integers. */
bool json_has_rows(const json_node *node);
/* The value of a mode's table under a key as a dump spells it, or NULL. */
const json_node *json_lua_member(const json_node *table, const char *key);
/* A list's length, as a number. */
json_node json_count_of(const json_node *list, arena *arena);
