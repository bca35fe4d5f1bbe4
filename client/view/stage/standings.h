/* Questions about the roster. */
#pragma once

#include "client/core/mirror/mirror.h"

/* NULL if there is no such ship. */
const mirror_player *standings_find(const mirror_overview *overview, int64_t ship);
const char *standings_name(const mirror_overview *overview, int64_t ship);
/* After its colour. */
void standings_team_name(int64_t team, char name[ORR_NAME_SIZE]);
/* From 1. Ties go to the lower id. */
size_t standings_rank(const mirror_overview *overview, const mirror_player *player);
/* Writes the best `capacity` players, best first, and returns how many. */
size_t standings_best(const mirror_overview *overview, const mirror_player **best, size_t capacity);
/* The ship with the next id up (`step` 1) or down (-1), going round at the ends; 0 in an empty room. */
int64_t standings_neighbour(const mirror_overview *overview, int64_t ship, int step);
