#include "client/core/mirror/labels.h"

#include "base/maths.h"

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

static void read_labels(arena *memory, buffer *keys, const msgpack_object *rows, mirror_state *state) {
    arena_free(memory);
    state->label_count = (size_t)least_int((int64_t)unpack_count(rows), LABELS_MAX);
    orrc_label *labels = arena_alloc(memory, state->label_count, sizeof *labels);
    for (size_t i = 0; i < state->label_count; i++) {
        const msgpack_object *row = unpack_item(rows, i);
        orrc_label label = {unpack_copy(unpack_item(row, 1), memory), .key = unpack_copy(unpack_item(row, 0), memory)};
        unpack_real(unpack_item(row, 2), &label.value);
        unpack_real(unpack_item(row, 3), &label.max);
        size_t place = i, rank = seniority(keys, label.key);
        for (; place > 0 && seniority(keys, labels[place - 1].key) > rank; place--) labels[place] = labels[place - 1];
        labels[place] = label;
    }
    state->labels = labels;
}

static void read_death(const msgpack_object *death, mirror_state *state) {
    if (!unpack_text(unpack_item(death, 0), state->death_cause, sizeof state->death_cause)) *state->death_cause = '\0';
    if (!unpack_int(unpack_item(death, 1), 0, ORR_INT_MAX, &state->killer)) state->killer = 0;
}

static void read_banners(arena *memory, const msgpack_object *texts, mirror_state *state) {
    arena_free(memory);
    state->banner_count = (size_t)least_int((int64_t)unpack_count(texts), MIRROR_BANNERS_MAX);
    for (size_t i = 0; i < state->banner_count; i++) state->banners[i] = unpack_copy(unpack_item(texts, i), memory);
}

static void read_question(arena *memory, const msgpack_object *row, mirror_question *question) {
    arena_free(memory);
    const msgpack_object *choices = unpack_item(row, 3);
    *question = (mirror_question){
        .key = unpack_copy(unpack_item(row, 1), memory),
        .text = unpack_copy(unpack_item(row, 2), memory),
        .choice_count = (size_t)least_int((int64_t)unpack_count(choices), ORR_CHOICES_MAX),
    };
    for (size_t i = 0; i < question->choice_count; i++)
        question->choices[i] = unpack_copy(unpack_item(choices, i), memory);
    unpack_int(unpack_item(row, 0), 0, ORR_INT_MAX, &question->id);
    unpack_int(unpack_item(row, 4), 0, ORR_INT_MAX, &question->end_tick);
    unpack_int(unpack_item(row, 5), 0, ORR_INT_MAX, &question->waiting);
}

void labels_read(label_memory *memory, const msgpack_object *map, mirror_state *state) {
    const msgpack_object *labels = unpack_key(map, "labels"), *question = unpack_key(map, "question");
    const msgpack_object *banners = unpack_key(map, "banners");
    state->screen_revision += !unpack_is_nil(labels) || !unpack_is_nil(question) || !unpack_is_nil(banners);
    if (!unpack_is_nil(labels)) read_labels(&memory->labels, &memory->keys, labels, state);
    if (!unpack_is_nil(question)) read_question(&memory->question, question, &state->question);
    if (!unpack_is_nil(unpack_key(map, "death"))) read_death(unpack_key(map, "death"), state);
    if (!unpack_is_nil(banners)) read_banners(&memory->banners, banners, state);
}

void labels_clear(label_memory *memory, mirror_state *state) {
    arena_free(&memory->labels);
    buffer_free(&memory->keys);
    arena_free(&memory->banners);
    arena_free(&memory->question);
    state->label_count = 0;
    state->banner_count = 0;
    *state->death_cause = '\0';
    state->killer = 0;
    state->question = (mirror_question){0};
}
