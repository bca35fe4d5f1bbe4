/* Answers and action buttons, from a real client to the log. */
#include "server/game/inputs/input_queue.h"
#include "tests/support/guest.h"

TestSuite(answers, .timeout = TIMEOUT_S);

static void send_answer(guest *player, wire_answer answer) {
    buffer frames = {0};
    wire_write_answer(&frames, &answer);
    guest_send_frames(player, &frames);
}

static void expect_refusal(guest *player, wire_answer answer, const char *cause) {
    send_answer(player, answer);
    const wire_error *error = &guest_expect(player, WIRE_ERROR)->state->error;
    cr_assert(!error->fatal && strcmp(error->code, "not_allowed") == 0);
    assert_contains(error->message, cause);
}

Test(answers, only_a_choice_in_range_for_ones_own_open_question_is_taken) {
    served server = SERVE(EMPTY_WORLD);
    guest *ada = JOIN(&server, .name = "ada"), *bo = JOIN(&server, .name = "bo");
    for (int i = 0; i < 2; i++) ADMIN(&server, "{'cmd': 'ask', 'ship': 1, 'key': 'up', 'choices': ['a', 'b']}");
    while (ada->state->view.questions_waiting == 0) guest_expect(ada, WIRE_SNAPSHOT);
    int64_t first = ada->state->view.question_id;

    expect_refusal(JOIN(&server, .spectate = true), (wire_answer){"up", 1, .ship = 1}, "only a player");
    expect_refusal(bo, (wire_answer){"up", 1, .ship = 1}, "ship 1 is not yours");
    expect_refusal(bo, (wire_answer){"up", 1}, "no question");
    expect_refusal(ada, (wire_answer){"down", 1}, "\"up\", not \"down\"");
    expect_refusal(ada, (wire_answer){"up", 0}, "choices 1 to 2");
    expect_refusal(ada, (wire_answer){"up", 3}, "choices 1 to 2");
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump.questions"), 2);

    send_answer(ada, (wire_answer){"up", 2, first});
    while (ada->state->view.question_id == first) guest_expect(ada, WIRE_SNAPSHOT);
    expect_refusal(ada, (wire_answer){"up", 2, first}, "already been answered");
    cr_assert_eq(count_at(ADMIN(&server, "{'cmd': 'dump'}"), "dump.questions"), 1);
    serve_stop_and_verify(&server);
    assert_contains(RUN(ORRERY, "log", "export", serve_log(&server, "main")).out, "\"choose\"");
}

Test(answers, every_press_of_an_action_button_reaches_the_world_however_brief) {
    for (unsigned bunches = 0; bunches < 128; bunches++) {
        input_queue queue = {0};
        orr_input input = {0}, last = {0};
        int presses = 0;
        /* Four presses and releases, with a tick wherever `bunches` has a bit, and then ticks until all is said. */
        for (unsigned i = 0; i < 20; i++) {
            if (i < 8) input_queue_feed(&queue, (orr_input){.action1 = i % 2 == 0, .action2 = true});
            if ((i < 8 && !(bunches >> i & 1)) || !input_queue_take(&queue, &input)) continue;
            presses += input.action1 && !last.action1;
            cr_assert(input.action2);
            last = input;
        }
        cr_assert(presses == 4 && !last.action1, "%d presses with ticks at %x", presses, bunches);
    }
}
