/* Whoever hears what a mode has to say. */
#pragma once

typedef enum mode_message {
    MODE_PRINTED,
    MODE_MISTAKE,     /* A handler failed, and was undone. */
    MODE_UNREPEATABLE /* Only when paranoid: restored from what it saves, it would have acted otherwise. */
} mode_message;

/* Every message is one line, which starts with a file and a line number. A mistake ends with its traceback. `hear` may
 * be NULL. */
typedef struct mode_listener {
    void (*hear)(void *context, mode_message kind, const char *message);
    void *context;
} mode_listener;
