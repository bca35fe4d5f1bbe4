/* Keeps a guest's token between runs, in $XDG_STATE_HOME/orrery-client. Each server has its own files, and each is
 * locked while it is in use, so a second program that runs at the same time is another guest. */
#pragma once

#include "host/address.h"
#include "proto/wire/message.h"

/* Fills in the token from the first file that is free. Returns its descriptor, or -1 if there is none. */
int guest_file_take(const address *server, char token[WIRE_TOKEN_SIZE]);
/* Writes the token to that file, or for -1 to a new one. Returns the descriptor, and says so if it fails. */
int guest_file_keep(const address *server, int descriptor, const char *token);
