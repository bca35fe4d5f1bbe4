#include "server/game/files/shipped.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

/* Beside the program, so that an installed copy may be moved. A build tree has a link there. */
char *mode_shipped_folder(void) {
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0 || !strrchr(program, '/')) return mem_text(".");
    *strrchr(program, '/') = '\0';
    char *folder = mem_format("%s/" SHIPPED_MODES, program), *plain = realpath(folder, NULL);
    if (plain) free(folder);
    return plain ? plain : folder;
}
