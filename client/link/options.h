/* The operand and flags with which every client program says where to connect, and as whom. */
#pragma once

#include "client/link/link.h"
#include "host/flags.h"

/* --rate, --password-file and --ticket-file: a command's shared_flags. */
extern const flag link_flags[];

/* Fills in the address, from the first operand if there is one, and the hello. Reports a bad value itself. */
bool link_options_read(const arguments *arguments, link_options *options);
/* Copies a flag's value if it was given that often, and reports one that is too long. */
bool link_flag_copy(const arguments *arguments, const char *name, size_t index, char *text, size_t capacity);
/* Prints why a link closed, and returns the exit code for it. */
exit_code link_report(const arguments *arguments, const wire_error *problem);
