/* A command's description as --help and as a man page. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "host/flags_private.h"
#include "sim/orrery.h"

const flag standard_flags[] = {{"help", NULL, "Show this help.", 'h'}, {"version", NULL, "Show the version."}, {0}};

static void print_flag(const flag *row) {
    char letter[8] = "", form[64];
    if (row->letter) snprintf(letter, sizeof letter, "-%c, ", row->letter);
    snprintf(form, sizeof form, "%s--%s %s", letter, row->name, row->value ? row->value : "");
    printf("  %-24s  %s\n", form, row->doc);
}

static char *usage_of(const cli_command *command) {
    return mem_format("%s[OPTION]...%s%s", command->children ? "COMMAND " : "", command->operands ? " " : "",
                      command->operands ? command->operands : "");
}

void cli_print_help(const arguments *arguments) {
    const cli_command *command = arguments->command;
    char *usage = usage_of(command);
    printf("Usage: %s %s\n%s\n", arguments->path, usage, command->summary);
    free(usage);
    if (command->children) puts("\nCommands:");
    for (const cli_command *const *child = command->children; child && *child; child++)
        printf("  %-10s  %s\n", (*child)->name, (*child)->summary);
    puts("\nOptions:");
    const flag *row;
    for (size_t i = 0; (row = flag_row(command, i)); i++) print_flag(row);
    for (row = standard_flags; row->name; row++) print_flag(row);
}

/* Keeps dashes and quotes as they are typed, and sets `code` in bold. */
static void roff(const char *before, const char *text, const char *after) {
    printf("%s%s", before, *text == '.' ? "\\&" : "");
    for (bool in_code = false; *text; text++) {
        in_code ^= *text == '`';
        switch (*text) {
        case '`':
            fputs(in_code ? "\\fB" : "\\fR", stdout);
            break;
        case '-':
            fputs("\\-", stdout);
            break;
        case '\\':
            fputs("\\e", stdout);
            break;
        case '\'':
            fputs("\\(aq", stdout);
            break;
        default:
            putchar(*text);
        }
    }
    fputs(after, stdout);
}

static void roff_flag(const flag *row) {
    puts(".TP");
    if (row->letter) printf("\\fB\\-%c\\fR, ", row->letter);
    roff("\\fB\\-\\-", row->name, "\\fR");
    if (row->value) roff(" \\fI", row->value, "\\fR");
    roff("\n", row->doc, "\n");
}

static void roff_flags(const cli_command *command) {
    const flag *row;
    for (size_t i = 0; (row = flag_row(command, i)); i++) roff_flag(row);
}

static void roff_usage(const char *path, const cli_command *command) {
    char *usage = usage_of(command);
    roff("\\fB", path, "\\fR ");
    roff("", usage, "\n");
    free(usage);
}

static void roff_children(const char *parent_path, const cli_command *parent) {
    for (const cli_command *const *child = parent->children; child && *child; child++) {
        char *path = mem_format("%s %s", parent_path, (*child)->name);
        roff(".SS ", path, "\n");
        roff_usage(path, *child);
        roff(".PP\n", (*child)->summary, "\n");
        roff_flags(*child);
        roff_children(path, *child);
        free(path);
    }
}

void cli_print_man_page(const arguments *arguments) {
    const cli_command *command = arguments->command;
    fputs(".TH \"", stdout);
    for (const char *letter = arguments->path; *letter; letter++) putchar(toupper((unsigned char)*letter));
    /* No date, so that builds are reproducible. */
    printf("\" 1 \"\" \"Orrery %s\"\n", orr_version());
    roff(".SH NAME\n", arguments->path, " \\- ");
    roff("", command->summary, "\n.SH SYNOPSIS\n");
    roff_usage(arguments->path, command);
    puts(".SH OPTIONS");
    roff_flags(command);
    for (const flag *row = standard_flags; row->name; row++) roff_flag(row);
    if (command->children) puts(".SH COMMANDS");
    roff_children(arguments->path, command);
    puts(".SH EXIT STATUS\n"
         ".TP\n0\nSuccess.\n"
         ".TP\n1\nA divergence, a difference or a failed expectation.\n"
         ".TP\n2\nBad usage or bad input.\n"
         ".TP\n3\nAnything else.\n"
         ".SH SEE ALSO\n"
         "The manual, in \\fIshare/doc/orrery/docs\\fR under the installation\\(aqs prefix.");
}
