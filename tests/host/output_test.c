#include <criterion/criterion.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "host/file.h"
#include "tests/support/daemon.h"

#define LOG (SOURCE_ROOT "/tests/replays/played-over-tcp.orrlog")

TestSuite(output, .timeout = TIMEOUT_S);

/* Commands for a shell, each of which is followed by its output. The viewer's own suite tries its two. */
static const char *writer(size_t index, const served *server) {
    const char *const commands[] = {
        text_of("%s run --ticks 1 --record", ORRERY),
        text_of("%s log cut %s --to 5 -o", ORRERY, LOG),
        text_of("%s log bless %s -o", ORRERY, LOG),
        text_of("%s log export %s -o", ORRERY, LOG),
        text_of("%s log scenario %s --to 5 -o", ORRERY, LOG),
        text_of("%s replay %s --junit", ORRERY, LOG),
        text_of("%s watch %s --ticks 1 --save", ORRERY_CLIENT, server->listen),
        NULL,
    };
    return commands[index];
}

static outcome write_to(const char *command, const char *path) {
    return RUN("sh", "-c", text_of("%s %s", command, path));
}

static void expect_refusal(const char *command, const char *path, const char *reason) {
    struct stat before, after;
    cr_assert_eq(stat(path, &before), 0);
    outcome result = write_to(command, path);
    cr_assert_eq(result.code, 2, "%s %s: %s", command, path, result.err);
    assert_contains(result.err, reason);
    cr_assert(stat(path, &after) == 0 && after.st_ino == before.st_ino && after.st_size >= before.st_size);
}

Test(output, replaces_its_own_kind_and_nothing_else) {
    served server = SERVE(NULL);
    AWAIT(RUN(ORRERY, "replay", server.data).code == 0);
    const char *link = temp_path("link");
    cr_assert_eq(symlink(serve_log(&server, "main"), link), 0);
    const char *command;
    for (size_t i = 0; (command = writer(i, &server)); i++) {
        expect_refusal(command, serve_log(&server, "main"), "still recording");
        expect_refusal(command, link, "still recording");
        expect_refusal(command, temp_file("mode.lua", "function on.tick() end\n"), "would be lost");
        expect_refusal(command, temp_file("game.json", "{\"bots\": 2}\n"), "would be lost");
        const char *own = temp_file(text_of("own-%zu", i), "");
        for (int again = 0; again < 2; again++) cr_assert_eq(write_to(command, own).code, 0, "%s", command);
        cr_assert_eq(chmod(own, 0444), 0);
        expect_refusal(command, own, "read-only");
    }
    expect_refusal(text_of("%s log shrink %s -o", ORRERY, LOG), link, "still recording");
    serve_stop_and_verify(&server);
    expect_refusal(writer(6, &server), link, "would be lost");
}

Test(output, spares_a_script_that_somebody_has_added_to) {
    const char *const additions[] = {
        "{\"tick\":5,\"expect\":\"ships.count\",\"min\":1}\n",
        "{\"tick\": 5, \"expect\": \"ships.count\" \"min\": 1}\n", /* A slip is still work. */
        "// The second ship should survive this.\n",
        "{\"tick\": 5, \"cmd\": \"join\"}",
    };
    const char *const commands[] = {text_of("%s log export %s -o", ORRERY, LOG),
                                    text_of("%s log scenario %s -o", ORRERY, LOG)};
    const char *scenario = RUN(ORRERY, "log", "scenario", LOG, "--to", "5").out;
    for (size_t i = 0; i < COUNT_OF(additions) * 2; i++)
        expect_refusal(commands[i % 2], temp_file("a.jsonl", text_of("%s%s", scenario, additions[i / 2])), "be lost");
}

Test(output, spares_a_log_whose_recording_began_meanwhile) {
    const char *path = temp_file("log", "recorded");
    file_draft draft;
    orr_error error;
    cr_assert(file_draft_open(&draft, path, 0666, &error));
    cr_assert_eq(flock(open(path, O_RDONLY), LOCK_EX), 0);
    cr_assert_not(file_draft_commit(&draft, &error));
    cr_assert_str_eq(file_contents(path, NULL), "recorded");
}
