/* Labels, banners and questions. */
#include "base/buffer.h"
#include "tests/support/world.h"

TestSuite(screen, .timeout = TIMEOUT_S);

static stage *three_ships(void) {
    stage *s = stage_empty("");
    stage_do(s, "join team=1; join team=1; join team=2");
    return s;
}

static void assert_sees(const stage *s, int64_t ship, const char *texts) {
    buffer seen = {0};
    orr_label label;
    for (size_t cursor = 0; orr_world_label(s->world, ship, &cursor, &label);) buffer_format(&seen, "%s;", label.text);
    cr_assert_str_eq(buffer_text(&seen), texts);
    buffer_free(&seen);
}

Test(screen, a_ship_sees_the_labels_for_it_and_the_narrowest_of_each_key) {
    stage *s = three_ships();
    stage_do(
        s, "show key=a text=all; show key=b text=red team=1; show key=a text=team team=1; show key=a text=own ship=1");
    s = stage_copy(s);
    assert_sees(s, 0, "all;");
    assert_sees(s, 1, "red;own;");
    assert_sees(s, 2, "red;team;");
    uint64_t edits = stage_status(s).screen_edits;
    stage_do(s, "set_ship ship=2 team=2");
    cr_assert_gt(stage_status(s).screen_edits, edits);
    assert_sees(s, 2, "all;");
    stage_do(s, "leave ship=1; join ship=1");
    assert_sees(s, 1, "all;");
}

Test(screen, a_label_is_replaced_in_place_and_goes_with_no_text_in_time_or_with_the_round) {
    stage *s = three_ships();
    stage_do(s, "show key=a text=1; show key=b text=2; show key=c text=3; show key=a text=4 seconds=0.5; show key=b");
    stage_step(s, 29);
    assert_sees(s, 1, "4;3;");
    stage_step(s, 1);
    assert_sees(s, 1, "3;");
    stage_do(s, "ask ship=1 key=a choices=x; new_round");
    assert_sees(s, 1, "");
    cr_assert_not(orr_world_question(s->world, 1, &(orr_question){0}));
}

Test(screen, a_banner_is_an_event_with_its_audience) {
    stage *s = three_ships();
    stage_do(s, "announce text=Go team=2");
    cr_assert_str_eq(stage_event(s, ORR_EVENT_ANNOUNCE, 0).text, "Go");
    assert_int(stage_event(s, ORR_EVENT_ANNOUNCE, 0).team, 2);
    stage_refuse(s, "announce text=Go team=2 ship=1");
    stage_refuse(s, "show key=a text=Go ship=9");
}

Test(screen, questions_queue_and_each_has_its_whole_time_before_the_first_choice_is_taken) {
    stage *s = three_ships();
    stage_do(s, "ask ship=1 key=a text=Pick choices=x,y; ask ship=1 key=b choices=p,q seconds=1");
    stage_step(s, 100);
    s = stage_copy(s);
    orr_question open;
    cr_assert(orr_world_question(s->world, 1, &open) && open.waiting == 1 && open.deadline_tick == 0);
    cr_assert_str_eq(open.choices.items[1], "y");

    stage_do(s, "choose ship=1 key=a choice=2");
    orr_event choice = stage_event(s, ORR_EVENT_CHOICE, 0);
    cr_assert(choice.ship == 1 && choice.amount == 2 && !choice.timed_out);
    cr_assert_str_eq(choice.text, "y");
    assert_int(stage_await(s, ORR_EVENT_CHOICE, 100), 60);
    choice = stage_event(s, ORR_EVENT_CHOICE, 0);
    cr_assert(choice.amount == 1 && choice.timed_out);
    cr_assert_str_eq(choice.name, "b");
    cr_assert_not(orr_world_question(s->world, 1, &open));
}

Test(screen, a_wrong_answer_is_refused_with_its_cause) {
    stage *s = three_ships();
    stage_do(s, "ask ship=1 key=a choices=x,y; ask ship=1 key=b choices=x");
    cr_assert(strstr(stage_refuse(s, "choose ship=1 key=a choice=3").message, "choices 1 to 2"));
    cr_assert(strstr(stage_refuse(s, "choose ship=1 key=b choice=1").message, "is \"a\", not \"b\""));
    cr_assert(strstr(stage_refuse(s, "choose ship=2 key=a choice=1").message, "ship 2 has no question"));
    stage_do(s, "leave ship=1; join ship=1");
    stage_refuse(s, "choose ship=1 key=a choice=1");
}

Test(screen, every_choice_must_be_printable_text) {
    stage *s = three_ships();
    orr_command ask = command_from_text("ask ship=1 key=a", &s->memory);
    cr_assert(strstr(stage_refuse_command(s, ask).message, "give 1 to 8"));
    static const char *const bad[] = {"", "\x1b[2J", "\xff", NULL};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ask.ask.choices = (orr_texts){(const char *[]){"fine", bad[i]}, 2};
        cr_assert(strstr(stage_refuse_command(s, ask).message, "item 2 of choices"));
    }
}

Test(screen, a_full_screen_is_emptied_and_filled_again_in_one_tick) {
    enum { LIMIT = 16384 };
    stage *s = three_ships();
    for (int i = 0; i < LIMIT; i++) stage_queue(s, "show key=k%d text=old; ask ship=%d key=q choices=x", i, 1 + i % 3);
    stage_step(s, 1);
    cr_assert(strstr(stage_refuse(s, "show key=more text=x").message, "16384 labels"));
    cr_assert(strstr(stage_refuse(s, "ask ship=1 key=q choices=x").message, "16384 questions"));
    for (int i = 1; i < LIMIT; i++) stage_queue(s, "show key=k%d; choose ship=%d key=q choice=1", i, 1 + i % 3);
    for (int i = 1; i < LIMIT; i++) stage_queue(s, "show key=k%d text=new team=2; ask ship=3 key=r choices=x", i);
    stage_step(s, 1);
    assert_sees(s, 1, "old;");
    orr_question open;
    cr_assert(orr_world_question(s->world, 1, &open) && open.waiting == 0 && !orr_world_question(s->world, 2, &open));
    cr_assert(orr_world_question(s->world, 3, &open) && open.waiting == LIMIT - 2);
    cr_assert_eq(stage_hash(stage_copy(s)), stage_hash(s));
}
