/* A dump: the whole of a world as one JSON object, which restores to the same hash. */
#pragma once

#include "proto/json/config.h"

/* It has "mode" unless a mode's saved bytes are empty. The world is not const because hashing it remembers things. */
void json_write_dump(json_writer *json, const char *key, orr_world *world, const buffer *mode_saved);

typedef struct dump {
    orr_config *config; /* The dump's own, over the defaults of its rules revision. */
    orr_state *state;
    buffer mode_saved; /* Empty for none. */
    int64_t tick;
    bool has_hash;
    uint64_t hash; /* As written. An edited dump restores to another. */
} dump;

/* Leaves {0} on failure. orr_world_restore(dump.config, dump.state, …) makes the world. */
bool json_read_dump(const json_node *object, dump *dump, problems *problems);
void dump_free(dump *dump);

/* Reads "rules_revision", as a dump and a script's opening line have it. Leaves `*revision` alone if there is none. */
bool json_read_revision(const json_node *object, uint32_t *revision, problems *problems);

/* A figure that a dump adds for its readers. It follows from the state, and is passed over when a dump is read. */
typedef struct dump_extra {
    const char *name, *doc;
    orr_type type; /* ORR_INT or ORR_REAL. */
    size_t offset; /* In orr_status. */
} dump_extra;

/* Ends with {0}. */
extern const dump_extra dump_extras[];
