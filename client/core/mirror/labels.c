#include "client/core/mirror/labels.h"

#define LABELS_MAX 256
#define KEYS_BYTES_MAX 1024

/* Rises with how late a key was first seen. */
static size_t seniority(buffer *keys, const char *key) {
    size_t at = 0;
    while (at < keys->size && strcmp((const char *)keys->data + at, key) != 0)
        at += strlen((const char *)keys->data + at) + 1;
    if (at == keys->size && at < KEYS_BYTES_MAX) buffer_append(keys, key, strlen(key) + 1);
    return at;
}

static void read_labels(arena *memory, buffer *keys, const msgpack_object *rows, orrc_view *view) {
    arena_free(memory);
    view->label_count = count_up_to(rows, LABELS_MAX);
    orrc_label *labels = arena_alloc(memory, view->label_count, sizeof *labels);
    for (size_t i = 0; i < view->label_count; i++) {
        const msgpack_object *row = unpack_item(rows, i);
        orrc_label label = {unpack_copy(unpack_item(row, 1), memory), .key = unpack_copy(unpack_item(row, 0), memory)};
        unpack_real(unpack_item(row, 2), &label.value);
        unpack_real(unpack_item(row, 3), &label.max);
        size_t place = i, rank = seniority(keys, label.key);
        for (; place > 0 && seniority(keys, labels[place - 1].key) > rank; place--) labels[place] = labels[place - 1];
        labels[place] = label;
    }
    view->labels = labels;
}

static void read_death(label_memory *memory, const msgpack_object *death, orrc_view *view) {
    *memory->death_cause = '\0';
    view->killer = 0;
    unpack_text(unpack_item(death, 0), memory->death_cause, sizeof memory->death_cause);
    unpack_int(unpack_item(death, 1), 0, ORR_INT_MAX, &view->killer);
}

/* In place of all that `memory` held. Returns how many. */
static size_t read_texts(arena *memory, const msgpack_object *list, const char **texts, size_t capacity) {
    arena_free(memory);
    size_t count = count_up_to(list, capacity);
    for (size_t i = 0; i < count; i++) texts[i] = unpack_copy(unpack_item(list, i), memory);
    return count;
}

static void read_question(label_memory *memory, const msgpack_object *row, mirror_state *state) {
    orrc_view *view = &state->view;
    view->choice_count = read_texts(&memory->question, unpack_item(row, 3), memory->choices, ORR_CHOICES_MAX);
    state->question_key = unpack_copy(unpack_item(row, 1), &memory->question);
    view->question = view->choice_count > 0 ? unpack_copy(unpack_item(row, 2), &memory->question) : "";
    view->question_id = view->question_end_tick = view->questions_waiting = 0;
    unpack_int(unpack_item(row, 0), 0, ORR_INT_MAX, &view->question_id);
    unpack_int(unpack_item(row, 4), 0, ORR_INT_MAX, &view->question_end_tick);
    unpack_int(unpack_item(row, 5), 0, ORR_INT_MAX, &view->questions_waiting);
}

void labels_read(label_memory *memory, const msgpack_object *map, mirror_state *state) {
    const msgpack_object *labels = unpack_key(map, "labels"), *question = unpack_key(map, "question");
    const msgpack_object *banners = unpack_key(map, "banners"), *death = unpack_key(map, "death");
    orrc_view *view = &state->view;
    view->screen_revision += !unpack_is_nil(labels) || !unpack_is_nil(question) || !unpack_is_nil(banners);
    if (!unpack_is_nil(labels)) read_labels(&memory->labels, &memory->keys, labels, view);
    if (!unpack_is_nil(question)) read_question(memory, question, state);
    if (!unpack_is_nil(death)) read_death(memory, death, view);
    if (!unpack_is_nil(banners))
        view->banner_count = read_texts(&memory->banners, banners, memory->banner_texts, BANNERS_MAX);
}

void labels_clear(label_memory *memory, orrc_view *view) {
    arena_free(&memory->labels);
    buffer_free(&memory->keys);
    arena_free(&memory->banners);
    arena_free(&memory->question);
    *memory->death_cause = '\0';
    view->death_cause = memory->death_cause;
    view->banners = memory->banner_texts;
    view->choices = memory->choices;
    view->question = "";
}
