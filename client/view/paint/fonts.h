/* Lines of text as white textures. Recent ones are kept, since most of a frame's words are the last frame's. */
#pragma once

#include <SDL.h>

#include "sim/orrery.h"

#define FONTS_TEXT_SIZE 512

typedef struct fonts fonts;

typedef struct lettering {
    SDL_Texture *texture; /* NULL for no text. */
    double width, height;
} lettering;

/* With no `path`, asks the system for DejaVu Sans or the nearest thing to it. */
fonts *fonts_open(SDL_Renderer *renderer, const char *path, orr_error *error);
void fonts_close(fonts *fonts);
/* `size` is in pixels. Borrowed until the next call. */
lettering fonts_letter(fonts *fonts, const char *text, double size, bool bold);
