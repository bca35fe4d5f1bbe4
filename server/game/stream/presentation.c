#include "server/game/stream/presentation.h"

#include <stdio.h>

#include "base/memory.h"
#include "server/game/stream/stock.h"

static void put_text(pack_list *map, const char *key, const char *text) {
    if (*text) pack_text(pack_key(map, key), text);
}

static void put_real(pack_list *map, const char *key, double real) {
    if (real != 0) pack_real(pack_key(map, key), real);
}

/* Texts and lists of them, unless they are empty. `names` ends with NULL. */
static void put_tunables(pack_list *map, const orr_config *config, const char *const *names) {
    for (; *names; names++) {
        char key[ORR_KEY_SIZE];
        snprintf(key, sizeof key, "game.%s", *names);
        orr_value value = orr_config_get(config, key);
        if (value.type == ORR_TEXT) put_text(map, *names, value.text);
        if (value.type != ORR_TEXTS || value.count == 0) continue;
        buffer *out = pack_key(map, *names);
        pack_array(out, value.count);
        for (size_t i = 0; i < value.count; i++) pack_text(out, value.texts[i]);
    }
}

static void put_sprites(pack_list *art, const orr_config *config) {
    pack_list list = {0}, map = {0};
    orr_sprite sprite;
    for (size_t i = 0; orr_sprite_at(config, i, &sprite); i++) {
        put_text(&map, "name", sprite.name);
        pack_int(pack_key(&map, "facing"), sprite.facing);
        put_real(&map, "size", sprite.size);
        put_real(&map, "anchor_x", sprite.anchor_x);
        put_real(&map, "anchor_y", sprite.anchor_y);
        put_real(&map, "angle", sprite.angle);
        put_real(&map, "fps", sprite.fps);
        if (sprite.smooth) pack_bool(pack_key(&map, "smooth"), true);
        pack_list_as_map(pack_item(&list), &map);
    }
    if (list.count > 0) pack_list_as_array(pack_key(art, "sprites"), &list);
    pack_list_free(&list);
    pack_list_free(&map);
}

static void put_sounds(pack_list *art, const orr_config *config) {
    pack_list list = {0}, map = {0};
    orr_sound sound;
    for (size_t i = 0; orr_sound_at(config, i, &sound); i++) {
        put_text(&map, "name", sound.name);
        put_text(&map, "event", sound.event);
        put_text(&map, "ability", sound.ability);
        put_text(&map, "type", sound.type);
        put_real(&map, "volume", sound.volume);
        put_real(&map, "pitch_variation", sound.pitch_variation);
        put_real(&map, "range", sound.range);
        if (sound.own) pack_bool(pack_key(&map, "own"), true);
        pack_list_as_map(pack_item(&list), &map);
    }
    if (list.count > 0) pack_list_as_array(pack_key(art, "sounds"), &list);
    pack_list_free(&list);
    pack_list_free(&map);
}

/* A game has one manifest, so the stock sounds are only for one with no files and no sounds of its own. */
static const orr_config *heard_as(const orr_config *config) {
    bool has_art = *orr_config_get(config, "game.manifest").text || orr_sound_at(config, 0, &(orr_sound){0});
    return has_art ? config : stock_under(config);
}

static void put_art(pack_list *art, const orr_config *config) {
    put_tunables(art, config, (const char *const[]){"music", "background", "safe_zone", NULL});
    orr_value color = orr_config_get(config, "game.background_color");
    if (color.count == 3)
        pack_int(pack_key(art, "background_color"),
                 color.integers[0] << 16 | color.integers[1] << 8 | color.integers[2]);
    /* A game with no bodies is sent no `types`, which would say these. */
    orr_body plain;
    orr_ability gun;
    if (orr_body_at(config, 0, &plain) && plain.sprite) pack_int(pack_key(art, "ship_sprite"), plain.sprite);
    if (orr_ability_at(config, 0, &gun) && gun.sprite) pack_int(pack_key(art, "bullet_sprite"), gun.sprite);
    put_sprites(art, config);
    put_sounds(art, heard_as(config));
}

static void repack(buffer *packed, pack_list *map) {
    if (map->count == 0 && packed->size == 0) return;
    packed->size = 0;
    pack_list_as_map(packed, map);
}

static void put_packed(delta_table *facts, const char *key, const buffer *packed) {
    if (packed->size > 0) buffer_append(delta_table_entry(facts, key), packed->data, packed->size);
}

void presentation_put(presentation *self, delta_table *facts, const orr_config *config, uint64_t config_edits) {
    static const char *const words[] = {"title",           "help",           "death_message",
                                        "victory_message", "defeat_message", "panels",
                                        "button_names",    "team_names",     NULL};
    if (self->config_edits != config_edits) {
        pack_list map = {0};
        put_tunables(&map, config, words);
        repack(&self->game, &map);
        put_art(&map, config);
        repack(&self->art, &map);
        pack_list_free(&map);
        const char *manifest = orr_config_get(heard_as(config), "game.manifest").text;
        if (*manifest || self->manifest.size > 0) {
            self->manifest.size = 0;
            pack_text(&self->manifest, manifest);
        }
        self->config_edits = config_edits;
    }
    put_packed(facts, "game", &self->game);
    put_packed(facts, "art", &self->art);
    put_packed(facts, "manifest", &self->manifest);
}

void presentation_free(presentation *self) {
    buffer_free(&self->game);
    buffer_free(&self->art);
    buffer_free(&self->manifest);
}
