#include <math.h>
#include <stdio.h>

#include "base/error.h"
#include "proto/json/nearest.h"
#include "proto/json/path.h"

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
    return strncmp(path->text, "mode.state", strlen("mode.state")) == 0 && step->reached ? PATH_UNMATCHED
                                                                                         : PATH_INVALID;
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
    if (node->type != JSON_ARRAY) {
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

json_node json_count_of(const json_node *list, arena *arena) {
    char digits[24];
    size_t length = (size_t)snprintf(digits, sizeof digits, "%zu", list->count);
    return (json_node){.type = JSON_NUMBER, .number = (double)list->count, .text = arena_text(arena, digits, length)};
}

path_outcome path_follow(const path *path, const json_node *root, arena *arena, json_node *found, orr_error *error) {
    *found = *root;
    path_outcome outcome = PATH_FOUND;
    for (const path_step *step = path->first; step && outcome == PATH_FOUND; step = step->next)
        outcome = take_step(path, step, arena, found, error);
    return outcome;
}
