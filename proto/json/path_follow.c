#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/nearest.h"
#include "proto/json/path.h"

static bool is_integer(const char *key) {
    const char *digits = key + (*key == '-');
    return *digits && !digits[strspn(digits, "0123456789")];
}

bool json_has_rows(const json_node *node) {
    if (node->type != JSON_OBJECT) return node->type == JSON_ARRAY;
    for (const json_node *member = node->first; member; member = member->next)
        if (!is_integer(member->key)) return false;
    return true;
}

const json_node *json_lua_member(const json_node *table, const char *key) {
    if (table->type != JSON_ARRAY) return json_member(table, key);
    long long position = is_integer(key) ? strtoll(key, NULL, 10) : 0;
    const json_node *item = position > 0 ? table->first : NULL;
    while (item && --position > 0) item = item->next;
    return item;
}

static bool passes(const json_node *row, const path_step *filter) {
    const json_node *value = json_member(row, filter->name);
    int order;
    if (value && value->type == JSON_NUMBER && !isnan(filter->number))
        order = (value->number > filter->number) - (value->number < filter->number);
    else if (value && value->type == JSON_BOOL)
        order = strcmp(value->boolean ? "true" : "false", filter->operand);
    else if (value && value->type == JSON_TEXT)
        order = strcmp(value->text, filter->operand);
    else
        return false;
    return filter->accepted & (order < 0 ? PATH_LESS : order > 0 ? PATH_GREATER : PATH_EQUAL);
}

static json_node filtered(const json_node *list, const path_step *filter, arena *arena) {
    json_node kept = {.type = JSON_ARRAY};
    json_node *copies = arena_alloc(arena, list->count, sizeof *copies);
    const json_node **link = &kept.first;
    for (const json_node *row = list->first; row; row = row->next) {
        if (!passes(row, filter)) continue;
        json_node *copy = &copies[kept.count++];
        *copy = *row;
        copy->key = NULL;
        *link = copy;
        link = &copy->next;
    }
    *link = NULL;
    return kept;
}

static path_outcome take_member(const path *path, const path_step *step, json_node *node, orr_error *error) {
    const json_node *member = json_member(node, step->name);
    if (member) {
        *node = *member;
        return PATH_FOUND;
    }
    nearest search = {.wanted = step->name};
    for (member = node->first; member && member->key; member = member->next) nearest_offer(&search, member->key);
    error_set(error, "%.*s has no '%s'%s", step->reached ? step->reached : (int)strlen("a dump"),
              step->reached ? path->text : "a dump", step->name, search.hint);
    /* A mode's state has no schema, so what is missing from it may yet be there in another match. */
    return path->into_state && step->reached ? PATH_UNMATCHED : PATH_INVALID;
}

static path_outcome take_item(const path *path, const path_step *step, json_node *node, orr_error *error) {
    long long count = (long long)node->count;
    long long index = step->index < 0 ? count + step->index : step->index;
    if (step->kind == STEP_MEMBER ? count != 1 : index < 0 || index >= count) {
        error_set(error, "%.*s has %lld item%s", step->reached, path->text, count, count == 1 ? "" : "s");
        return PATH_UNMATCHED;
    }
    const json_node *item = node->first;
    while (index-- > 0) item = item->next;
    *node = *item;
    return step->kind == STEP_MEMBER ? take_member(path, step, node, error) : PATH_FOUND;
}

static path_outcome take_step(const path *path, const path_step *step, arena *arena, json_node *node,
                              orr_error *error) {
    bool of_lua_table = path->into_state && node->type == JSON_OBJECT;
    bool takes_rows = (node->count > 0 && json_has_rows(node)) || step->kind == STEP_FILTER ||
                      (step->counts && !json_member(node, step->name));
    if (node->type != JSON_ARRAY && !(of_lua_table && takes_rows)) {
        if (step->kind == STEP_MEMBER) return take_member(path, step, node, error);
        error_set(error, "%.*s is not a list", step->reached, path->text);
        return PATH_INVALID;
    }
    if (step->unchecked && node->count > 0) {
        json_node row = *node->first;
        if (take_member(path, step, &row, error) != PATH_FOUND) return PATH_INVALID;
    }
    if (step->kind == STEP_FILTER)
        *node = filtered(node, step, arena);
    else if (step->counts)
        *node = json_count_of(node, arena);
    else
        return take_item(path, step, node, error);
    return PATH_FOUND;
}

/* For a number, as in players[2] or players.2. Where there is no such key, 0 stands for 1, as it does in the lists of
 * a dump, and a negative number counts from the end. */
static path_outcome take_key(const path *path, const path_step *step, json_node *node, orr_error *error) {
    char key[32];
    if (step->kind == STEP_INDEX)
        snprintf(key, sizeof key, "%lld", step->index);
    else
        snprintf(key, sizeof key, "%s", step->name);
    const json_node *value = json_lua_member(node, key);
    if (!value && step->kind == STEP_INDEX && step->index == 0) value = json_lua_member(node, "1");
    if (!value && step->index < 0 && json_has_rows(node)) return take_item(path, step, node, error);
    if (!value) {
        error_set(error, "%.*s has no key %s", step->reached, path->text, key);
        return PATH_UNMATCHED;
    }
    *node = *value;
    return PATH_FOUND;
}

json_node json_count_of(const json_node *list, arena *arena) {
    char digits[24];
    size_t length = (size_t)snprintf(digits, sizeof digits, "%zu", list->count);
    return (json_node){.type = JSON_NUMBER, .number = (double)list->count, .text = arena_text(arena, digits, length)};
}

path_outcome path_follow(const path *path, const json_node *root, arena *arena, json_node *found, orr_error *error) {
    *found = *root;
    path_outcome outcome = PATH_FOUND;
    bool in_matches = false; /* What a filter keeps is a plain list, even in a mode's state. */
    for (const path_step *step = path->first; step && outcome == PATH_FOUND; step = step->next) {
        bool numbered = step->kind == STEP_INDEX || (step->kind == STEP_MEMBER && is_integer(step->name));
        bool of_table = found->type == JSON_ARRAY || found->type == JSON_OBJECT;
        outcome = path->into_state && numbered && of_table && !in_matches ? take_key(path, step, found, error)
                                                                          : take_step(path, step, arena, found, error);
        in_matches = step->kind == STEP_FILTER;
    }
    return outcome;
}
