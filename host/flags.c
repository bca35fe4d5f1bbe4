#include "host/flags.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "host/flags_private.h"
#include "sim/orrery.h"

struct given_flag {
    const flag *flag;
    const char *value;
};

const flag *flag_row(const cli_command *command, size_t index) {
    const flag *lists[] = {command->shared_flags, command->flags};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (const flag *row = lists[list]; row && row->name; row++)
            if (index-- == 0) return row;
    return NULL;
}

exit_code cli_fail(const arguments *arguments, exit_code code, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s: ", arguments->path);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    return code;
}

const flag *flag_match(const cli_command *command, const char *word, size_t length) {
    const flag *row;
    for (size_t i = 0; (row = flag_row(command, i)); i++) {
        if (word[1] == '-' ? strlen(row->name) == length - 2 && strncmp(row->name, word + 2, length - 2) == 0
                           : word[1] == row->letter)
            return row;
    }
    return NULL;
}

/* Not getopt_long: that accepts abbreviations, which a later flag would make ambiguous and so break. */
static exit_code take_flag(arguments *arguments, char ***words) {
    const char *word = **words;
    size_t length = word[1] == '-' ? strcspn(word, "=") : 2;
    const flag *row = flag_match(arguments->command, word, length);
    if (!row)
        return cli_fail(arguments, EXIT_BAD_INPUT, "unknown option %.*s; see '%s --help'", (int)strcspn(word, "="),
                        word, arguments->path);
    const char *value = word[length] ? word + length + (word[length] == '=') : NULL;
    if (value && !row->value) return cli_fail(arguments, EXIT_BAD_INPUT, "--%s takes no value", row->name);
    if (row->value && !value && !(value = *++*words))
        return cli_fail(arguments, EXIT_BAD_INPUT, "--%s needs a value (%s)", row->name, row->value);
    if (!row->repeats && flag_given(arguments, row->name))
        return cli_fail(arguments, EXIT_BAD_INPUT, "--%s is given twice", row->name);
    arguments->given[arguments->given_count++] = (struct given_flag){row, value ? value : ""};
    return EXIT_OK;
}

char **cli_descend(arguments *arguments, char **words) {
    for (const cli_command *const *child = arguments->command->children; child && *child && *words; child++) {
        if (strcmp((*child)->name, *words) != 0) continue;
        size_t used = strlen(arguments->path);
        snprintf(arguments->path + used, sizeof arguments->path - used, " %s", *words);
        arguments->command = *child;
        return cli_descend(arguments, words + 1);
    }
    return words;
}

static exit_code check_operands(const arguments *arguments) {
    const cli_command *command = arguments->command;
    if (!command->run && arguments->operand_count > 0)
        return cli_fail(arguments, EXIT_BAD_INPUT, "unknown command '%s'; see '%s --help'", arguments->operands[0],
                        arguments->path);
    if (!command->run || arguments->operand_count < command->operands_min)
        return cli_fail(arguments, EXIT_BAD_INPUT, "missing %s; see '%s --help'",
                        command->run ? command->operands : "a command", arguments->path);
    if (arguments->operand_count > command->operands_max)
        return cli_fail(arguments, EXIT_BAD_INPUT, "unexpected argument '%s'; see '%s --help'",
                        arguments->operands[command->operands_max], arguments->path);
    return EXIT_OK;
}

static exit_code parse_and_run(arguments *arguments, const char *program, char **words) {
    bool flags_ended = false;
    if (*words && strcmp(*words, "--complete") == 0) return cli_complete(arguments, words + 1);
    for (words = cli_descend(arguments, words); *words; words++) {
        const char *word = *words;
        if (flags_ended || word[0] != '-' || word[1] == '\0') {
            arguments->operands[arguments->operand_count++] = *words;
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
            if (!arguments->command->takes_rest) continue;
            arguments->rest = words + 1;
            break;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            cli_print_help(arguments);
            return EXIT_OK;
        } else if (strcmp(word, "--help=man") == 0) {
            cli_print_man_page(arguments);
            return EXIT_OK;
        } else if (strcmp(word, "--version") == 0) {
            printf("%s %s\n", program, orr_version());
            return EXIT_OK;
        } else if (take_flag(arguments, &words) != EXIT_OK) {
            return EXIT_BAD_INPUT;
        }
    }
    return check_operands(arguments) == EXIT_OK ? arguments->command->run(arguments) : EXIT_BAD_INPUT;
}

int cli_main(const cli_command *program, int argc, char **argv) {
    arguments arguments = {.command = program, .rest = argv + argc};
    snprintf(arguments.path, sizeof arguments.path, "%s", program->name);
    arguments.operands = mem_alloc((size_t)argc, sizeof *arguments.operands);
    arguments.given = mem_alloc((size_t)argc, sizeof *arguments.given);
    exit_code code = parse_and_run(&arguments, program->name, argv + (argc > 0));
    /* Results that never reached a full disk are not a success. */
    if ((fflush(stdout) != 0 || ferror(stdout)) && code == EXIT_OK)
        code = cli_fail(&arguments, EXIT_OTHER, "cannot write to standard output: %s", strerror(errno));
    free(arguments.operands);
    free(arguments.given);
    return (int)code;
}

const char *flag_nth(const arguments *arguments, const char *name, size_t index) {
    for (size_t i = 0; i < arguments->given_count; i++)
        if (strcmp(arguments->given[i].flag->name, name) == 0 && index-- == 0) return arguments->given[i].value;
    return NULL;
}

const char *flag_text(const arguments *arguments, const char *name) {
    return flag_nth(arguments, name, 0);
}

bool flag_given(const arguments *arguments, const char *name) {
    return flag_text(arguments, name) != NULL;
}

bool flag_integer(const arguments *arguments, const char *name, int64_t min, int64_t max, int64_t *value) {
    const char *text = flag_text(arguments, name);
    if (!text) return true;
    char *end;
    errno = 0;
    int64_t parsed = strtoll(text, &end, 10);
    if (end == text || *end || errno || parsed < min || parsed > max) {
        cli_fail(arguments, EXIT_BAD_INPUT, "--%s is '%s'; choose a whole number from %" PRId64 " to %" PRId64, name,
                 text, min, max);
        return false;
    }
    *value = parsed;
    return true;
}

bool flag_real(const arguments *arguments, const char *name, double min, double max, double *value) {
    const char *text = flag_text(arguments, name);
    if (!text) return true;
    char *end;
    double parsed = strtod(text, &end);
    if (end == text || *end || !(parsed >= min && parsed <= max)) {
        cli_fail(arguments, EXIT_BAD_INPUT, "--%s is '%s'; choose a number from %g to %g", name, text, min, max);
        return false;
    }
    *value = parsed;
    return true;
}
