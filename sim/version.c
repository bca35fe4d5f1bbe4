#include "sim/orrery.h"

const char *orr_version(void) {
    return ORRERY_VERSION;
}
