/* A game's words, sprites and sounds, from the overview and the manifest to the view. */
#pragma once

#include "client/core/orrery_client.h"
#include "proto/pack/unpack.h"

#define PRESENTATION_BUTTONS 4

/* Starts as {0}. The overview's two keys are kept as they came, and read again whenever one or the manifest changes. */
typedef struct presentation {
    msgpack_object game, art;
    arena game_memory, art_memory, view_memory;
    bool shown;        /* The view has these two, */
    char manifest[16]; /* with the manifest whose hash starts so. */
    uint32_t ship_sprite, bullet_sprite;
    const char *button_names[PRESENTATION_BUTTONS];
} presentation;

void presentation_take(presentation *self, const msgpack_object *overview);
/* Call it once the view has its manifest. */
void presentation_show(presentation *self, orrc_view *view);
/* For a welcome or a reset too. */
void presentation_clear(presentation *self);
