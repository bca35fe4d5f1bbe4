#include <criterion/criterion.h>

#include "server/daemon/ops/metrics.h"
#include "tests/support/process.h"

TestSuite(metrics, .timeout = TIMEOUT_S);

static const char *render(const server_metrics *server, const room_metrics *room) {
    buffer text = {0};
    metrics_render(&text, server, room, 1);
    const char *copy = text_of("%s", buffer_text(&text));
    buffer_free(&text);
    return copy;
}

Test(metrics, tick_times_fill_cumulative_buckets_in_seconds) {
    room_metrics room = {.name = "main", .lost_ns = 1500000000};
    metrics_observe_tick(&room.tick_time, 1000000);
    metrics_observe_tick(&room.tick_time, 1000001);
    metrics_observe_tick(&room.tick_time, 3000000000);
    const char *text = render(&(server_metrics){0}, &room);
    assert_contains(text, "_bucket{room=\"main\",le=\"0.0005\"} 0\n");
    assert_contains(text, "_bucket{room=\"main\",le=\"0.001\"} 1\n");
    assert_contains(text, "_bucket{room=\"main\",le=\"0.25\"} 2\n");
    assert_contains(text, "_bucket{room=\"main\",le=\"+Inf\"} 3\n");
    assert_contains(text, "_sum{room=\"main\"} 3.002000001\n");
    assert_contains(text, "orrery_lost_seconds_total{room=\"main\"} 1.500000000\n");
}

Test(metrics, a_room_name_stays_inside_its_label) {
    const char *text = render(&(server_metrics){0}, &(room_metrics){.name = "a\"} 9\n\\%s", .players = 2});
    assert_contains(text, "orrery_players{room=\"a\\\"} 9\\n\\\\%s\"} 2\n");
}

Test(metrics, drops_are_counted_by_reason_and_the_overflow_together) {
    server_metrics server = {0};
    metrics_count_reason(&server.drops, "timeout");
    metrics_count_reason(&server.drops, text_of("time%s", "out"));
    for (int i = 0; i < METRICS_REASONS_MAX + 3; i++) metrics_count_reason(&server.drops, text_of("r%d", i));
    const char *text = render(&server, &(room_metrics){.name = "main"});
    assert_contains(text, "orrery_drops_total{reason=\"timeout\"} 2\n");
    assert_contains(text, "orrery_drops_total{reason=\"other\"} 5\n");
}

Test(metrics, the_manual_names_every_one) {
    const char *manual = file_contents(SOURCE_ROOT "/docs/operating.md", NULL);
    const char *text = render(&(server_metrics){0}, &(room_metrics){.name = "main"});
    while ((text = strstr(text, "# TYPE "))) {
        text += strlen("# TYPE ");
        assert_contains(manual, text_of("`%.*s`", (int)strcspn(text, " "), text));
    }
}
