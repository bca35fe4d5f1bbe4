#include "host/timeline.h"

#include "tests/support/process.h"
#include "tests/support/world.h"

static const timeline log_of_a_day = {1000, 1000 + 60 * 86400, 60};

Test(timeline, a_number_is_a_tick_and_a_time_counts_from_the_logs_start) {
    const struct {
        const char *text;
        int64_t tick;
    } cases[] = {{"170", 170},     {"0:00", 1000},    {"2:50", 11200},       {"02:50", 11200},
                 {"0:00.5", 1030}, {"90:00", 325000}, {"1:02:50.25", 227215}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t tick;
        cr_assert(timeline_parse(log_of_a_day, cases[i].text, &tick, &(orr_error){0}), "%s", cases[i].text);
        assert_int(tick, cases[i].tick);
    }
}

Test(timeline, what_could_mean_two_things_or_none_is_refused) {
    const char *cases[] = {"",           "-1",
                           "2.50",       "2:5",
                           "2:60",       "2:",
                           ":50",        "2:50x",
                           "1e3",        "-0:01",
                           "1.5:00",     "1:1:00",
                           "1:00:00:00", "99999999999999999999:00",
                           "2:50e1",     "9007199254740993000"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        orr_error error;
        cr_assert_not(timeline_parse(log_of_a_day, cases[i], &(int64_t){0}, &error), "%s", cases[i]);
        assert_contains(error.message, "such as 2:50");
    }
}

Test(timeline, a_printed_time_names_its_tick) {
    for (int64_t tick = log_of_a_day.first_tick, read; tick < log_of_a_day.last_tick; tick += 997) {
        char text[TIMELINE_TEXT_SIZE];
        cr_assert(timeline_parse(log_of_a_day, timeline_format(log_of_a_day, tick, text), &read, &(orr_error){0}));
        assert_int(read, tick);
    }
}
