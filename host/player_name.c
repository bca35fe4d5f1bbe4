#include "host/player_name.h"

#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

/* Unicode calls it a symbol, but it has no dots. */
#define BRAILLE_BLANK 0x2800

static bool is_invisible(ucs4_t character) {
    return uc_is_property_white_space(character) || character == BRAILLE_BLANK ||
           uc_is_property_default_ignorable_code_point(character) || uc_is_general_category(character, UC_FORMAT);
}

/* From its first visible character to its last. */
static const uint8_t *trim(const char *name, size_t *size) {
    const uint8_t *first = NULL, *end = NULL;
    ucs4_t character;
    for (const uint8_t *at = (const uint8_t *)name, *next; (next = u8_next(&character, at)); at = next) {
        if (is_invisible(character)) continue;
        if (!first) first = at;
        end = next;
    }
    *size = first ? (size_t)(end - first) : 0;
    return first ? first : (const uint8_t *)name;
}

bool player_name_is_blank(const char *name) {
    size_t size;
    trim(name, &size);
    return size == 0;
}

bool player_name_matches(const char *name, const char *typed) {
    size_t name_size, typed_size;
    const uint8_t *a = trim(name, &name_size), *b = trim(typed, &typed_size);
    int order;
    return u8_casecmp(a, name_size, b, typed_size, NULL, UNINORM_NFD, &order) == 0 && order == 0;
}
