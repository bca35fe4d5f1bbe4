/* The prediction of bodies and abilities, in virtual time and against a real server. */
#include <stdlib.h>

#include "tests/bench/predict.h"
#include "tests/client/core/predict/remote.h"

#define SERVED_S 30
#define SERVED_ROOMS 4

static void named_row(const char *name, const char *who, double value, const char *unit, const char *target, bool met) {
    char *whole = mem_format("%s, %s", name, who);
    row(whole, value, unit, target, met);
    free(whole);
}

static void report_flight(const char *who, const tally *sum) {
    double share = percent(sum->corrected, sum->checked);
    named_row("corrections of 0.1 unit or more, dashing and boosting", who, share, "%", "at most 1%", share <= 1);
    named_row("shots shown, of those made", who, percent(sum->shots_shown, sum->shots_made), "%", "100%",
              sum->shots_shown == sum->shots_made);
    named_row("strikes shown, of those made", who, percent(sum->strikes_shown, sum->strikes_made), "%", "100%",
              sum->strikes_shown == sum->strikes_made);
    fprintf(stderr, "%s: %zu shots, %zu strikes, %zu of %zu inputs late\n", who, sum->shots_made, sum->strikes_made,
            sum->late, sum->timed);
}

static void report_duel(const char *who, size_t far_hits, size_t near_hits) {
    double share = percent(far_hits, near_hits);
    named_row("hits in a duel, of those with no delay", who, share, "%", "75% or more", share >= 75);
    fprintf(stderr, "%s: %zu hits with no delay\n", who, near_hits);
}

/* Of a seat that has just pressed all its buttons for the first time. */
static bool shows_all(const seat *seat) {
    const orrc_view *view = seat->view;
    bool spent = false;
    for (size_t i = 0; i < view->button_count; i++) spent |= view->buttons[i].loaded < view->buttons[i].magazine;
    return view->ship->dashing && view->ship->effects && spent && seat->tally.strikes_shown == 1 &&
           seat->tally.shots_shown == 6;
}

static void report_response(const char *who, int frames) {
    named_row("from keys to a dash, a strike, six pellets, a boost and a spent shell", who, frames, "frames", "1",
              frames == 1);
}

/* The sum over one match for each seed. Each ends with the buttons let go, so that all that was shown has been made. */
static tally play(const char *body, const trial_setting *settings, line line, trial_pilot *pilot, uint16_t seeds) {
    tally sum = {0};
    for (uint16_t seed = 1; seed <= seeds; seed++) {
        trial *room = trial_create_game(seed, body, settings);
        room->now_s = room->next_tick_s = 100.0 * seed;
        seat *seat = trial_join(room, line, NULL, (orrc_options){0});
        if (pilot == fighter) trial_join(room, near, pilot, (orrc_options){0});
        trial_run(room, 2);
        seat->tally = sum;
        seat->pilot = pilot;
        trial_run(room, 60);
        seat->pilot = NULL;
        seat->input.buttons = 0;
        trial_run(room, 0.5);
        sum = seat->tally;
        trial_destroy(room);
    }
    return sum;
}

void measure_abilities(void) {
    const trial_setting *open = SETTINGS(NO_TERRAIN);
    trial *room = trial_create_game(1, "knight", open);
    seat *seat = trial_join(room, far, NULL, (orrc_options){0});
    trial_run(room, 2);
    seat->input.buttons = ~(uint32_t)ORRC_COMPRESS;
    int frames = 0;
    for (; frames < 100 && (frames == 0 || !shows_all(seat)); frames++) trial_frame(room, seat);
    report_response("as a knight", frames);
    trial_destroy(room);

    tally walked = play("knight", NULL, far, acrobat, 10), driven = play("kart", NULL, far, acrobat, 10);
    report_flight("as a knight", &walked);
    report_flight("as a kart", &driven);
    report_duel("with swords", play("knight", open, far, fighter, 20).ship_hits,
                play("knight", open, near, fighter, 20).ship_hits);
    report_duel("with shotguns", play("gunner", open, far, fighter, 20).ship_hits,
                play("gunner", open, near, fighter, 20).ship_hits);
}

static void fly_served(remote *remotes, size_t count, trial_pilot *pilot) {
    for (size_t i = 0; i < count; i++) {
        remotes[i].seat.pilot = pilot;
        remotes[i].seat.tally = (tally){0};
    }
    remotes_run(remotes, count, SERVED_S);
    for (size_t i = 0; i < count; i++) {
        remotes[i].seat.pilot = NULL;
        remotes[i].seat.input.buttons = 0;
    }
    remotes_run(remotes, count, 0.5);
}

static void measure_served_flight(remote *one, const char *who) {
    one->seat.input.buttons = ~(uint32_t)ORRC_COMPRESS;
    int frames = 0;
    for (; frames < 100 && (frames == 0 || !shows_all(&one->seat)); frames++) remotes_run(one, 1, 0.001);
    report_response(who, frames);
    one->seat.input.buttons = 0;
    remotes_run(one, 1, 0.5);
    fly_served(one, 1, acrobat);
    report_flight(who, &one->seat.tally);
}

/* Each room of a duel has a player, who is far off in every other one, and then a rival who is near. */
void measure_served(const char *scene, const char *near_address, const char *far_address) {
    bool duel = strcmp(scene, "duel") == 0;
    size_t count = duel ? 4 * SERVED_ROOMS : 1, hits[4] = {0};
    remote *remotes = mem_alloc(count, sizeof *remotes);
    for (size_t i = 0; i < count; i++)
        remote_open(&remotes[i], i % 4 == 0 ? far_address : near_address, (char[]){(char)('a' + i / 2), 0});
    remotes_run(remotes, count, 3);
    const orrc_view *view = remotes->seat.view;
    if (!view || !view->predicted) {
        fprintf(stderr, "no game at %s: %s\n", far_address, link_read(remotes->link)->problem.message);
        exit(2);
    }
    char *who = mem_format(duel ? "with %ss over sockets" : "as a %s over sockets",
                           duel ? view->ship->ability : view->ship->body);
    if (duel) {
        fly_served(remotes, count, fighter);
        for (size_t i = 0; i < count; i++) hits[i % 4] += remotes[i].seat.tally.ship_hits;
        report_duel(who, hits[0], (hits[2] + hits[3]) / 2);
    } else {
        measure_served_flight(remotes, who);
    }
    for (size_t i = 0; i < count; i++) remote_close(&remotes[i]);
    free(remotes);
    free(who);
}
