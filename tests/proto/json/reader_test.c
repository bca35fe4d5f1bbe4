#include <criterion/criterion.h>
#include <iconv.h>

#include "proto/json/reader.h"
#include "tests/support/reported.h"

TestSuite(reader, .timeout = TIMEOUT_S);

/* The value written compactly, or else its problems. */
static const char *parsed_bytes(const void *bytes, size_t size) {
    arena arena = {0};
    problems problems = {0};
    buffer text = {0};
    const json_node *root = json_parse(bytes, size, "f", &arena, &problems);
    if (problems.count == 0) json_write_node(&(json_writer){.out = &text}, NULL, root);
    const char *result = problems.count ? reported(&problems) : text_of("%s", buffer_text(&text));
    buffer_free(&text);
    arena_free(&arena);
    return result;
}

static const char *parsed(const char *text) {
    return parsed_bytes(text, strlen(text));
}

Test(reader, files_as_people_save_them_read_like_the_clean_one) {
    static const char *const forms[] = {
        "\xef\xbb\xbf{\"a\": [0.5, 2], \"b\": \"//x\"}",
        "{\r\n\t\"a\": [0.5, 2],\r\n\t\"b\": \"//x\"\r\n}\r\n",
        "{\r\"a\": [0.5, 2], // note\r\"b\": \"//x\"}",
        "# note\n/* \"a\": 1, \xe9 */ {\"a\"/**/: [0.5/**/, 2], \"b\": \"//x\"} // end",
        "{\"a\": [0.5, 2,], \"b\": \"\\/\\u002fx\", /* last */ }",
        "{\xc2\xa0\"a\": [.5, +2], \"b\": \"//x\"}",
        "{\"a\": [0.50000000000000000000000000000000000000000000000000000000000000000000, 2.], \"b\": \"//x\"}",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) cr_expect_str_eq(parsed(forms[i]), "{\"a\":[0.5,2],\"b\":\"//x\"}");
}

Test(reader, utf16_reads_in_either_byte_order) {
    static const char *const encodings[] = {"UTF-16LE", "UTF-16BE"};
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        char text[] = "\xef\xbb\xbf{\"é\":\"€🚀\"}", wide[128], *from = text, *to = wide;
        size_t left = strlen(from), room = sizeof wide;
        iconv_t converter = iconv_open(encodings[i], "UTF-8");
        cr_assert_eq(iconv(converter, &from, &left, &to, &room), 0);
        iconv_close(converter);
        cr_expect_str_eq(parsed_bytes(wide, sizeof wide - room), text + 3);
    }
}

Test(reader, damaged_or_unmarked_utf16_is_refused_with_its_place) {
    cr_expect_str_eq(parsed_bytes("\xff\xfe[\0]", 5), "f: the UTF-16 is damaged or cut short at byte 4\n");
    cr_expect_str_eq(parsed_bytes("\xff\xfe\"\0\0\xd8\"\0", 8), "f: the UTF-16 is damaged or cut short at byte 4\n");
    cr_expect_str_eq(parsed_bytes("{\0}\0", 4), "f:1:2: found a zero byte; save the file as UTF-8\n");
}

Test(reader, each_fault_gets_its_line_column_and_cause) {
    static const char *const cases[][2] = {
        {"", "f:1:1: expected a value, but the input ends"},
        {"{\"a\": 0,5}", "f:1:7: '0,5' has a comma in it; write a decimal point, and no thousands separator"},
        {"{\"é\": 1,\r\n \"é\": 2}", "f:2:2: duplicate key 'é'; it is also on line 1"},
        {"{\"é\": 1} x", "f:1:10: expected nothing after the end of the value, but found 'x'"},
        {"{\"a\": 1\n \"b\": 2}", "f:2:2: expected ',' or '}', but found '\"b\"'"},
        {"{\"a\": {\"b\": 1}", "f:1:1: this '{' is never closed"},
        {"{\"a\": [1}", "f:1:9: expected ',' or ']', but found '}'"},
        {"{\"a\": }", "f:1:7: expected a value, but found '}'"},
        {"[1,,2]", "f:1:4: expected a value, but found ','"},
        {"{a: 1}", "f:1:2: the key a needs double quotes"},
        {"{'a b': 1}", "f:1:2: text goes in straight double quotes (\"), not '"},
        {"[NaN]", "f:1:2: 'NaN' is not a number, true, false or text in double quotes"},
        {"[1e999]", "f:1:2: 1e999 is beyond the range of a double"},
        {"[1e-999]", "f:1:2: 1e-999 is beyond the range of a double"},
        {"[010]", "f:1:2: write 010 without the leading zero"},
        {"[0x10]", "f:1:2: '0x10' is not a number"},
        {"[\"C:\\data\"]", "f:1:5: unknown escape; write a backslash as \\\\"},
        {"[\"a\\u0000b\"]", "f:1:4: text cannot hold \\u0000"},
        {"[1, \"\\ud800\", 2]", "f:1:5: a \\u escape is only half of a surrogate pair"},
        {"[\"caf\xe9\"]", "f:1:6: this is not UTF-8; save the file as UTF-8"},
        {"{} /* x", "f:1:4: this comment is never closed with */"},
        {"[\033]", "f:1:2: '?' is not a number, true, false or text in double quotes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *actual = parsed(cases[i][0]), *wanted = text_of("%s\n", cases[i][1]);
        cr_expect_str_eq(actual, wanted, "%s gave %s", cases[i][0], actual);
    }
}

Test(reader, nesting_is_limited) {
    char deep[100000];
    memset(deep, '[', sizeof deep);
    cr_assert_str_eq(parsed_bytes(deep, sizeof deep), "f:1:65: nested over 64 deep\n");
}

Test(reader, no_part_of_a_file_passes_for_the_whole) {
    const char *whole = "{\"a\": [1.5, \"x\\u00e9\", true], /* c */ \"b\": {}}";
    for (size_t size = 0; size < strlen(whole); size++) assert_contains(parsed_bytes(whole, size), "f:1:");
}

Test(reader, a_flood_of_faults_is_cut_short_and_counted) {
    buffer text = {0};
    buffer_append_text(&text, "[");
    for (int i = 0; i < PROBLEMS_KEPT + 7; i++) buffer_append_text(&text, "x,");
    buffer_append_text(&text, "]");
    assert_contains(parsed(buffer_text(&text)), "\nand 7 more\n");
    buffer_free(&text);
}
