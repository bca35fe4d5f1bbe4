/* What ships fly into: kind by kind. A ship's path is the straight line from where its move began. */
#pragma once

#include "sim/state/world.h"

void resolve_ship_contacts(orr_world *world);
