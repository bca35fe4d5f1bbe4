/* Loading a dungeon, from its file to a world that is ready to play on it. Each load has a process of its own, so that
 * its peak of memory is its own too. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "server/game/content/content.h"
#include "tests/bench/harness.h"

#define ROOM 8

typedef struct cost {
    double ms, mb;
} cost;

/* Rooms with a door in each side, and a pillar on one tile in twenty. */
static bool is_wall(dice *dice, int column, int row) {
    if (column % ROOM == 0 || row % ROOM == 0) return column % ROOM != ROOM / 2 && row % ROOM != ROOM / 2;
    return roll_chance(dice, 0.05);
}

static FILE *write_dungeon(int side) {
    FILE *file = tmpfile();
    if (!file) abort();
    dice dice = {1};
    fprintf(
        file,
        "<map orientation='orthogonal' width='%d' height='%d' tilewidth='32' tileheight='32'><tileset firstgid='1'/>",
        side, side);
    for (int walls = 0; walls < 2; walls++) {
        fprintf(file, "<layer name='%s' width='%d' height='%d'><data encoding='csv'>", walls ? "walls" : "floor", side,
                side);
        for (int i = 0; i < side * side; i++)
            fprintf(file, "%s%d", i ? "," : "",
                    walls ? is_wall(&dice, i % side, i / side) : (int)roll_int(&dice, 2, 9));
        fputs("</data></layer>", file);
    }
    fputs("</map>", file);
    fflush(file);
    return file;
}

static double peak_mb(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss / 1024;
}

static cost load(FILE *file) {
    overrides list = {0};
    problems found = {0};
    overrides_put(&list, "map.file", (orr_value){ORR_TEXT, .text = mem_format("/proc/self/fd/%d", fileno(file))},
                  (place){0});
    orr_config *config = orr_config_create();
    cost before = {cpu_us() / 1000, peak_mb()};
    if (!content_load_into(&list, &found) || !overrides_apply(&list, config, &found) || !orr_world_create(config, NULL))
        abort();
    return (cost){cpu_us() / 1000 - before.ms, peak_mb() - before.mb};
}

void bench_maps(void) {
    FILE *files[] = {write_dungeon(1024), write_dungeon(320)};
    cost *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    double ms[2][REPEATS], mb[2][REPEATS];
    for (size_t i = 0; i < (size_t)2 * REPEATS; i++) {
        int status = 1;
        pid_t child = fork();
        if (child == 0) {
            *shared = load(files[i % 2]);
            _exit(0);
        }
        if (waitpid(child, &status, 0) < 0 || status != 0) abort();
        ms[i % 2][i / 2] = shared->ms;
        mb[i % 2][i / 2] = shared->mb;
    }
    report_ratio("Loading a map of 1,024 by 1,024 tiles", "ms", median(ms[0], REPEATS), "320 by 320",
                 median(ms[1], REPEATS), 1.0 / 12, true);
    report_ratio("Loading that map: memory", "MB", median(mb[0], REPEATS), "320 by 320", median(mb[1], REPEATS),
                 1.0 / 12, true);
    for (size_t i = 0; i < COUNT_OF(files); i++) fclose(files[i]);
}
