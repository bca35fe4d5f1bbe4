#include "server/game/replay/mode_compare.h"

static bool commands_equal(const orr_command *a, const orr_command *b) {
    if (!a || !b || a->type != b->type) return false;
    const orr_field *field;
    for (size_t i = 0; (field = orr_schema_field(orr_command_schema(a->type), i)); i++)
        if (!orr_value_equal(orr_command_get(a, field), orr_command_get(b, field))) return false;
    return true;
}

bool mode_differs(const mode *mode, const match *stepped, const orrlog_tick *step, mode_difference *found) {
    for (size_t given = 0, recorded = 0;; given++, recorded++) {
        while (given < stepped->mode_commands && !stepped->results[given].accepted) given++;
        *found =
            (mode_difference){recorded < step->mode_commands ? &step->commands[recorded] : NULL, .index = recorded};
        if (given < stepped->mode_commands) {
            found->given = &stepped->commands[given];
            found->given_at = mode_commands_given(mode)->items[given].at;
        }
        if (!found->recorded && !found->given) return false;
        if (!commands_equal(found->recorded, found->given)) return true;
    }
}
