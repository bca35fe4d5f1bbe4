#include "base/text.h"

#include <iconv.h>

#include "base/utf8.h"

bool text_is_utf16(const uint8_t *bytes, size_t size) {
    return size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
}

bool text_decode(const uint8_t *bytes, size_t size, buffer *out, orr_error *error) {
    if (!text_is_utf16(bytes, size)) {
        size_t mark = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        if (size > mark) buffer_append(out, bytes + mark, size - mark);
        return true;
    }
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) return FAIL(error, "this system cannot read UTF-16; save the file as UTF-8");
    size_t left = size, room = 2 * size;
    char *from = (char *)bytes, *to = (char *)buffer_reserve(out, room);
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    out->size += 2 * size - room;
    return left == 0 || FAIL(error, "the UTF-16 is damaged or cut short at byte %zu", size - left);
}

void text_append_printable(buffer *out, const char *text) {
    size_t size = strlen(text);
    utf8_make_printable(memcpy(buffer_reserve(out, size + 1), text, size + 1));
    out->size += size;
}
