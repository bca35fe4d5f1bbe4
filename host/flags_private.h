/* Shared by the parser, the help and completion. */
#pragma once

#include "host/flags.h"

struct given_flag {
    const flag *flag;
    const char *value;
};

/* NULL past the end. */
const flag *flag_row(const cli_command *command, size_t index);
/* The flag that the first `length` bytes of `word`, such as "--set" or "-o", name; or NULL. */
const flag *flag_match(const cli_command *command, const char *word, size_t length);
/* Whether what --help calls a value, such as LOG, is a file. */
bool flag_names_file(const char *placeholder);
/* Follows the words that name subcommands, and returns the rest. */
char **cli_descend(arguments *arguments, char **words);

void cli_print_help(const arguments *arguments);
void cli_print_man_page(const arguments *arguments);
/* `words` ends with the one being typed. */
exit_code cli_complete(arguments *arguments, char **words);

/* --help and --version, which the parser answers itself. Ends with {0}. */
extern const flag standard_flags[];
