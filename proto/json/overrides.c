#include "proto/json/overrides.h"

#include <stdio.h>
#include <stdlib.h>

enum { FAULTS_SHOWN = 32 };

static void *copy_items(arena *arena, const void *items, size_t count, size_t size) {
    return count ? memcpy(arena_alloc(arena, count, size), items, count * size) : NULL;
}

static void copy_lists(arena *arena, orr_command *command) {
    const orr_field *field;
    for (size_t i = 0; (field = orr_schema_field(orr_command_schema(command->type), i)); i++) {
        orr_value value = orr_command_get(command, field);
        if (value.count > 0) orr_command_set(command, field, value_copy(arena, value), NULL);
    }
}

/* Of the types that tunables and commands have. */
orr_value value_copy(arena *arena, orr_value value) {
    if (value.type == ORR_TEXT) value.text = arena_text(arena, value.text, strlen(value.text));
    if (value.type == ORR_INTS) value.integers = copy_items(arena, value.integers, value.count, sizeof(int64_t));
    if (value.type == ORR_POINTS) value.points = copy_items(arena, value.points, value.count, sizeof(orr_point));
    if (value.type == ORR_TABLE) value.bytes = copy_items(arena, value.bytes, value.count, 1);
    if (value.type == ORR_TEXTS) {
        const char **texts = copy_items(arena, value.texts, value.count, sizeof *texts);
        for (size_t i = 0; i < value.count; i++) texts[i] = arena_text(arena, texts[i], strlen(texts[i]));
        value.texts = texts;
    }
    if (value.type == ORR_SHAPES) {
        orr_command *shapes = copy_items(arena, value.shapes, value.count, sizeof *shapes);
        for (size_t i = 0; i < value.count; i++) copy_lists(arena, &shapes[i]);
        value.shapes = shapes;
    }
    return value;
}

static size_t index_of(const overrides *list, const char *key) {
    size_t index = 0;
    while (index < list->count && strcmp(list->items[index].key, key) != 0) index++;
    return index;
}

const override *overrides_find(const overrides *list, const char *key) {
    size_t index = index_of(list, key);
    return index < list->count ? &list->items[index] : NULL;
}

void overrides_put(overrides *list, const char *key, orr_value value, place place) {
    override item = {.value = value_copy(&list->arena, value), .place = place};
    snprintf(item.key, sizeof item.key, "%s", key);
    size_t index = index_of(list, key);
    if (index == list->count) list->items = mem_grow(list->items, &list->capacity, ++list->count, sizeof item);
    list->items[index] = item;
}

void overrides_merge(overrides *list, const overrides *later) {
    for (size_t i = 0; i < later->count; i++)
        overrides_put(list, later->items[i].key, later->items[i].value, later->items[i].place);
}

/* A fault between two tunables names both, and the input may have set only the other one. */
static place place_of_fault(const overrides *list, const orr_error *fault) {
    const override *named = overrides_find(list, fault->field);
    for (size_t i = 0; !named && i < list->count; i++)
        if (strstr(fault->message, list->items[i].key)) named = &list->items[i];
    return named ? named->place : (place){0};
}

bool overrides_apply(const overrides *list, orr_config *config, problems *problems) {
    size_t known = problems->count;
    orr_error faults[FAULTS_SHOWN];
    for (size_t i = 0; i < list->count; i++)
        if (!orr_config_set(config, list->items[i].key, list->items[i].value, &faults[0]))
            problems_add(problems, list->items[i].place, "%s", faults[0].message);
    size_t count = orr_config_check(config, faults, FAULTS_SHOWN);
    for (size_t i = 0; i < count && i < FAULTS_SHOWN; i++)
        problems_add(problems, place_of_fault(list, &faults[i]), "%s", faults[i].message);
    return problems->count == known;
}

void overrides_keep(overrides *list, const void *kept, void (*release)(const void *kept)) {
    if (list->kept) list->release(list->kept);
    list->kept = kept;
    list->release = release;
}

void overrides_free(overrides *list) {
    overrides_keep(list, NULL, NULL);
    free(list->items);
    arena_free(&list->arena);
    *list = (overrides){0};
}
