#include <criterion/criterion.h>
#include <fcntl.h>
#include <unistd.h>

#include "proto/json/reader.h"
#include "server/daemon/ops/logger.h"
#include "tests/support/process.h"

TestSuite(logger, .timeout = TIMEOUT_S);

#define HOSTILE "a\n2000-01-01 error forged\033[2J\"\\\xff"

static const char *capture_stderr(void) {
    const char *path = temp_file("stderr", "");
    cr_assert_eq(dup2(open(path, O_WRONLY | O_APPEND), STDERR_FILENO), STDERR_FILENO);
    return path;
}

Test(logger, leaves_out_what_is_below_its_level) {
    const char *path = capture_stderr();
    logger_start(LOGGER_WARN, LOGGER_TEXT);
    logger_info(NULL, "quiet");
    logger_warn("main", "loud %d", 1);
    logger_stop();
    cr_assert_str_eq(file_contents(path, NULL) + strlen("2000-01-01T00:00:00.000Z"), " warn  [main] loud 1\n");
}

Test(logger, a_name_cannot_forge_a_line_or_drive_the_terminal) {
    const char *path = capture_stderr();
    logger_info(HOSTILE, "%s joined", HOSTILE);
    const char *text = file_contents(path, NULL);
    cr_assert_str_eq(strpbrk(text, "\n\033\xff"), "\n");
    assert_contains(text, "[2J\"\\? joined");
}

Test(logger, a_json_line_gives_the_name_back) {
    const char *path = capture_stderr();
    logger_start(LOGGER_DEBUG, LOGGER_JSON);
    logger_debug("r\"1", "%s", HOSTILE);
    logger_stop();

    size_t size;
    const char *text = file_contents(path, &size);
    cr_assert_str_eq(strchr(text, '\n'), "\n");
    arena arena = {0};
    problems problems = {0};
    const json_node *line = json_parse(text, size, path, &arena, &problems);
    cr_assert_eq(problems.count, 0);
    cr_assert_str_eq(json_member(line, "level")->text, "debug");
    cr_assert_str_eq(json_member(line, "room")->text, "r\"1");
    cr_assert_str_eq(json_member(line, "message")->text, "a\n2000-01-01 error forged\033[2J\"\\\xef\xbf\xbd");
    arena_free(&arena);
}

Test(logger, a_stalled_stderr_costs_lines_and_says_how_many) {
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    dup2(ends[1], STDERR_FILENO);
    logger_start(LOGGER_INFO, LOGGER_TEXT);
    for (int i = 0; i < 50000; i++) logger_info(NULL, "line %d", i);
    cr_assert_gt(logger_dropped_lines(), 0);

    buffer text = {0};
    while (!strstr(buffer_text(&text), " messages were dropped")) {
        ssize_t size = read(ends[0], buffer_reserve(&text, 65536), 65536);
        cr_assert_gt(size, 0);
        text.size += (size_t)size;
    }
    assert_contains(buffer_text(&text), " line 0\n");
    buffer_free(&text);
    close(ends[0]);
    logger_stop();
}
