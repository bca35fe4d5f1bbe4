/* A mode's own tunables. The rules never read them. They are here so that they are set, logged and saved as any is. */
#pragma once

#include "sim/tables/named.h"

extern const named_section param_section;
