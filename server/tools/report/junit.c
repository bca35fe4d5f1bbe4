#include "server/tools/report/junit.h"

#include "base/utf8.h"
#include "host/file.h"

/* A file's name may hold bytes that XML cannot, even as references; those become '?'. */
static void append_escaped(buffer *out, const char *text) {
    for (size_t left = strlen(text), size; left > 0; text += size, left -= size) {
        uint32_t character = 0;
        size = utf8_decode(text, left, &character);
        if (size == 0 || (character < 0x20 && character != '\n') || character == 0xfffe || character == 0xffff) {
            buffer_append_text(out, "?");
            size += size == 0;
        } else if (character < 0x80 && strchr("<>&\"", (int)character)) {
            buffer_format(out, "&#%u;", character);
        } else {
            buffer_append(out, text, size);
        }
    }
}

void junit_add_case(buffer *cases, const char *suite, const report_case *result, const char *message, double seconds) {
    buffer_format(cases, "    <testcase classname=\"%s\" time=\"%.3f\" name=\"", suite, seconds);
    append_escaped(cases, result->path);
    if (result->outcome == EXIT_OK) {
        buffer_append_text(cases, "\"/>\n");
        return;
    }
    const char *element = result->outcome == EXIT_DIFFERENT ? "failure" : "error";
    buffer_format(cases, "\">\n      <%s message=\"", element);
    append_escaped(cases, message);
    buffer_append_text(cases, "\">");
    append_escaped(cases, result->details ? result->details : "");
    buffer_format(cases, "</%s>\n    </testcase>\n", element);
}

bool junit_write(const char *path, const char *suite, junit_totals totals, const buffer *cases, orr_error *error) {
    buffer xml = {0};
    buffer_append_text(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    buffer_format(&xml, "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n",
                  suite, totals.tests, totals.failures, totals.errors, totals.seconds);
    buffer_append(&xml, cases->data, cases->size);
    buffer_append_text(&xml, "  </testsuite>\n</testsuites>\n");
    bool written = file_replace(path, xml.data, xml.size, 0666, error);
    buffer_free(&xml);
    return written;
}
