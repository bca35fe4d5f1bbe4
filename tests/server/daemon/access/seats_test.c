#include "server/daemon/access/seats.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/store/resume.h"
#include "server/game/match/match.h"
#include "tests/support/process.h"
#include "tests/support/world.h"

static void be_quiet(void) {
    logger_start(LOGGER_ERROR, LOGGER_TEXT);
}

TestSuite(seats, .init = be_quiet, .fini = logger_stop, .timeout = TIMEOUT_S);

/* Records a match in which ship 1 joins at tick 10, and returns what a restart finds. */
static resumed_room play_and_restart(uint8_t secret[STORE_SECRET_BYTES], char token[SEAT_TOKEN_SIZE]) {
    orr_error error;
    stage *s = stage_empty("");
    stage_step(s, 10);
    store *store = store_open(temp_path("data"), &error);
    recorder *recorder = recorder_create(store, "main", s->world, &(recorder_options){0}, &(recorder_origin){0});
    recorder_begin(recorder);
    seats *seats = seats_create(store_secret(store), "main", recorder, NULL, s->world);
    seats_issue(seats, 1, 10, token);
    ip_range from;
    cr_assert(ip_range_parse("192.0.2.7", &from, &error));
    seats_set_origin(seats, 1, (seat_origin){from.first, true});
    stage_do(s, "join ship=1 name=ada");
    seats_save(seats);
    recorder_step(recorder, &(struct match){.commands = s->commands, .count = s->command_count, .results = s->results});
    seats_destroy(seats);
    recorder_close(recorder, false);
    store_close(store);

    resumed_room resumed;
    store = store_open(temp_path("data"), &error);
    cr_assert(resume_room(store, "main", RESUME_LATEST, &resumed, &error), "%s", error.message);
    memcpy(secret, store_secret(store), STORE_SECRET_BYTES);
    store_close(store);
    return resumed;
}

static int64_t claim(const uint8_t *secret, const char *room, const char *saved, orr_world *world, const char *token) {
    seats *seats = seats_create(secret, room, NULL, saved, world);
    int64_t ship = seats_claim(seats, token);
    seats_destroy(seats);
    return ship;
}

Test(seats, an_address_outlives_a_restart_and_a_log_does_not_give_it_away) {
    uint8_t secret[STORE_SECRET_BYTES];
    char token[SEAT_TOKEN_SIZE], address[IP_TEXT_SIZE];
    resumed_room resumed = play_and_restart(secret, token);
    const char *saved = resumed.origin.memos.texts[MEMO_SEATS];
    cr_assert(!strstr(saved, "192.0.2.7") && !strstr(saved, "c0000207"));
    for (int wrong = 0; wrong < 2; wrong++) {
        secret[0] ^= (uint8_t)wrong;
        seats *seats = seats_create(secret, "main", NULL, saved, resumed.world);
        ip_range_format((ip_range){seats_origin(seats, 1).address, 128}, address);
        cr_assert_eq(strcmp(address, "192.0.2.7") != 0, wrong);
        seats_destroy(seats);
    }
    resumed_room_free(&resumed);
}

Test(seats, a_token_outlives_a_restart_but_only_with_its_secret_and_room) {
    uint8_t secret[STORE_SECRET_BYTES];
    char token[SEAT_TOKEN_SIZE];
    resumed_room resumed = play_and_restart(secret, token);
    assert_int(claim(secret, "main", resumed.origin.memos.texts[MEMO_SEATS], resumed.world, token), 1);
    assert_int(claim(secret, "other", resumed.origin.memos.texts[MEMO_SEATS], resumed.world, token), 0);
    assert_int(claim(NULL, "main", resumed.origin.memos.texts[MEMO_SEATS], resumed.world, token), 0);
    assert_int(RUN("grep", "-r", token, temp_path("data")).code, 1);
    resumed_room_free(&resumed);
}

Test(seats, one_made_in_the_moments_lost_to_a_crash_does_not_claim_the_earlier_owners_ship) {
    uint8_t secret[STORE_SECRET_BYTES];
    char token[SEAT_TOKEN_SIZE];
    resumed_room resumed = play_and_restart(secret, token);
    stage *earlier = stage_empty("");
    stage_do(earlier, "join ship=1 name=bo");
    stage_step(earlier, 9);
    assert_int(claim(secret, "main", resumed.origin.memos.texts[MEMO_SEATS], earlier->world, token), 0);
    resumed_room_free(&resumed);
}

Test(seats, a_token_does_not_claim_a_later_owner_even_of_the_same_id_and_tick) {
    seats *seats = seats_create(NULL, "main", NULL, NULL, NULL);
    char first[SEAT_TOKEN_SIZE], second[SEAT_TOKEN_SIZE], other[SEAT_TOKEN_SIZE];
    seats_issue(seats, 1, 5, first);
    seats_issue(seats, 2, 5, other);
    seats_issue(seats, 1, 5, second);
    assert_int(seats_claim(seats, first), 0);
    assert_int(seats_claim(seats, second), 1);
    seats_release(seats, 1);
    assert_int(seats_claim(seats, second), 0);
    assert_int(seats_claim(seats, other), 2);
    assert_int(seats_claim(seats, ""), 0);
    assert_int(seats_claim(seats, text_of("%s0", other)), 0);
    seats_destroy(seats);
}

Test(seats, a_damaged_line_costs_only_its_own_seat) {
    uint8_t secret[STORE_SECRET_BYTES];
    char token[SEAT_TOKEN_SIZE];
    resumed_room resumed = play_and_restart(secret, token);
    assert_int(claim(secret, "main", text_of("1 2\nnonsense\n%s1 3 ab", resumed.origin.memos.texts[MEMO_SEATS]),
                     resumed.world, token),
               1);
    resumed_room_free(&resumed);
}
