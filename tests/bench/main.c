/* The benchmarks of the simulation alone. Arguments name workloads; with none, all of them run. */
#include <stdio.h>
#include <string.h>

#include "tests/bench/harness.h"

static const struct {
    const char *name;
    void (*run)(void);
} workloads[] = {
    {"terrain", bench_terrain}, {"ring", bench_ring},           {"orbs", bench_orbs},
    {"bullets", bench_bullets}, {"ticks", bench_slowest_ticks}, {"scaling", bench_scaling},
    {"actors", bench_actors},   {"survivors", bench_survivors}, {"state", bench_mode_state},
    {"shots", bench_shots},     {"balls", bench_balls},         {"maps", bench_maps},
    {"paths", bench_paths},     {"sight", bench_sight},         {"art", bench_art},
    {"games", bench_games},
};

int main(int argc, char **argv) {
    int ran = 0;
    for (size_t i = 0; i < COUNT_OF(workloads); i++) {
        bool wanted = argc == 1;
        for (int word = 1; word < argc; word++) wanted |= strcmp(argv[word], workloads[i].name) == 0;
        if (wanted) workloads[i].run();
        ran += wanted;
    }
    if (ran >= argc - 1) return 0;
    fputs("bench-sim: the workloads are", stderr);
    for (size_t i = 0; i < COUNT_OF(workloads); i++) fprintf(stderr, " %s", workloads[i].name);
    fputs("\n", stderr);
    return 2;
}
