#include "client/view/hud/feed.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/maths.h"
#include "sim/orrery.h"

__attribute__((format(printf, 4, 5))) static void add(feed *feed, int64_t ship, double start_s, const char *format,
                                                      ...) {
    notice *added = &feed->notices[feed->notice_total++ % NOTICES_MAX];
    *added = (notice){.ship = ship, .start_s = start_s};
    va_list values;
    va_start(values, format);
    vsnprintf(added->text, sizeof added->text, format, values);
    va_end(values);
}

static const char *name_of(const orrc_view *view, int64_t ship) {
    const orrc_player *player = orrc_find_player(view, ship);
    return player ? player->name : "Somebody";
}

static bool is(const orrc_event *event, const char *name) {
    return strcmp(event->name, name) == 0;
}

static void describe_death(char how[DEATH_TEXT_SIZE], const orrc_view *view, const char *cause, int64_t killer) {
    snprintf(how, DEATH_TEXT_SIZE, "died");
    if (strcmp(cause, "command") != 0 && strcmp(cause, "bullet") != 0)
        snprintf(how, DEATH_TEXT_SIZE, "met a deadly %s", cause);
    if (strcmp(cause, "asteroid") == 0) snprintf(how, DEATH_TEXT_SIZE, "flew into an asteroid");
    if (strcmp(cause, "roid") == 0) snprintf(how, DEATH_TEXT_SIZE, "was worn down by the ring");
    if (strcmp(cause, "actor") == 0) snprintf(how, DEATH_TEXT_SIZE, "fell to an enemy");
    if (strcmp(cause, "blast") == 0) snprintf(how, DEATH_TEXT_SIZE, "was caught in a blast");
    const char *verb = strcmp(cause, "strike") == 0 ? "struck" : strcmp(cause, "effect") == 0 ? "worn" : NULL;
    if (verb) snprintf(how, DEATH_TEXT_SIZE, "was %s down", verb);
    if (killer != 0) snprintf(how, DEATH_TEXT_SIZE, "was %s down by %s", verb ? verb : "shot", name_of(view, killer));
}

static void tell_of_death(feed *feed, const orrc_view *view, const orrc_event *event, double start_s) {
    char how[DEATH_TEXT_SIZE];
    int64_t killer = (int64_t)clamp(orrc_event_number(event, "killer"), 0, (double)ORR_INT_MAX);
    describe_death(how, view, orrc_event_text(event, "cause"), killer);
    add(feed, event->ship, start_s, "%s %s", name_of(view, event->ship), how);
}

static void tell(feed *feed, const orrc_view *view, const orrc_event *event) {
    double start_s = (double)(event->tick + 1) / view->tick_rate;
    int64_t ship = event->ship;
    if (is(event, "join") || is(event, "leave")) {
        add(feed, ship, start_s, "%s %s", orrc_event_text(event, "name"), is(event, "join") ? "joined" : "left");
    } else if (is(event, "death")) {
        tell_of_death(feed, view, event, start_s);
    } else if (is(event, "talent")) {
        add(feed, ship, start_s, "%s freed a talent", name_of(view, ship));
    } else if (is(event, "compress")) {
        add(feed, ship, start_s, "%s compressed %.0f XP into the ring", ship ? name_of(view, ship) : "The server",
            orrc_event_number(event, "amount"));
    } else if (is(event, "round_start")) {
        add(feed, 0, start_s, "Round %.0f has begun", orrc_event_number(event, "round"));
    }
}

static void tell_of_drain(feed *feed, const orrc_view *view) {
    if (view->playback.draining == feed->draining && view->playback.stops_in_s == feed->stops_in_s) return;
    feed->draining = view->playback.draining;
    feed->stops_in_s = view->playback.stops_in_s;
    if (feed->stops_in_s > 0)
        add(feed, 0, match_time_s(view), "The server stops after this round, within %.0f s", feed->stops_in_s);
    else if (feed->draining)
        add(feed, 0, match_time_s(view), "The server stops after this round");
}

void feed_take(feed *feed, const orrc_view *view) {
    if (view->resets != feed->resets) *feed = (struct feed){view->resets, match_time_s(view)};
    for (size_t i = 0; view->panels & ORRC_PANEL_FEED && i < view->event_count; i++) tell(feed, view, &view->events[i]);
    *feed->own_death = '\0';
    if (*view->death_cause) describe_death(feed->own_death, view, view->death_cause, view->killer);
    tell_of_drain(feed, view);
    for (size_t i = 0; i < view->notice_count; i++)
        if (view->notices[i].refusal) add(feed, 0, match_time_s(view), "%s", view->notices[i].text);
}
