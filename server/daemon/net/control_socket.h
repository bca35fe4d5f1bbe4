/* Both ends of the Unix socket in a data folder. Each returns a descriptor, or -1. */
#pragma once

#include "sim/orrery.h"

#define CONTROL_SOCKET_NAME "control.sock"

/* Only its owner may connect. Hold the folder's lock, because this replaces the socket that a crash left behind. */
int control_socket_bind(const char *folder, orr_error *error);
int control_socket_connect(const char *folder, orr_error *error);
