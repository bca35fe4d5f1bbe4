/* Parses a command line, and runs the command that it names. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "host/file.h"
#include "host/flags_private.h"
#include "sim/orrery.h"

/* A shell leaves the ~ in --data=~/matches alone, and a service manager has no shell. */
static char *expand_if_path(arguments *arguments, const char *placeholder, const char *word) {
    bool is_path = flag_names_file(placeholder) || strcmp(placeholder, "DIR") == 0;
    char *expanded = is_path ? path_expand_home(word) : mem_text(word);
    char *kept = arena_text(&arguments->memory, expanded, strlen(expanded));
    free(expanded);
    return kept;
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
    arguments->given[arguments->given_count++] =
        (struct given_flag){row, value ? expand_if_path(arguments, row->value, value) : ""};
    return EXIT_OK;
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

static exit_code check_outputs(const arguments *arguments) {
    for (size_t i = 0; i < arguments->given_count; i++) {
        const struct given_flag *given = &arguments->given[i];
        orr_error error;
        if (given->flag->writes && !output_check(given->value, given->flag->writes, &error))
            return cli_fail(arguments, EXIT_BAD_INPUT, "--%s: %s", given->flag->name, error.message);
    }
    return EXIT_OK;
}

static exit_code parse_and_run(arguments *arguments, const char *program, char **words) {
    bool flags_ended = false;
    if (*words && strcmp(*words, "--complete") == 0) return cli_complete(arguments, words + 1);
    for (words = cli_descend(arguments, words); *words; words++) {
        const char *word = *words;
        if (flags_ended || word[0] != '-' || word[1] == '\0') {
            const char *placeholder = arguments->command->operands;
            arguments->operands[arguments->operand_count++] =
                expand_if_path(arguments, placeholder ? placeholder : "", word);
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
    bool sound = check_operands(arguments) == EXIT_OK && check_outputs(arguments) == EXIT_OK;
    return sound ? arguments->command->run(arguments) : EXIT_BAD_INPUT;
}

/* A stream that was closed leaves its number free, and the next file to be opened would get what was meant for it. */
static void fill_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR); /* Takes the lowest free number. */
}

int cli_main(const cli_command *program, int argc, char **argv) {
    fill_closed_streams();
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
    arena_free(&arguments.memory);
    return (int)code;
}
