/* A mode's own tunables. The rules never read them. They are here so that they are set, logged and saved as any is. */
#include "sim/tables/named.h"

typedef struct param_type {
    char name[ORR_NAME_SIZE];
    held_value value;
} param_type;

static const field param_fields[] = {
    {{.name = "",
      .doc = "A param of the mode: a number, true or false, or text.",
      .type = ORR_ANY,
      RANGE(-DBL_MAX, DBL_MAX),
      .length_max = HELD_TEXT_SIZE - 1,
      .cosmetic = true},
     .offset = offsetof(param_type, value)},
};

NAMED_SECTION(param, params, PARAMS_MAX, "The mode's own tunables, by name.", .since = 2, .cosmetic = true);
