/* The pushes in a crowd, by testing every pair. */
#pragma once

#include "sim/systems/actors/crowd.h"

void plain_crowd_push(crowd_member *members, size_t count);
