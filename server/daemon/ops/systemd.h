/* systemd's notification protocol. Nothing here blocks, and without $NOTIFY_SOCKET nothing is sent. */
#pragma once

/* Once listening, and again after every reload, accepted or refused. */
void systemd_ready(const char *status);
void systemd_reloading(void);
void systemd_stopping(void);
/* Call it a few times a second or more, and only while ticks advance. It feeds the watchdog as often as that needs. */
void systemd_alive(void);
