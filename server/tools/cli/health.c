#include <stdio.h>

#include "base/text.h"
#include "host/address.h"
#include "server/daemon/ops/fetch.h"
#include "server/tools/cli/program.h"

#define HTTP_PORT 7778

static exit_code report(const arguments *arguments, const char *where, fetch *request) {
    if (fetch_wait(request) == FETCH_FAILED)
        return cli_fail(arguments, EXIT_DIFFERENT, "%s: %s", where, request->error.message);
    if (request->status == 200) {
        puts("ok");
        return EXIT_OK;
    }
    char first_line[200];
    snprintf(first_line, sizeof first_line, "%.*s", (int)strcspn(request->body, "\r\n"), request->body);
    buffer reason = {0};
    text_append_printable(&reason, first_line);
    cli_fail(arguments, EXIT_DIFFERENT, "%s: status %d: %s", where, request->status, buffer_text(&reason));
    buffer_free(&reason);
    return EXIT_DIFFERENT;
}

static exit_code run_health(const arguments *arguments) {
    double timeout_s = 3;
    if (!flag_real(arguments, "timeout", 0.01, 3600, &timeout_s)) return EXIT_BAD_INPUT;
    const char *where = arguments->operand_count ? arguments->operands[0] : "127.0.0.1";
    address server;
    struct sockaddr_storage socket;
    orr_error error;
    if (!address_parse(where, HTTP_PORT, &server, &error) || !address_resolve(&server, &socket, 1, &error))
        return cli_fail(arguments, EXIT_BAD_INPUT, "%s", error.message);

    fetch request = {0};
    fetch_begin(&request, (struct sockaddr *)&socket, "GET", "/healthz", NULL, timeout_s);
    char text[ADDRESS_TEXT_SIZE];
    exit_code code = report(arguments, address_format(&server, text), &request);
    fetch_free(&request);
    return code;
}

const cli_command health_command = {
    .name = "health",
    .summary = "Ask a server's HTTP port (127.0.0.1:7778) whether it is ticking; exit 1 if not.",
    .operands = "[HOST:PORT]",
    .operands_max = 1,
    .flags = (const flag[]){{"timeout", "SECONDS", "How long to wait for the answer (default 3)."}, {0}},
    .run = run_health,
};
