/* The browser client, compiled in by scripts/embed from the list in client/web/meson.build. */
#pragma once

#include <stddef.h>

typedef struct web_file {
    const char *path; /* Such as "/index.html". */
    const unsigned char *gzipped;
    size_t gzipped_size, size;
} web_file;

/* Ends with {0}. */
extern const web_file web_files[];
/* A hash of them all. The page asks for each as VERSION/PATH, which therefore never changes. */
extern const char web_version[];
