#include "server/daemon/store/save_record.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

#include "proto/json/value.h"

bool save_key_equal(const save_key *a, const save_key *b) {
    return a->guest == b->guest && strcmp(a->user, b->user) == 0 && strcmp(a->game, b->game) == 0;
}

static void save_key_write(json_writer *json, const save_key *key) {
    json_text(json, "game", key->game);
    json_text(json, "user", key->guest ? "" : key->user);
    json_text(json, "guest", key->guest ? key->user : "");
}

void save_record_show(json_writer *json, const save_record *record) {
    save_key_write(json, &record->key);
    json_int(json, "version", record->version);
    json_write_value(json, "data", (orr_value){ORR_TABLE, record->data.size, .bytes = record->data.data});
}

save_record *save_records_add(save_records *list, save_record record) {
    list->items = mem_grow(list->items, &list->capacity, list->count + 1, sizeof record);
    list->items[list->count] = record;
    return &list->items[list->count++];
}

void save_record_write(json_writer *json, const save_record *record) {
    json_begin_object(json, NULL);
    save_key_write(json, &record->key);
    json_int(json, "lease", record->lease);
    json_int(json, "version", record->version);
    json_int(json, "ship", record->ship);
    if (record->left) json_bool(json, "left", true);
    if (record->has_data) {
        size_t size = 2 * record->data.size + 1;
        char *digits = mem_alloc(size + 2, 1);
        digits[0] = '"';
        sodium_bin2hex(digits + 1, size, record->data.data, record->data.size);
        digits[size] = '"';
        json_raw(json, "data", digits);
        free(digits);
    }
    json_end_object(json);
}

/* A number keeps its digits there too. */
static const char *text_at(const json_node *item, const char *key) {
    const json_node *node = json_member(item, key);
    return node && node->text ? node->text : "";
}

static void read_list(const json_node *array, void *list) {
    for (const json_node *item = array->first; item; item = item->next) {
        save_record record = {.key.guest = *text_at(item, "guest") != '\0',
                              .lease = strtoll(text_at(item, "lease"), NULL, 10),
                              .version = strtoll(text_at(item, "version"), NULL, 10),
                              .ship = strtoll(text_at(item, "ship"), NULL, 10),
                              .left = json_member(item, "left") != NULL,
                              .has_data = json_member(item, "data") != NULL};
        snprintf(record.key.game, sizeof record.key.game, "%s", text_at(item, "game"));
        snprintf(record.key.user, sizeof record.key.user, "%s", text_at(item, record.key.guest ? "guest" : "user"));
        const char *digits = text_at(item, "data");
        size_t size = strlen(digits) / 2;
        if (size > 0)
            sodium_hex2bin(buffer_reserve(&record.data, size), size, digits, 2 * size, NULL, &record.data.size, NULL);
        save_records_add(list, record);
    }
}

void save_records_read(save_records *list, const char *text) {
    problems ignored = {0};
    if (text && *text) json_parse_each(text, strlen(text), NULL, read_list, list, &ignored);
    problems_free(&ignored);
}

void save_records_free(save_records *list) {
    for (size_t i = 0; i < list->count; i++) buffer_free(&list->items[i].data);
    free(list->items);
    *list = (save_records){0};
}
