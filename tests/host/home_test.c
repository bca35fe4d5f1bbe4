#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

#include "host/file.h"
#include "tests/support/daemon.h"
#include "tests/support/world.h"

static void set_up(void) {
    temp_file("home/password", "correct horse\n");
    setenv("HOME", temp_path("home"), 1);
    cr_assert_eq(chdir(temp_folder()), 0);
}

TestSuite(home, .init = set_up, .timeout = TIMEOUT_S);

static void assert_expands(const char *path, const char *expected) {
    char *expanded = path_expand_home(path);
    cr_assert_str_eq(expanded, expected);
    free(expanded);
}

Test(home, a_leading_tilde_means_what_it_does_in_a_shell) {
    assert_expands("~", temp_path("home"));
    assert_expands("~/a/~", temp_path("home/a/~"));
    assert_expands("~root/a", text_of("%s/a", getpwnam("root")->pw_dir));
    assert_expands("~no-such-user/a", "~no-such-user/a");
    assert_expands("./~/a", "./~/a");
}

Test(home, a_folder_that_an_earlier_release_made_under_a_literal_tilde_is_still_found) {
    RUN("mkdir", "-p", "./~/matches");
    assert_expands("~/matches", "~/matches");
    assert_expands("~/other", temp_path("home/other"));
}

Test(home, settings_flags_and_operands_all_take_it) {
    temp_file("home/config.json", "{\"server\": {\"data\": \"~/matches\", \"password_file\": \"~/password\","
                                  "\"join_access\": \"password\", \"listen\": \"127.0.0.1:0\", \"http\": \"off\"}}");
    served server = {.process = process_start(WORDS(ORRERY, "serve", "--config=~/config.json")), .data = "~/matches"};
    AWAIT(CTL(&server, "status").code == 0);
    serve_stop(&server);
    assert_int(access(temp_path("home/matches/secret"), F_OK), 0);
    assert_int(RUN(ORRERY, "run", "--ticks", "1", "--record=~/a.orrlog").code, 0);
    assert_int(RUN(ORRERY, "replay", "~/a.orrlog").code, 0);
    cr_assert_str_empty(RUN("ls").out);
}

Test(home, the_example_director_takes_it_and_a_path_too_long_for_a_socket) {
    const char *deep = text_of("%0200d", 0);
    served server = SERVE(NULL);
    assert_int(symlink(server.data, temp_path(text_of("home/%s", deep))), 0);
    outcome directed =
        RUN((SOURCE_ROOT "/scripts/director.py"), text_of("--data=~/%s", deep), "--waves", "0", "--fight-seconds", "0");
    cr_assert_eq(directed.code, 0, "%s", directed.err);
    serve_stop(&server);
}
