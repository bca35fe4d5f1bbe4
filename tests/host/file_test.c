#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/file.h"
#include "tests/support/process.h"

TestSuite(file, .timeout = TIMEOUT_S);

static int open_pipe(const char *path) {
    cr_assert_eq(mkfifo(path, 0600), 0);
    return open(path, O_RDWR | O_NONBLOCK);
}

Test(file, reading_stops_at_the_limit_even_without_an_end) {
    buffer bytes = {0};
    orr_error error;
    cr_assert(file_read(temp_file("five", "12345"), 5, &bytes, &error));
    cr_assert_str_eq(buffer_text(&bytes), "12345");
    cr_assert_not(file_read(temp_path("five"), 4, &bytes, &error));
    int endless = open_pipe(temp_path("pipe"));
    cr_assert(file_write_all(endless, "12345", 5));
    cr_assert_not(file_read(temp_path("pipe"), 4, &bytes, &error));
    assert_contains(error.message, "pipe: larger than the limit of 4 bytes");
    buffer_free(&bytes);
}

Test(file, a_discarded_draft_leaves_the_old_file_and_nothing_else) {
    const char *path = temp_file("kept/file", "old");
    file_draft draft;
    orr_error error;
    cr_assert(file_draft_open(&draft, path, 0666, &error));
    cr_assert(file_write_all(draft.descriptor, "new", 3));
    file_draft_discard(&draft);
    cr_assert_str_eq(file_contents(path, NULL), "old");
    cr_assert_str_eq(RUN("ls", "-A", temp_path("kept")).out, "file\n");
}

Test(file, replacing_keeps_links_and_permissions) {
    const char *path = temp_file("file", "old"), *link = temp_path("link");
    cr_assert(chmod(path, 0640) == 0 && symlink(path, link) == 0);
    orr_error error;
    cr_assert(file_replace(link, "new", 3, 0666, &error));
    cr_assert_str_eq(file_contents(path, NULL), "new");
    struct stat status;
    cr_assert(stat(path, &status) == 0 && (status.st_mode & 0777) == 0640);
    cr_assert(file_same(path, link));
}

Test(file, a_pipe_is_written_to_and_not_replaced) {
    int reader = open_pipe(temp_path("pipe"));
    orr_error error;
    cr_assert(file_replace(temp_path("pipe"), "new", 3, 0666, &error));
    char received[8] = "";
    cr_assert_eq(read(reader, received, sizeof received), 3);
    cr_assert_str_eq(received, "new");
}

Test(file, a_write_that_fails_halfway_loses_nothing) {
    const char *path = temp_file("file", "old");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    orr_error error;
    bool replaced = file_replace(path, "too long", 8, 0666, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    cr_assert_not(replaced);
    assert_contains(error.message, "file: cannot write: File too large");
    cr_assert_str_eq(file_contents(path, NULL), "old");
}

Test(file, folders_are_walked_in_order_without_looping) {
    const char *const wanted[] = {temp_file("top/a.X", ""), temp_file("top/b/c.x", ""), temp_file("top/d.x", "")};
    temp_file("top/other.y", "");
    temp_file("top/.hidden.x", "");
    cr_assert_eq(symlink(temp_path("top"), temp_path("top/b/loop")), 0);
    file_list list = {0};
    orr_error error;
    cr_assert(file_find(temp_path("top/"), ".x", &list, &error));
    cr_assert_eq(list.count, 3);
    for (size_t i = 0; i < 3; i++) cr_assert_str_eq(list.paths[i], wanted[i]);
    file_list_free(&list);
}
