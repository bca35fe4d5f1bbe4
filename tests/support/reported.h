#pragma once

#include "proto/json/problems.h"
#include "tests/support/process.h"

/* The problems as a user would see them, and frees them. */
static inline const char *reported(problems *problems) {
    buffer text = {0};
    problems_write(problems, &text);
    const char *kept = text_of("%s", buffer_text(&text));
    buffer_free(&text);
    problems_free(problems);
    return kept;
}
