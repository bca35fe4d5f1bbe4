/* bench-chasers COUNT gathers a horde. For each line of input, it then plays a second, and prints the time of a tick
 * and the actors' part of the hash. It is also built against an earlier release, so it uses only what that has. */
#include <inttypes.h>
#include <string.h>

#include "tests/bench/horde.h"

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    size_t actors = 0;
    while (strcmp(orr_system_name(actors), "actors") != 0) actors++;
    orr_world *world = gathered_horde(strtoul(argv[1], NULL, 10));
    for (char line[8]; fgets(line, sizeof line, stdin); fflush(stdout)) {
        double tick_us = play(world, TICKS);
        printf("%.1f %016" PRIx64 "\n", tick_us, orr_world_hash(world).systems[actors]);
    }
    orr_world_destroy(world);
    return 0;
}
