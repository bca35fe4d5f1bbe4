/* What programs built against a released orrery.h rely on. If one of these fails, mend the change and not the number:
 * put a new member last, and take its size out of `reserved`. */
#include "sim/orrery.h"

#define PIN_VALUE(expression, value) _Static_assert((expression) == (value), #expression " is fixed by the API")
/* A struct's size, and the offset of a late member, which moves if anything is put before it. */
#define PIN(type, size, member, offset) \
    PIN_VALUE(sizeof(type), size);      \
    PIN_VALUE(offsetof(type, member), offset)

#ifdef __LP64__
PIN(orr_error, 608, field, 512);
PIN(orr_point, 16, y, 8);
PIN(orr_box, 32, max_y, 24);
PIN(orr_score, 16, score, 8);
PIN(orr_value, 24, integer, 16);
PIN(orr_input, 48, compress, 25);
PIN(orr_multipliers, 80, speed, 32);
PIN(orr_points, 16, count, 8);
PIN(orr_command, 192, input, 16);
PIN(orr_event, 224, name, 152);
PIN(orr_events, 16, count, 8);
PIN(orr_result, 640, error, 16);
PIN(orr_hash, 136, systems, 8);
PIN(orr_status, 240, config_edits, 168);
PIN(orr_ripple, 24, nz, 20);
PIN(orr_entity, 296, ship.input, 200);
PIN(orr_particle, 20, life_s, 16);
PIN(orr_burst, 20568, particles, 88);

/* Only the library makes these two, so they may grow. */
PIN_VALUE(offsetof(orr_field, cosmetic), 89);
PIN_VALUE(offsetof(orr_schema, system), 32);
#endif

/* The last of each enum when it was released, and a bound that callers size arrays by. */
PIN_VALUE(ORR_ANY, 10);
PIN_VALUE(ORR_FIXED, 2);
PIN_VALUE(ORR_ROID, 6);
PIN_VALUE(ORR_ALL_LAYERS, 3);
PIN_VALUE(ORR_CMD_SET, 21);
PIN_VALUE(ORR_EVENT_EMIT, 16);
PIN_VALUE(ORR_MERGE_NEARBY, 2);
PIN_VALUE(ORR_CAUSE_COMMAND, 3);
PIN_VALUE(ORR_ENDING_TIME, 1);
PIN_VALUE(ORR_INTERMISSION, 1);
PIN_VALUE(ORR_RIPPLES_MAX, 8);
