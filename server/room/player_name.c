#include "server/room/player_name.h"

#include <unictype.h>
#include <unistr.h>

/* Unicode calls it a symbol, but it has no dots. */
#define BRAILLE_BLANK 0x2800

bool player_name_is_blank(const char *name) {
    ucs4_t character;
    for (const uint8_t *rest = (const uint8_t *)name; (rest = u8_next(&character, rest));) {
        bool invisible = uc_is_property_white_space(character) || character == BRAILLE_BLANK ||
                         uc_is_property_default_ignorable_code_point(character) ||
                         uc_is_general_category(character, UC_FORMAT);
        if (!invisible) return false;
    }
    return true;
}
