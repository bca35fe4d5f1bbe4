#include "client/view/paint/bidi.h"

#include <fribidi.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/utf8.h"

/* Leaves out overrides and embeddings, by which a name could reverse the rest of its line. */
static int decode(const char *text, FriBidiChar *characters, bool *has_left_to_right) {
    int count = 0;
    for (size_t left = strlen(text); left > 0;) {
        uint32_t character = 0;
        size_t size = utf8_decode(text, left, &character);
        if (size == 0) character = 0xfffd, size = 1;
        text += size;
        left -= size;
        FriBidiCharType type = fribidi_get_bidi_type(character);
        if (FRIBIDI_IS_EXPLICIT(type) || FRIBIDI_IS_ISOLATE(type)) continue;
        *has_left_to_right |= type == FRIBIDI_TYPE_LTR;
        characters[count++] = character;
    }
    return count;
}

char *bidi_arrange(const char *text) {
    size_t capacity = strlen(text) + 1;
    FriBidiChar *logical = mem_alloc(2 * capacity, sizeof *logical), *visual = logical + capacity;
    bool has_left_to_right = false;
    int count = decode(text, logical, &has_left_to_right);
    /* Our sentences run from the left, even one that opens with a Hebrew name. A name by itself runs its own way. */
    FriBidiParType direction = has_left_to_right ? FRIBIDI_PAR_LTR : FRIBIDI_PAR_ON;
    if (!fribidi_log2vis(logical, count, &direction, visual, NULL, NULL, NULL)) visual = logical;
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (visual[i] != FRIBIDI_CHAR_FILL)
            visual[kept++] = visual[i]; /* What a ligature leaves of its second letter. */
    char *arranged = mem_alloc(capacity, 4);
    fribidi_unicode_to_charset(FRIBIDI_CHAR_SET_UTF8, visual, kept, arranged);
    free(logical);
    return arranged;
}
