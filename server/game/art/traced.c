#include "server/game/art/traced.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "server/game/art/manifest.h"
#include "server/game/art/trace.h"

bool traces_are_in(const override *item) {
    bool found = false;
    for (size_t i = 0; item && strcmp(item->key, "terrain.shapes") == 0 && i < item->value.count; i++)
        found |= *item->value.shapes[i].add_terrain.trace != '\0';
    return found;
}

/* A sprite may not change the outline, which is hashed. So it is the sprite that must agree. */
static bool agree(const overrides *given, overrides *loaded, const char *sprite, const char *field, double wanted,
                  double unset, orr_error *error) {
    char key[ORR_KEY_SIZE];
    snprintf(key, sizeof key, "sprites.%s.%s", sprite, field);
    const override *known = overrides_find(loaded, key) ? overrides_find(loaded, key) : overrides_find(given, key);
    if (known && known->value.real != wanted && known->value.real != unset)
        return FAIL(error,
                    "%s is %g, and would have to be %g to line up with the outline; leave it out, and size both "
                    "with trace_scale",
                    key, known->value.real, wanted);
    if (wanted != unset) overrides_put(loaded, key, (orr_value){ORR_REAL, .real = wanted}, (place){0});
    return true;
}

static bool add_traced(orr_command shape, const char *named_in, const overrides *given, overrides *loaded,
                       buffer *shapes, orr_error *error) {
    __typeof__(shape.add_terrain) *fields = &shape.add_terrain;
    char *path = art_find(named_in, fields->trace);
    buffer png = {0};
    image image;
    uint8_t *pixels = art_read(path, &png, error) ? image_decode(path, &png, &image, error) : NULL;
    orr_points outlines[TRACE_OUTLINES_MAX];
    double scale = fields->trace_scale;
    size_t count = pixels ? trace_pixels(pixels, image.width, image.height, scale, outlines, &loaded->arena, error) : 0;
    if (pixels && count == 0) (void)FAIL_AT(error, "%s", path);
    bool good = count > 0 &&
                (!*fields->sprite || (agree(given, loaded, fields->sprite, "size", image.width * scale, 0, error) &&
                                      agree(given, loaded, fields->sprite, "anchor_x", 0.5, 0.5, error) &&
                                      agree(given, loaded, fields->sprite, "anchor_y", 0.5, 0.5, error)));
    memset(fields->trace, 0, sizeof fields->trace);
    fields->trace_scale = 1;
    for (size_t i = 0; good && i < count; i++, fields->id = 0) {
        fields->outline = outlines[i];
        buffer_append(shapes, &shape, sizeof shape);
    }
    free(pixels);
    buffer_free(&png);
    free(path);
    return good;
}

void traces_take(const orr_config *config, overrides *loaded) {
    if (!overrides_find(loaded, "terrain.shapes")) return;
    orr_value shapes = orr_config_get(config, "terrain.shapes");
    overrides_put(loaded, "terrain.shapes", shapes, (place){0});
    for (size_t i = 0; i < shapes.count; i++) {
        char key[ORR_KEY_SIZE];
        snprintf(key, sizeof key, "sprites.%s.size", shapes.shapes[i].add_terrain.sprite);
        if (orr_config_number(config, key) > 0) overrides_put(loaded, key, orr_config_get(config, key), (place){0});
    }
}

bool traces_load(const overrides *given, overrides *loaded, problems *problems) {
    const override *list = overrides_find(given, "terrain.shapes");
    if (!traces_are_in(list)) return true;
    buffer shapes = {0};
    bool good = true;
    for (size_t i = 0; i < list->value.count; i++) {
        const orr_command *shape = &list->value.shapes[i];
        orr_error error;
        if (!*shape->add_terrain.trace)
            buffer_append(&shapes, shape, sizeof *shape);
        else if (!add_traced(*shape, place_file(list->place), given, loaded, &shapes, &error))
            good = PROBLEM(problems, list->place, "terrain.shapes[%zu] cannot be traced: %s", i, error.message);
    }
    overrides_put(loaded, list->key,
                  (orr_value){ORR_SHAPES, shapes.size / sizeof(orr_command), .shapes = (void *)shapes.data},
                  list->place);
    buffer_free(&shapes);
    return good;
}
