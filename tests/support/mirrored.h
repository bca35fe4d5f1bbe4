/* Compares what a client has decoded with the world that it was sent. Suites that use it depend on `client`. */
#pragma once

#include "client/core/mirror/mirror.h"

/* The mirror's hello must have asked for `ids`, and its newest snapshot must be of the world's tick. Fails the test
 * unless it holds exactly the view (less any that are pending), each entity within the protocol's tolerances, and the
 * followed ship's figures. Returns how many entities it holds. */
size_t assert_mirrors(mirror *mirror, const orr_world *world);
