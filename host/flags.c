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

bool flag_names_file(const char *placeholder) {
    static const char *const files[] = {"FILE", "LOG", "SCRIPT", "PROGRAM", "A B"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (strstr(placeholder, files[i])) return true;
    return false;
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
