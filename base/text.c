#include "base/text.h"

#include <iconv.h>

#include "base/memory.h"
#include "base/utf8.h"

#define BYTE_ORDER_MARK 0xfeff

typedef struct encoding {
    const char *name;
    size_t unit_size;
    bool big_endian;
} encoding;

/* JSON opens with an ASCII character, so the zero bytes beside it give the encoding away even without a mark. */
static bool opens_in(const encoding *form, const uint8_t *bytes, size_t size) {
    if (size < form->unit_size) return false;
    uint32_t first = 0;
    for (size_t i = 0; i < form->unit_size; i++)
        first = first << 8 | bytes[form->big_endian ? i : form->unit_size - 1 - i];
    return first == BYTE_ORDER_MARK || (first > 0 && first < 0x80);
}

static bool convert(const encoding *form, const uint8_t *bytes, size_t size, buffer *out) {
    iconv_t converter = iconv_open("UTF-8", form->name);
    if ((intptr_t)converter == -1) return false;
    size_t room = 2 * size;
    char *from = (char *)bytes, *to = (char *)buffer_reserve(out, room);
    while (iconv(converter, &from, &size, &to, &room) == (size_t)-1) {
        size_t skipped = size < form->unit_size ? size : form->unit_size;
        from += skipped;
        size -= skipped;
        *to++ = '\xff';
        room--;
    }
    out->size = (size_t)(to - (char *)out->data);
    iconv_close(converter);
    return true;
}

bool text_from_wide(const uint8_t *bytes, size_t size, buffer *out) {
    static const encoding forms[] = {
        {"UTF-32LE", 4, false}, {"UTF-32BE", 4, true}, {"UTF-16LE", 2, false}, {"UTF-16BE", 2, true}};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (opens_in(&forms[i], bytes, size)) return convert(&forms[i], bytes, size, out);
    return false;
}

void text_append_printable(buffer *out, const char *text) {
    size_t size = strlen(text);
    utf8_make_printable(memcpy(buffer_reserve(out, size + 1), text, size + 1));
    out->size += size;
}
