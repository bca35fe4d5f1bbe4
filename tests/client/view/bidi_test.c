#include "client/view/paint/bidi.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/memory.h"

#define ALEF "\u05d0"
#define BET "\u05d1"
#define GIMEL "\u05d2"

Test(bidi, hebrew_and_arabic_run_from_the_right_and_leave_their_sentence_in_order) {
    const char *cases[][2] = {
        {"Ada 12 \u25b6", "Ada 12 \u25b6"},
        {"", ""},
        {ALEF BET GIMEL, GIMEL BET ALEF},
        {ALEF BET " 12!", "!12 " BET ALEF},
        {ALEF BET " was shot by " BET GIMEL, BET ALEF " was shot by " GIMEL BET},
        {"\u0633\u0644\u0627\u0645", "\ufee1\ufefc\ufeb3"}, /* Salam: joined, with its ligature. */
        {"\xe2\x80\xae"
         "Eve was shot",
         "Eve was shot"}, /* NOLINT(misc-misleading-bidirectional) */
        {"cut \xd7", "cut \ufffd"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *arranged = bidi_arrange(cases[i][0]);
        cr_assert_str_eq(arranged, cases[i][1]);
        free(arranged);
    }
}
