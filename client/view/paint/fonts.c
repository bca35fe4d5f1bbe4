#include "client/view/paint/fonts.h"

#include <SDL_ttf.h>
#include <fontconfig/fontconfig.h>

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "client/view/paint/bidi.h"

#define LINES_KEPT 512
#define SIZE_MIN_PX 6
#define SIZE_MAX_PX 400

typedef struct kept_line {
    char *text;
    int size;
    bool bold;
    uint64_t last_use;
    lettering lettering;
} kept_line;

struct fonts {
    SDL_Renderer *renderer;
    TTF_Font *regular, *bold;
    FcConfig *system; /* NULL if the user chose the font. */
    kept_line lines[LINES_KEPT];
    uint64_t uses;
};

static TTF_Font *open_system_font(FcConfig *system, const char *description, const FcCharSet *needed) {
    FcPattern *wanted = FcNameParse((const FcChar8 *)description);
    if (needed) FcPatternAddCharSet(wanted, FC_CHARSET, needed);
    FcConfigSubstitute(system, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcPattern *match = FcFontMatch(system, wanted, &result);
    FcChar8 *path = NULL;
    bool found = match && FcPatternGetString(match, FC_FILE, 0, &path) == FcResultMatch;
    TTF_Font *font = found ? TTF_OpenFont((const char *)path, SIZE_MIN_PX) : NULL;
    if (match) FcPatternDestroy(match);
    FcPatternDestroy(wanted);
    return font;
}

static bool open_faces(fonts *fonts, const char *path, orr_error *error) {
    if (path) {
        fonts->regular = TTF_OpenFont(path, SIZE_MIN_PX);
        fonts->bold = TTF_OpenFont(path, SIZE_MIN_PX);
        if (!fonts->regular || !fonts->bold)
            return FAIL(error, "%s: cannot read it as a font: %s", path, TTF_GetError());
        TTF_SetFontStyle(fonts->bold, TTF_STYLE_BOLD);
        return true;
    }
    fonts->system = FcInitLoadConfigAndFonts();
    if (fonts->system) {
        fonts->regular = open_system_font(fonts->system, "DejaVu Sans,sans", NULL);
        fonts->bold = open_system_font(fonts->system, "DejaVu Sans,sans:bold", NULL);
    }
    return (fonts->regular && fonts->bold) || FAIL(error, "found no font: install DejaVu Sans, or give --font FILE");
}

fonts *fonts_open(SDL_Renderer *renderer, const char *path, orr_error *error) {
    if (TTF_Init() != 0) {
        error_set(error, "cannot start SDL_ttf: %s", TTF_GetError());
        return NULL;
    }
    fonts *fonts = mem_alloc(1, sizeof *fonts);
    fonts->renderer = renderer;
    if (open_faces(fonts, path, error)) return fonts;
    fonts_close(fonts);
    return NULL;
}

static void forget(kept_line *line) {
    if (line->lettering.texture) SDL_DestroyTexture(line->lettering.texture);
    free(line->text);
}

void fonts_close(fonts *fonts) {
    if (!fonts) return;
    for (size_t i = 0; i < LINES_KEPT; i++) forget(&fonts->lines[i]);
    TTF_CloseFont(fonts->regular);
    TTF_CloseFont(fonts->bold);
    if (fonts->system) FcConfigDestroy(fonts->system);
    TTF_Quit();
    free(fonts);
}

/* The system's best font for a line that has characters which the usual one lacks; else NULL. */
static TTF_Font *open_fallback(const fonts *fonts, TTF_Font *usual, const char *text) {
    FcCharSet *needed = FcCharSetCreate();
    bool lacking = false;
    uint32_t character = 0;
    for (size_t size = 0; *text && (size = utf8_decode(text, strlen(text), &character)) > 0; text += size) {
        FcCharSetAddChar(needed, character);
        lacking |= !TTF_GlyphIsProvided32(usual, character);
    }
    TTF_Font *found = lacking && fonts->system ? open_system_font(fonts->system, "sans:outline=true", needed) : NULL;
    FcCharSetDestroy(needed);
    return found;
}

static lettering render(const fonts *fonts, const char *text, int size, bool bold) {
    TTF_Font *usual = bold ? fonts->bold : fonts->regular, *fallback = open_fallback(fonts, usual, text);
    TTF_Font *font = fallback ? fallback : usual;
    TTF_SetFontSize(font, size);
    char *arranged = bidi_arrange(text);
    SDL_Surface *surface = TTF_RenderUTF8_Blended(font, arranged, (SDL_Color){255, 255, 255, 255});
    TTF_CloseFont(fallback);
    free(arranged);
    if (!surface) return (lettering){0};
    lettering made = {SDL_CreateTextureFromSurface(fonts->renderer, surface), surface->w, surface->h};
    SDL_FreeSurface(surface);
    return made;
}

lettering fonts_letter(fonts *fonts, const char *text, double size, bool bold) {
    int size_px = (int)lround(clamp(size, SIZE_MIN_PX, SIZE_MAX_PX));
    kept_line *stalest = fonts->lines;
    for (kept_line *line = fonts->lines; line < fonts->lines + LINES_KEPT; line++) {
        if (line->size == size_px && line->bold == bold && strcmp(line->text, text) == 0) {
            line->last_use = ++fonts->uses;
            return line->lettering;
        }
        if (line->last_use < stalest->last_use) stalest = line;
    }
    forget(stalest);
    *stalest = (kept_line){mem_text(text), size_px, bold, ++fonts->uses, render(fonts, text, size_px, bold)};
    return stalest->lettering;
}
