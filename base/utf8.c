#include "base/utf8.h"

#include <string.h>

enum { CHARACTER_MAX = 0x10ffff, CHARACTER_BYTES_MAX = 4 };

static bool is_character(uint32_t code) {
    return code <= CHARACTER_MAX && (code < 0xd800 || code > 0xdfff);
}

static size_t encoded_size(uint32_t character) {
    return character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
}

size_t utf8_decode(const char *text, size_t size, uint32_t *character) {
    const uint8_t *bytes = (const uint8_t *)text;
    *character = bytes[0];
    if (bytes[0] < 0x80) return 1;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || length > size) return 0;
    uint32_t code = bytes[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    *character = code;
    return is_character(code) && encoded_size(code) == length ? length : 0;
}

bool utf8_valid(const uint8_t *bytes, size_t size) {
    for (size_t at = 0; at < size;) {
        uint32_t character;
        size_t length = utf8_decode((const char *)bytes + at, size - at, &character);
        if (length == 0) return false;
        at += length;
    }
    return true;
}

/* 0 for a control character too. That includes the C1 range, which terminals obey. */
static size_t printable_size(const char *text) {
    uint32_t character;
    size_t size = utf8_decode(text, strnlen(text, CHARACTER_BYTES_MAX), &character);
    return character >= 0x20 && (character < 0x7f || character >= 0xa0) ? size : 0;
}

bool utf8_is_printable(const char *text) {
    for (size_t size; *text; text += size)
        if (!(size = printable_size(text))) return false;
    return true;
}

bool utf8_is_layout_control(uint32_t character) {
    static const uint32_t ranges[][2] = {{0x061c, 0x061c}, {0x200b, 0x200b}, {0x200e, 0x200f}, {0x2028, 0x202e},
                                         {0x2060, 0x206f}, {0xfeff, 0xfeff}, {0xfff9, 0xfffb}};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges && character >= ranges[i][0]; i++)
        if (character <= ranges[i][1]) return true;
    return false;
}

void utf8_make_printable(char *text) {
    while (*text) {
        uint32_t character;
        size_t size = printable_size(text);
        if (size > 0 && utf8_decode(text, size, &character) && utf8_is_layout_control(character)) size = 0;
        if (size == 0) *text = '?';
        text += size ? size : 1;
    }
}

void utf8_make_plain(char *text) {
    char *out = text;
    for (const char *at = text; *at;) {
        uint32_t character;
        size_t size = utf8_decode(at, strnlen(at, CHARACTER_BYTES_MAX), &character);
        if (size > 0 && (character == ' ' || printable_size(at) == 0)) {
            if (out > text) *out++ = ' ';
        } else if (size > 0 && !utf8_is_layout_control(character)) {
            memmove(out, at, size);
            out += size;
        }
        at += size ? size : 1;
    }
    while (out > text && out[-1] == ' ') out--;
    *out = '\0';
}
