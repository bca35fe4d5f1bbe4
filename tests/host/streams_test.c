#include "tests/support/daemon.h"
#include "tests/support/logs.h"
#include "tests/support/world.h"

TestSuite(streams, .timeout = TIMEOUT_S);

#define CLOSING(streams) "sh", "-c", text_of("exec \"$@\" %s", streams), "sh"

Test(streams, what_is_meant_for_a_closed_stream_never_reaches_a_file) {
    const char *closed[] = {">&-", "2>&-", "<&-", "<&- >&- 2>&-"};
    for (size_t i = 0; i < COUNT_OF(closed); i++) {
        const char *log = temp_path(text_of("%zu.orrlog", i));
        outcome ran =
            RUN(CLOSING(closed[i]), ORRERY, "run", "--bots", "8", "--ticks", "300", "--events", "--record", log);
        assert_int(ran.code, 0);
        assert_int(RUN(CLOSING(closed[i]), ORRERY, "replay", log).code, 0);
    }
}

Test(streams, a_server_and_its_clients_need_none) {
    served server = {.data = temp_folder()};
    server.process = process_start(WORDS(CLOSING("<&- >&- 2>&-"), ORRERY, "serve", "--data", server.data, "--listen",
                                         "127.0.0.1:0", "--http", "off"));
    AWAIT(RUN(CLOSING("<&- >&- 2>&-"), ORRERY, "ctl", "--data", server.data, "status").code == 0);
    const char *address = text_at(ADMIN(&server, "{'cmd': 'status'}"), "listen");
    assert_int(RUN(CLOSING("<&- >&- 2>&-"), ORRERY_CLIENT, "watch", address, "--ticks", "2").code, 0);
    serve_stop_and_verify(&server);
}
