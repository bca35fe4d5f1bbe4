#include <signal.h>
#include <unistd.h>

#include "tests/client/view/seat.h"

TestSuite(log, .timeout = TIMEOUT_S);

#define WITH_NO_DISPLAY "env", "-u", "DISPLAY", "-u", "SDL_VIDEODRIVER", text_of("TMPDIR=%s", temp_path("tmp"))
#define VIEW(...) RUN(WITH_NO_DISPLAY, ORRERY_VIEW, "--size", "321x200", __VA_ARGS__)

static const char *record_match(void) {
    const char *script = temp_file("tmp/script", "{\"tick\": 0, \"cmd\": \"join\", \"ship\": 1, \"name\": \"Ada\"}\n"
                                                 "{\"tick\": 0, \"cmd\": \"join\", \"ship\": 2, \"name\": \"Bo\"}\n"
                                                 "{\"tick\": 200, \"cmd\": \"join\", \"ship\": 3, \"name\": \"Cy\"}\n");
    const char *log = temp_path("match.orrlog");
    cr_assert_eq(RUN(ORRERY, "run", "--script", script, "--ticks", "300", "--record", log).code, 0);
    unlink(script);
    return log;
}

static const char *picture_at(const char *log, const char *moment, const char *ship) {
    const char *path = temp_path(text_of("%s-%s.png", moment, ship));
    outcome taken = VIEW(log, "--at", moment, "--follow", ship, "--screenshot", path);
    cr_assert_eq(taken.code, 0, "%s", taken.err);
    cr_assert_str_empty(taken.err);
    return path;
}

static bool same_files(const char *a, const char *b) {
    return RUN("cmp", a, b).code == 0;
}

Test(log, a_screenshot_shows_just_the_moment_and_the_ship_asked_for) {
    const char *log = record_match(), *picture = picture_at(log, "0:03", "Bo");
    cr_assert(same_files(picture, picture_at(log, "180", "2")));
    cr_assert_not(same_files(picture, picture_at(log, "181", "2")));
    cr_assert_not(same_files(picture, picture_at(log, "180", "1")));
    cr_assert(same_files(picture_at(log, "200", "Cy"), picture_at(log, "201", "Cy")));
    cr_assert_str_empty(RUN("ls", temp_path("tmp")).out);
}

Test(log, a_clip_lasts_as_long_as_its_ticks_and_waits_for_its_ship) {
    const char *log = record_match(), *names[] = {"-a: clip.mp4", "clip.webm", "clip.gif"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        outcome made = VIEW(log, "--at", "0:03", "--to", "0:04", "--follow", "cy", "--clip", temp_path(names[i]));
        cr_assert_eq(made.code, 0, "%s", made.err);
        outcome probed = RUN("ffprobe", "-count_frames", "-show_streams", temp_path(names[i]));
        assert_contains(probed.out, "nb_read_frames=31\n");
        if (i == 0) assert_contains(probed.out, "r_frame_rate=30/1\n");
    }
}

Test(log, what_cannot_be_shown_is_refused_and_no_file_changes) {
    const char *log = record_match(), *old = temp_file_bytes("out/old.mp4", "precious", sizeof "precious");
    const char *cases[][6] = {
        {log, "--at", "2:50", "--clip", old, "(0:00 to 0:05.00)"},
        {log, "--follow", "Di", "--clip", old, "no ship 'Di'"},
        {log, "--follow", "Cy", "--screenshot", temp_path("out/new.png"), "no ship 'Cy' at tick 1"},
        {log, "--at", "0", "--clip", log, "would be lost"},
        {log, "--at", "0", "--screenshot", log, "would be lost"},
        {log, "--at", "0", "--screenshot", old, "would be lost"},
        {log, "--at", "0", "--clip", temp_path("missing/a.mp4"), "missing/a.mp4: cannot write"},
        {log, "--to", "9", "--screenshot", temp_path("out/new.png"), "use --at"},
        {temp_path("absent.orrlog"), "--at", "0", "--clip", old, "absent.orrlog"},
        {temp_path("out"), "--at", "0", "--clip", old, "a folder"},
        {old, "--at", "0", "--clip", temp_path("out/new.mp4"), "not an Orrery log"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        outcome refused = VIEW(cases[i][0], cases[i][1], cases[i][2], cases[i][3], cases[i][4]);
        cr_assert_eq(refused.code, 2, "%s", refused.err);
        assert_contains(refused.err, cases[i][5]);
    }
    assert_contains(RUN("env", "PATH=/absent", ORRERY_VIEW, log, "--clip", old).err, "cannot run ffmpeg");
    assert_contains(VIEW(log, "--clip", temp_path("out/no-ending")).err, "such as .mp4");
    cr_assert_str_eq(RUN("ls", "-A", temp_path("out")).out, "old.mp4\n");
    cr_assert_str_eq(file_contents(old, NULL), "precious");
}

Test(log, a_killed_window_takes_its_server_with_it) {
    process window = process_start(WORDS("env", "SDL_VIDEODRIVER=dummy", text_of("TMPDIR=%s", temp_path("tmp")),
                                         ORRERY_VIEW, record_match(), "--size", "320x200", "--follow", "Di"));
    process_await(&window, "it will be followed if it joins");
    const char *children = RUN("cat", text_of("/proc/%d/task/%d/children", window.pid, window.pid)).out;
    const char *program = text_of("/proc/%ld/exe", strtol(children, NULL, 10));
    cr_assert_eq(access(program, F_OK), 0);
    process_stop(&window, SIGKILL);
    AWAIT(access(program, F_OK) != 0);
}
