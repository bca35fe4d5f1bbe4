#include "server/game/mode/saved_diff.h"

#include <stdio.h>
#include <xxhash.h>

#include "base/error.h"
#include "proto/json/packed.h"
#include "server/game/mode/data.h"

void state_trail_add(state_trail *self, const char *at, const buffer *state) {
    buffer sorted = {0};
    mode_pack_sorted(&sorted, state->data, state->size);
    self->calls = mem_grow(self->calls, &self->capacity, self->count + 1, sizeof *self->calls);
    struct traced_call *call = &self->calls[self->count++];
    snprintf(call->at, sizeof call->at, "%s", at);
    call->state_hash = XXH3_64bits(sorted.data, sorted.size);
    buffer_free(&sorted);
}

const char *state_trail_parting(const state_trail *a, const state_trail *b) {
    for (size_t i = 0; i < a->count && i < b->count; i++)
        if (a->calls[i].state_hash != b->calls[i].state_hash) return a->calls[i].at;
    return NULL;
}

typedef struct difference {
    buffer path, values[2];
    const char *at; /* Of the command that differs, if one does. */
} difference;

static bool write_both(difference *found, const json_node *a, const json_node *b) {
    const json_node *sides[] = {a, b};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        found->values[i].size = 0;
        if (sides[i]) json_write_node(&(json_writer){.out = &found->values[i]}, NULL, sides[i]);
        if (!sides[i]) buffer_append_text(&found->values[i], "nothing");
    }
    return !buffer_equal(&found->values[0], &found->values[1]);
}

/* Goes as deep as both sides have the same keys. */
static bool find_difference(difference *found, const json_node *a, const json_node *b) {
    if (!write_both(found, a, b)) return false;
    const json_node *at = json_member(a ? a : b, "at");
    if (at && at->type == JSON_TEXT && json_member(a ? a : b, "fields")) found->at = at->text;
    if (!a || !b || a->type != b->type || found->at) return true;
    size_t length = found->path.size, index = 0;
    for (const json_node *x = a->first, *y = b->first; x || y; x = x ? x->next : NULL, y = y ? y->next : NULL) {
        const char *key = x ? x->key : y->key;
        if (x && y && key && strcmp(key, y->key) != 0) break;
        if (key) buffer_format(&found->path, "%s%s", length ? "." : "", key);
        if (!key) buffer_format(&found->path, "[%zu]", ++index);
        if (find_difference(found, x, y)) return true;
        found->path.size = length;
    }
    return write_both(found, a, b);
}

static const json_node *tree_of(const buffer *saved, arena *memory) {
    unpacker unpacker = {0};
    msgpack_object value = {MSGPACK_OBJECT_NIL};
    orr_error ignored;
    unpack(&unpacker, saved->data, saved->size, &value, &ignored);
    const json_node *tree = json_from_packed(&value, PACKED_EXACT, (place){0}, memory);
    unpacker_free(&unpacker);
    return tree;
}

void saved_diff_describe(const mode_code *code, const buffer *played_on, const buffer *restored, const char *handler_at,
                         orr_error *error) {
    arena memory = {0};
    difference found = {0};
    find_difference(&found, tree_of(played_on, &memory), tree_of(restored, &memory));
    if (!found.at) found.at = handler_at;
    error_set(error,
              "%s%s: the mode depends on something that is not saved, such as in cache: %s is %.120s, but would be "
              "%.120s after a restart",
              code->folder, found.at ? found.at : mode_code_name(code), buffer_text(&found.path),
              buffer_text(&found.values[0]), buffer_text(&found.values[1]));
    buffer_free(&found.path);
    buffer_free(&found.values[0]);
    buffer_free(&found.values[1]);
    arena_free(&memory);
}
