#include "sim/tables/params.h"

#include "sim/tables/limits.h"

typedef struct param {
    char name[ORR_NAME_SIZE];
    held_value value;
} param;

static const field fields[] = {
    {{.name = "",
      .doc = "A param of the mode: a number, true or false, or text.",
      .type = ORR_ANY,
      RANGE(-DBL_MAX, DBL_MAX),
      .length_max = HELD_TEXT_SIZE - 1,
      .cosmetic = true},
     .offset = offsetof(param, value)},
};

const named_section param_section = {
    .schema = {{"params", "The mode's own tunables, by name.", 1}, fields},
    .entries = "params",
    .since = 2,
    .cosmetic = true,
    .list = offsetof(orr_config, params),
    .entry_size = sizeof(param),
    .limit = PARAMS_MAX,
};
