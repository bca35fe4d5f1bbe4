/* Sends to many sockets in one system call, through io_uring. Any thread may use it. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define BATCH_SENDS_MAX 256
/* The most descriptors that it opens, for the whole process. */
#define BATCH_RINGS_MAX 8

typedef struct batched_send {
    int descriptor;
    const uint8_t *bytes;
    size_t size;
    ssize_t result; /* The bytes sent, or minus the error's number. */
} batched_send;

/* One plain send, which never blocks. Returns what `result` would be. */
ssize_t plain_send(int descriptor, const uint8_t *bytes, size_t size);
/* Never blocks, and is done with the bytes when it returns. A socket may appear only once. */
void batch_send(batched_send *sends, size_t count);
