#include "server/daemon/threads/room_names.h"

#include <strings.h>

#include "host/clock.h"

/* Long enough for those who were put out to stop trying, and short enough for a backend to use the name again. */
#define SHUT_S 600

/* Only a config, or an earlier release, can have made two names that differ just in case. The exact one then wins. */
void rooms_respell(const room_set *rooms, char name[ORR_NAME_SIZE]) {
    const settings *config = rooms->settings;
    if (!name[0] || rooms_find(rooms, name) || rooms_configured(rooms, name)) return;
    for (size_t i = 0; i < rooms->open.count; i++) {
        if (strcasecmp(rooms->open.items[i]->name, name) != 0) continue;
        memcpy(name, rooms->open.items[i]->name, ORR_NAME_SIZE);
        return;
    }
    if (strcasecmp(name, rooms->default_room) == 0) memcpy(name, rooms->default_room, ORR_NAME_SIZE);
    for (size_t i = 0; i < config->room_count && !settings_room(config, name); i++) {
        size_t length = strlen(config->rooms[i].name);
        if (strncasecmp(name, config->rooms[i].name, length) == 0 && (!name[length] || name[length] == '-'))
            memcpy(name, config->rooms[i].name, length);
    }
}

void rooms_keep_shut(room_set *rooms, const char *name) {
    struct shut_room *oldest = &rooms->shut[rooms->shut_count++ % COUNT_OF(rooms->shut)];
    oldest->until_s = clock_now_s() + SHUT_S;
    memcpy(oldest->name, name, strlen(name) + 1);
}

bool rooms_kept_shut(const room_set *rooms, const char *name) {
    const room_settings *original = settings_original(rooms->settings, name);
    const char *first = original ? original->name : name;
    if (rooms_configured(rooms, first) && !rooms_find(rooms, first)) return true;
    for (size_t i = 0; i < rooms->damaged.count; i++)
        if (strcasecmp(rooms->damaged.items[i], name) == 0) return true;
    for (size_t i = 0; i < COUNT_OF(rooms->shut); i++)
        if (strcasecmp(rooms->shut[i].name, name) == 0 && clock_now_s() < rooms->shut[i].until_s) return true;
    return false;
}
