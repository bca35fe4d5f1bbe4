/* Keeps a data folder to one server. The kernel drops these locks when the process dies, so none is ever stale. */
#pragma once

#include "sim/orrery.h"

typedef struct folder_lock {
    int file_fd, path_fd; /* -1 until taken. */
} folder_lock;

#define FOLDER_LOCK_NONE ((folder_lock){-1, -1})

/* The error names the process that has the folder. */
bool folder_lock_take(folder_lock *lock, const char *folder, orr_error *error);
/* Locks the folder that is at the path now, if the one that was locked has been deleted, moved or replaced. */
bool folder_lock_renew(folder_lock *lock, const char *folder, orr_error *error);
void folder_lock_release(folder_lock *lock);
