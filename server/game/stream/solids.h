/* Which solid things a predicting client steps along with its ship. */
#pragma once

#include "server/game/stream/visibility.h"

/* Whether anything rolls, or any body is solid. */
bool solids_exist(const orr_config *config);
/* The nearest that the viewer may see, in the order that orr_collide takes. `rules` are those of its ship. */
orr_solids solids_near(const orr_world *world, int64_t ship, const viewer *viewer, const orr_flight_rules *rules);
/* How far from a place they may get before the client's next news of them. */
double solids_reach(const orr_solids *solids, orr_point place);
