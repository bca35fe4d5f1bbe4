/* The browser client, compiled in by scripts/embed from the list in client/web/meson.build. */
#pragma once

#include <stddef.h>

typedef struct web_file {
    const char *path; /* Such as "/index.html". */
    const unsigned char *bytes;
    size_t size;
} web_file;

/* Ends with {0}. */
extern const web_file web_files[];
