#include "client/core/presentation.h"

#include <string.h>

#include "base/maths.h"
#include "client/core/mirror/mirror.h"

#define CEL_ITEMS 7
#define CELS_MAX 65536 /* Of all the sprites. */
#define SIDE_MAX 65536

/* The message that it points into will not last. */
static msgpack_object copy_of(msgpack_object value, arena *memory) {
    if (value.type == MSGPACK_OBJECT_STR) value.via.str.ptr = unpack_copy(&value, memory);
    if (value.type == MSGPACK_OBJECT_STR) value.via.str.size = (uint32_t)strlen(value.via.str.ptr);
    if (value.type > MSGPACK_OBJECT_STR) value.type = MSGPACK_OBJECT_NIL;
    if (value.type != MSGPACK_OBJECT_ARRAY && value.type != MSGPACK_OBJECT_MAP) return value;
    size_t count =
        (size_t)value.via.array.size * (value.type == MSGPACK_OBJECT_MAP ? 2 : 1); /* A pair is two values. */
    msgpack_object *items = arena_alloc(memory, count, sizeof *items);
    for (size_t i = 0; i < count; i++) items[i] = copy_of(value.via.array.ptr[i], memory);
    value.via.array.ptr = items;
    return value;
}

static void keep(presentation *self, const msgpack_object *value, msgpack_object *kept, arena *memory) {
    if (unpack_is_nil(value)) return;
    arena_free(memory);
    *kept = copy_of(*value, memory);
    self->shown = false;
}

void presentation_take(presentation *self, const msgpack_object *overview) {
    keep(self, unpack_key(overview, "game"), &self->game, &self->game_memory);
    keep(self, unpack_key(overview, "art"), &self->art, &self->art_memory);
}

static const char *text_of(const msgpack_object *kept) {
    return kept->type == MSGPACK_OBJECT_STR ? kept->via.str.ptr : "";
}

static const char *text_at(const msgpack_object *map, const char *key) {
    return text_of(unpack_key(map, key));
}

static double real_at(const msgpack_object *map, const char *key, double low, double high) {
    double real = 0;
    unpack_real(unpack_key(map, key), &real);
    return clamp(real, low, high);
}

static int32_t int_of(const msgpack_object *value, int64_t high, int64_t otherwise) {
    unpack_int(value, 0, high, &otherwise);
    return (int32_t)otherwise;
}

/* 1 + the index of the map that has this name, or 0. */
static uint32_t number_in(const msgpack_object *list, size_t count, const char *name) {
    while (count > 0 && !unpack_text_equals(unpack_key(unpack_item(list, count - 1), "name"), name)) count--;
    return (uint32_t)count;
}

static void show_game(presentation *self, uint32_t revision, orrc_game *game) {
    static const char *const panel_names[] = {ORR_PANEL_NAMES};
    const msgpack_object *map = &self->game, *panels = unpack_key(map, "panels"),
                         *teams = unpack_key(map, "team_names");
    const char **names = arena_alloc(&self->view_memory, count_up_to(teams, ORR_TEAM_MAX), sizeof *names);
    *game = (orrc_game){revision,
                        text_at(map, "title"),
                        text_at(map, "help"),
                        text_at(map, "death_message"),
                        text_at(map, "victory_message"),
                        text_at(map, "defeat_message"),
                        0,
                        names,
                        count_up_to(teams, ORR_TEAM_MAX)};
    for (size_t i = 0; i < game->team_name_count; i++) names[i] = text_of(unpack_item(teams, i));
    for (size_t i = 0; i < unpack_count(panels); i++)
        for (size_t bit = 0; bit < COUNT_OF(panel_names); bit++)
            game->panels |= (uint32_t)unpack_text_equals(unpack_item(panels, i), panel_names[bit]) << bit;
    for (size_t i = 0; i < PRESENTATION_BUTTONS; i++)
        self->button_names[i] = text_of(unpack_item(unpack_key(map, "button_names"), i));
}

static orrc_animation read_animation(const msgpack_object *list, double fps, size_t *cels_left, arena *memory) {
    orrc_animation animation = {.cel_count = count_up_to(list, *cels_left * CEL_ITEMS) / CEL_ITEMS};
    orrc_cel *cels = arena_alloc(memory, animation.cel_count, sizeof *cels);
    *cels_left -= animation.cel_count;
    for (size_t i = 0; i < animation.cel_count; i++) {
        int32_t n[CEL_ITEMS];
        for (size_t item = 0; item < CEL_ITEMS; item++)
            n[item] = int_of(unpack_item(list, i * CEL_ITEMS + item), SIDE_MAX, 0);
        cels[i] = (orrc_cel){n[0], n[1], n[2], n[3], n[4], n[5], fps > 0 ? 1 / most(fps, 0.001) : most(n[6], 1) / 1000};
        animation.seconds += cels[i].seconds;
    }
    animation.cels = cels;
    return animation;
}

static void show_sprites(presentation *self, const msgpack_object *manifest, orrc_view *view) {
    const msgpack_object *list = unpack_key(&self->art, "sprites");
    view->sprite_count = count_up_to(list, ORR_SPRITES_MAX);
    orrc_sprite *sprites = arena_alloc(&self->view_memory, view->sprite_count, sizeof *sprites);
    size_t cels_left = CELS_MAX;
    for (size_t i = 0; i < view->sprite_count; i++) {
        const msgpack_object *map = unpack_item(list, i),
                             *cut = unpack_key(unpack_key(manifest, "sprites"), text_at(map, "name"));
        orrc_sprite *sprite = &sprites[i];
        *sprite = (orrc_sprite){text_at(map, "name"),
                                int_of(unpack_key(cut, "file"), (int64_t)view->file_count - 1, -1),
                                int_of(unpack_key(cut, "width"), SIDE_MAX, 0),
                                int_of(unpack_key(cut, "height"), SIDE_MAX, 0),
                                (uint32_t)int_of(unpack_key(map, "facing"), ORRC_UPRIGHT, 0),
                                real_at(map, "angle", -100, 100),
                                real_at(map, "size", 0, 1e6),
                                real_at(map, "anchor_x", -10, 10),
                                real_at(map, "anchor_y", -10, 10)};
        unpack_bool(unpack_key(map, "smooth"), &sprite->smooth);
        orrc_animation *animations[] = {&sprite->idle, &sprite->move, &sprite->attack, &sprite->hurt, &sprite->die};
        for (size_t n = 0; n < COUNT_OF(animations); n++)
            *animations[n] = read_animation(unpack_item(unpack_key(cut, "animations"), n), real_at(map, "fps", 0, 1000),
                                            &cels_left, &self->view_memory);
        if (sprite->idle.cel_count == 0 || sprite->width == 0 || sprite->height == 0) sprite->file = -1;
    }
    view->sprites = sprites;
    view->background = number_in(list, view->sprite_count, text_at(&self->art, "background"));
}

static void show_sounds(presentation *self, const msgpack_object *manifest, orrc_view *view) {
    const msgpack_object *list = unpack_key(&self->art, "sounds");
    view->sound_count = count_up_to(list, ORR_SOUNDS_MAX);
    orrc_sound *sounds = arena_alloc(&self->view_memory, view->sound_count, sizeof *sounds);
    for (size_t i = 0; i < view->sound_count; i++) {
        const msgpack_object *map = unpack_item(list, i),
                             *clip = unpack_key(unpack_key(manifest, "sounds"), text_at(map, "name"));
        sounds[i] = (orrc_sound){text_at(map, "name"),
                                 int_of(unpack_key(clip, "file"), (int64_t)view->file_count - 1, -1),
                                 real_at(clip, "seconds", 0, 1e6),
                                 text_at(map, "event"),
                                 text_at(map, "ability"),
                                 text_at(map, "type"),
                                 false,
                                 real_at(map, "volume", 0, 1),
                                 real_at(map, "pitch_variation", 0, 0.5),
                                 real_at(map, "range", 0, 1e6)};
        unpack_bool(unpack_key(map, "own"), &sounds[i].own);
    }
    view->sounds = sounds;
    view->music = number_in(list, view->sound_count, text_at(&self->art, "music"));
}

void presentation_show(presentation *self, orrc_view *view) {
    if (self->shown && strncmp(self->manifest, view->manifest.hash, sizeof self->manifest - 1) == 0) return;
    self->shown = true;
    strncpy(self->manifest, view->manifest.hash, sizeof self->manifest - 1);
    arena_free(&self->view_memory);
    unpacker unpacker = {0};
    msgpack_object manifest = {0};
    orr_error ignored;
    if (view->manifest.data && !unpack(&unpacker, view->manifest.data, view->manifest.size, &manifest, &ignored))
        manifest = (msgpack_object){0};
    show_game(self, ++view->art_revision, &view->game);
    show_sprites(self, &manifest, view);
    show_sounds(self, &manifest, view);
    unpacker_free(&unpacker);
    view->background_rgb = int_of(unpack_key(&self->art, "background_color"), 0xffffff, -1);
    view->safe_zone = text_at(&self->art, "safe_zone");
    self->ship_sprite = (uint32_t)int_of(unpack_key(&self->art, "ship_sprite"), ORR_SPRITES_MAX, 0);
    self->bullet_sprite = (uint32_t)int_of(unpack_key(&self->art, "bullet_sprite"), ORR_SPRITES_MAX, 0);
}

void presentation_clear(presentation *self) {
    arena_free(&self->game_memory);
    arena_free(&self->art_memory);
    arena_free(&self->view_memory);
    *self = (presentation){0};
}
