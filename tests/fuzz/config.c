/* Any bytes are either refused with a reason, or are settings that print and read back the same. */
#include <stdlib.h>

#include "server/daemon/settings/settings.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static bool reprint(const uint8_t *bytes, size_t size, buffer *out) {
    settings settings = settings_default();
    problems problems = {0};
    bool ok = settings_read(&settings, bytes, size, "fuzz", &problems);
    ok &= settings_check(&settings, &problems);
    if (ok != (problems.count == 0)) abort();
    if (ok) settings_write(&(json_writer){.out = out}, NULL, &settings);
    problems_free(&problems);
    settings_free(&settings);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    buffer first = {0}, second = {0};
    if (reprint(bytes, size, &first) &&
        (!reprint(first.data, first.size, &second) || strcmp(buffer_text(&first), buffer_text(&second)) != 0))
        abort();
    buffer_free(&first);
    buffer_free(&second);
    return 0;
}
