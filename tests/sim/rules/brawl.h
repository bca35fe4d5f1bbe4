/* A small, crowded world in which every system is busy. */
#pragma once

#include "tests/support/world.h"

stage *brawl_start(void);
/* Queues this tick's inputs, which depend only on the tick. */
void brawl_queue_inputs(stage *stage);
