#include "proto/base/utf8.h"

enum { BYTE_ORDER_MARK = 0xfeff, CHARACTER_MAX = 0x10ffff, NEVER_IN_UTF8 = 0xff };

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

static void append_character(buffer *out, uint32_t code) {
    uint8_t bytes[4] = {NEVER_IN_UTF8};
    size_t length = is_character(code) ? encoded_size(code) : 1;
    if (is_character(code)) {
        for (size_t i = length - 1; i > 0; i--, code >>= 6) bytes[i] = (uint8_t)(0x80 | (code & 0x3f));
        bytes[0] = (uint8_t)(length == 1 ? code : 0xff00u >> length | code);
    }
    buffer_append(out, bytes, length);
}

typedef struct wide_form {
    size_t width;
    bool big_endian;
} wide_form;

static uint32_t unit_at(const uint8_t *bytes, wide_form form) {
    uint32_t unit = 0;
    for (size_t i = 0; i < form.width; i++) unit = unit << 8 | bytes[form.big_endian ? i : form.width - 1 - i];
    return unit;
}

static void convert(const uint8_t *bytes, size_t size, wide_form form, buffer *out) {
    for (size_t at = 0; at + form.width <= size; at += form.width) {
        uint32_t code = unit_at(bytes + at, form);
        bool pairs = form.width == 2 && code >> 10 == 0x36 && at + 4 <= size;
        if (pairs && unit_at(bytes + at + 2, form) >> 10 == 0x37) {
            at += 2;
            code = 0x10000 + ((code & 0x3ff) << 10 | (unit_at(bytes + at, form) & 0x3ff));
        }
        append_character(out, code);
    }
    if (size % form.width) append_character(out, UINT32_MAX);
}

/* JSON opens with an ASCII character, so the zero bytes beside it give the encoding away even without a BOM. */
bool utf8_from_wide(const uint8_t *bytes, size_t size, buffer *out) {
    static const wide_form forms[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        uint32_t first = size >= forms[i].width ? unit_at(bytes, forms[i]) : 0;
        if (first != BYTE_ORDER_MARK && (first == 0 || first >= 0x80)) continue;
        convert(bytes, size, forms[i], out);
        return true;
    }
    return false;
}

void utf8_append_printable(buffer *out, const char *text) {
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t character;
        size_t size = utf8_decode(text, (size_t)(end - text), &character);
        bool printable = size > 0 && character >= 0x20 && (character < 0x7f || character >= 0xa0);
        buffer_append(out, printable ? text : "?", printable ? size : 1);
        text += size ? size : 1;
    }
}
