#include "server/tools/cli/program.h"

int main(int argc, char **argv) {
    return cli_main(&orrery_program, argc, argv);
}
