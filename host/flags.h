/* Command lines for all the programs. One description gives the parser, --help, the man page and shell completion, so
 * they cannot disagree. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"
#include "host/output.h"

typedef enum exit_code {
    EXIT_OK,
    EXIT_DIFFERENT, /* A divergence, a difference or a failed expectation. */
    EXIT_BAD_INPUT,
    EXIT_OTHER
} exit_code;

/* Calls cli_suggest with each word that a shell may offer. */
typedef struct suggestions suggestions;
typedef void suggester(const suggestions *offer);
void cli_suggest(const suggestions *offer, const char *word, const char *doc);

typedef struct flag {
    const char *name;  /* Without the dashes. */
    const char *value; /* What --help calls its value, such as FILE; NULL for a switch. */
    const char *doc;
    char letter; /* A short form, or 0. */
    bool repeats;
    suggester *suggest;        /* Values; may be NULL. A FILE, LOG, PROGRAM or DIR is completed without one. */
    const output_kind *writes; /* For a flag that names an output. */
} flag;

typedef struct arguments arguments;

/* A program or a subcommand. It has `run`, or `children`, or both. */
typedef struct cli_command {
    const char *name;
    const char *summary;
    const char *operands; /* For --help, such as "LOG...". */
    size_t operands_min, operands_max;
    bool takes_rest;                           /* Words after `--` go to `rest`, and are not operands. */
    const flag *flags;                         /* Ends with {0}; may be NULL. */
    const flag *shared_flags;                  /* More of the same, such as the world options. */
    const struct cli_command *const *children; /* Ends with NULL. */
    suggester *suggest;                        /* First operands; may be NULL. */
    exit_code (*run)(const arguments *arguments);
} cli_command;

struct arguments {
    char path[64]; /* Such as "orrery log cut". */
    const cli_command *command;
    char **operands;
    size_t operand_count;
    char **rest; /* Ends with NULL, ready for exec. */
    struct given_flag *given;
    size_t given_count;
    arena memory;
};

/* Parses, answers --help, --help=man, --version, --complete and bad usage, and runs the command. */
int cli_main(const cli_command *program, int argc, char **argv);

bool flag_given(const arguments *arguments, const char *name);
/* NULL if it was not given (that often). */
const char *flag_text(const arguments *arguments, const char *name);
const char *flag_nth(const arguments *arguments, const char *name, size_t index);
/* These leave `*value` alone if the flag was not given, and report a bad value themselves. */
bool flag_integer(const arguments *arguments, const char *name, int64_t min, int64_t max, int64_t *value);
bool flag_real(const arguments *arguments, const char *name, double min, double max, double *value);

/* Prints "orrery run: message" on stderr and returns `code`. */
exit_code cli_fail(const arguments *arguments, exit_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
