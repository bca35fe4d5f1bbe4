/* Passwords, tickets and keys in files. The server and its clients must read the same file as the same text. */
#pragma once

#include "base/buffer.h"
#include "sim/orrery.h"

/* Fills an empty `secret`, less what an editor adds: a wide encoding, a BOM, a line ending. */
bool secret_read_file(const char *path, buffer *secret, orr_error *error);
void secret_drop_line_ending(buffer *secret);
/* Wipes the bytes, and frees them. */
void secret_free(buffer *secret);
