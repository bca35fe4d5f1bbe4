#include <criterion/criterion.h>
#include <math.h>

#include "proto/json/reader.h"

TestSuite(writer, .timeout = TIMEOUT_S);

Test(writer, every_double_reads_back_bit_for_bit) {
    uint64_t bits = 1;
    buffer text = {0};
    for (int i = 0; i < 20000; i++) {
        static const double edges[] = {-0.0, 5e-324, DBL_MAX, -DBL_MIN, 9007199254740991.0, 0.1 + 0.2};
        double number;
        bits = bits * 6364136223846793005u + 1442695040888963407u;
        memcpy(&number, &bits, sizeof number);
        if (i < (int)COUNT_OF(edges)) number = edges[i];
        if (!isfinite(number)) continue;
        text.size = 0;
        json_real(&(json_writer){.out = &text}, NULL, number);
        arena arena = {0};
        problems problems = {0};
        const json_node *node = json_parse(text.data, text.size, NULL, &arena, &problems);
        if (problems.count || node->number != number || signbit(node->number) != signbit(number))
            cr_assert_fail("%a became %s", number, buffer_text(&text));
        arena_free(&arena);
    }
    buffer_free(&text);
}

Test(writer, text_cannot_escape_its_quotes_or_steer_a_terminal) {
    buffer text = {0};
    json_text(&(json_writer){.out = &text}, NULL, "\"\\\n\033[2J\xc2\x9b\xe2\x80\xa8\xff\xc0\x80é");
    cr_assert_str_eq(buffer_text(&text), "\"\\\"\\\\\\n\\u001b[2J\\u009b\\u2028\\ufffd\\ufffd\\ufffdé\"");
    buffer_free(&text);
}

Test(writer, spread_objects_get_a_line_per_member) {
    buffer text = {0};
    json_writer json = {.out = &text, .spread = 1};
    json_begin_object(&json, NULL);
    json_bits(&json, "seed", UINT64_MAX);
    json_begin_array(&json, "list");
    json_real(&json, NULL, 0.1);
    json_real(&json, NULL, NAN);
    json_end_array(&json);
    json_end_object(&json);
    cr_assert_str_eq(buffer_text(&text), "{\n  \"seed\": \"18446744073709551615\",\n  \"list\": [0.1, null]\n}");
    buffer_free(&text);
}
