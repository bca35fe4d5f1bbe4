#include "client/link/options.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "host/secret.h"

const flag link_flags[] = {
    {"any", NULL, "Take any copy of the room: the fullest with a place, or a new one."},
    {"rate", "HZ", "Snapshots a second (default: every tick)."},
    {"password-file", "FILE", "Holds the server's password (default: $ORRERY_PASSWORD)."},
    {"ticket-file", "FILE", "Holds a signed ticket (default: $ORRERY_TICKET)."},
    {0},
};

static bool copy(const arguments *arguments, const char *what, const char *source, char *text, size_t capacity) {
    if ((size_t)snprintf(text, capacity, "%s", source) < capacity) return true;
    cli_fail(arguments, EXIT_BAD_INPUT, "%s is longer than %zu bytes", what, capacity - 1);
    return false;
}

bool link_flag_copy(const arguments *arguments, const char *name, size_t index, char *text, size_t capacity) {
    const char *value = flag_nth(arguments, name, index);
    char what[64];
    snprintf(what, sizeof what, "--%s", name);
    return !value || copy(arguments, what, value, text, capacity);
}

/* Secrets never come from the command line, which other users can read. */
static bool read_secret(const arguments *arguments, const char *name, const char *variable, char *text,
                        size_t capacity) {
    const char *path = flag_text(arguments, name), *value = getenv(variable);
    if (!path) return !value || copy(arguments, variable, value, text, capacity);

    buffer secret = {0};
    orr_error error;
    bool valid = secret_read_file(path, &secret, &error);
    if (valid) {
        valid = copy(arguments, path, buffer_text(&secret), text, capacity);
    } else {
        cli_fail(arguments, EXIT_BAD_INPUT, "%s", error.message);
    }
    secret_free(&secret);
    return valid;
}

bool link_options_read(const arguments *arguments, link_options *options) {
    const char *place = arguments->operand_count > 0 ? arguments->operands[0] : "127.0.0.1";
    orr_error error;
    if (!address_parse(place, ADDRESS_GAME_PORT, &options->address, &error)) {
        cli_fail(arguments, EXIT_BAD_INPUT, "%s", error.message);
        return false;
    }
    options->keeps_guest = true;
    wire_hello *hello = &options->hello;
    hello->any = flag_given(arguments, "any");
    return flag_real(arguments, "rate", WIRE_RATE_MIN, WIRE_RATE_MAX, &hello->snapshot_rate) &&
           read_secret(arguments, "password-file", "ORRERY_PASSWORD", hello->password, sizeof hello->password) &&
           read_secret(arguments, "ticket-file", "ORRERY_TICKET", hello->ticket, sizeof hello->ticket);
}

exit_code link_report(const arguments *arguments, const wire_error *problem) {
    bool our_mistake = strcmp(problem->code, "denied") == 0 || strcmp(problem->code, "no_room") == 0 ||
                       strcmp(problem->code, "bad_message") == 0 || strcmp(problem->code, "bad_frame") == 0;
    buffer line = {0};
    text_append_printable(&line, problem->message);
    buffer_append_text(&line, " (");
    text_append_printable(&line, problem->code);
    exit_code code = cli_fail(arguments, our_mistake ? EXIT_BAD_INPUT : EXIT_OTHER, "%s)", buffer_text(&line));
    buffer_free(&line);
    return code;
}
