/* Decides what clients are told about one entity, and when its record has to be renewed. */
#pragma once

#include "server/game/stream/tracks.h"

/* Encodes a new track's first record. */
void record_start(tracks *tracks, track *track, const orr_entity *entity);
/* Renews whichever of motion and status no longer holds. Returns whether either did. */
bool record_update(tracks *tracks, track *track, const orr_entity *entity);
/* Whether a track of a fixed kind still describes the entity. */
bool record_matches(tracks *tracks, const track *track, const orr_entity *entity);
