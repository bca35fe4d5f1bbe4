#include "server/game/stream/stock.h"

#include <stdio.h>

#include "base/memory.h"
#include "server/game/content/content.h"
#include "server/game/files/restore.h"

static const struct {
    const char *event, *file;
    double volume, pitch_variation;
    bool own;
} sounds[] = {
    {"use", "stock:shot", 0.2, 0.08},
    {"hit", "stock:hit", 0.2, 0.2},
    {"bounce", "stock:bounce", 0.4, 0.1},
    {"roid_broken", "stock:pop", 0.35, 0.2},
    {"asteroid_broken", "stock:explosion", 0.6, 0.2},
    {"death", "stock:death", 0.8},
    {"respawn", "stock:respawn", 0.4, .own = true},
    {"pickup", "stock:pickup", 0.2, 0.12, .own = true},
    {"level_up", "stock:level_up", 0.5, .own = true},
    {"talent", "stock:chime", 0.6},
    {"compress", "stock:crush", 0.7},
    {"round_start", "stock:start", 0.5},
    {"round_over", "stock:finish", 0.6},
};

/* It never changes once the rooms' threads have started. */
static orr_config *stock;

static void put(overrides *list, const char *sound, const char *field, orr_value value) {
    char key[ORR_KEY_SIZE];
    snprintf(key, sizeof key, "sounds.%s.%s", sound, field);
    overrides_put(list, key, value, (place){0});
}

bool stock_load(orr_error *error) {
    stock = orr_config_create();
    orr_config_set(stock, "game.title", (orr_value){ORR_TEXT, .text = "Break the ring"}, error);
    orr_config_set(stock, "game.help",
                   (orr_value){ORR_TEXT, .text = "Shoot asteroids to level up, and break the whole ring to win."},
                   error);
    overrides tunables = {0};
    for (size_t i = 0; i < COUNT_OF(sounds); i++) {
        const char *name = sounds[i].event;
        put(&tunables, name, "file", (orr_value){ORR_TEXT, .text = sounds[i].file});
        put(&tunables, name, "event", (orr_value){ORR_TEXT, .text = sounds[i].event});
        put(&tunables, name, "volume", (orr_value){ORR_REAL, .real = sounds[i].volume});
        put(&tunables, name, "pitch_variation", (orr_value){ORR_REAL, .real = sounds[i].pitch_variation});
        put(&tunables, name, "own", (orr_value){ORR_BOOL, .boolean = sounds[i].own});
    }
    problems found = {0};
    if (content_load_into(&tunables, &found)) overrides_apply(&tunables, stock, &found);
    manifest_of(stock); /* Holds the files for good. */
    overrides_free(&tunables);
    return problems_conclude(&found, error);
}

const orr_config *stock_under(const orr_config *config) {
    return stock && orr_config_number(config, "ring.count") > 0 ? stock : config;
}
