/* What the control socket understands beside world commands. One table gives the checks, `orrery ctl help` and how
 * `orrery ctl` reads its words. */
#pragma once

#include "server/daemon/control/request.h"

/* What an admin command needs. The first two run on the main thread, and the others on their room's. */
typedef enum admin_scope {
    SCOPE_SERVER,
    SCOPE_WHOLE_SERVER, /* It takes no room, since whoever names one expects the others to be spared. */
    SCOPE_ROOM,
    SCOPE_LIVE_ROOM,
    SCOPE_REPLAY
} admin_scope;

typedef struct admin_command {
    const char *name;
    admin_scope scope;
    request_step *run;
    const char *doc;
    orr_field fields[ADMIN_FIELDS_MAX];
} admin_command;

/* NULL past the end, or if there is none. */
const admin_command *admin_command_at(size_t index);
const admin_command *admin_command_find(const char *name);
