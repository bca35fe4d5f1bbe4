/* systemd's notification protocol. Nothing here blocks, and without $NOTIFY_SOCKET nothing is sent. */
#pragma once

#include "base/error.h"

/* Once listening, and again after every reload, accepted or refused. */
void systemd_ready(const char *status);
void systemd_reloading(void);
void systemd_stopping(void);
/* Call it a few times a second or more, and only while ticks advance. It feeds the watchdog as often as that needs. */
void systemd_alive(void);
/* For a reload. Refuses a secret that systemd copied at the start, from LoadCredential= or into the environment.
 * `path` is empty if the variable is to be used. */
bool systemd_check_secret(const char *path, const char *variable, orr_error *error);
