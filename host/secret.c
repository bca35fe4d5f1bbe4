#include "host/secret.h"

#include <string.h>

#include "base/text.h"
#include "host/file.h"

#define FILE_BYTES_MAX 4096

bool secret_read_file(const char *path, buffer *secret, orr_error *error) {
    buffer bytes = {0};
    bool read = file_read(path, FILE_BYTES_MAX, &bytes, error);
    read = read && (text_decode(bytes.data, bytes.size, secret, error) || FAIL_AT(error, "%s", path));
    secret_free(&bytes);
    secret_drop_line_ending(secret);
    return read;
}

void secret_drop_line_ending(buffer *secret) {
    while (secret->size && (secret->data[secret->size - 1] == '\n' || secret->data[secret->size - 1] == '\r'))
        secret->size--;
}

void secret_free(buffer *secret) {
    if (secret->data) explicit_bzero(secret->data, secret->capacity);
    buffer_free(secret);
}
