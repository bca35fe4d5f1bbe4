#include "tests/support/rig.h"

static unpacker reader;
static msgpack_object value;
static orr_error error;

static void finish(void) {
    unpacker_free(&reader);
    rig_finish();
}

TestSuite(pack, .timeout = TIMEOUT_S, .fini = finish);

static bool accepts(byte_span bytes) {
    return unpack(&reader, bytes.data, bytes.size, &value, &error);
}

static void assert_refused(byte_span bytes, const char *cause) {
    cr_assert_not(accepts(bytes));
    assert_contains(error.message, cause);
}

Test(pack, reals_come_back_exactly_and_in_five_bytes_when_they_can) {
    static const double reals[] = {0.5, -0.0, 0.1, 1e300, 5e-324, 16777217};
    for (size_t i = 0; i < COUNT_OF(reals); i++) {
        buffer out = {0};
        double back = 1;
        pack_real(&out, reals[i]);
        assert_int(out.size, i < 2 ? 5 : 9);
        cr_assert(accepts((byte_span){out.data, out.size}) && unpack_real(&value, &back));
        cr_assert(back == reals[i] && signbit(back) == signbit(reals[i]));
        buffer_free(&out);
    }
}

/* The bytes are those of the msgpack specification. */
Test(pack, each_whole_number_takes_its_shortest_form_and_comes_back) {
    const struct {
        int64_t number;
        byte_span bytes;
    } cases[] = {
        {127, BYTES("\x7f")},
        {128, BYTES("\xcc\x80")},
        {255, BYTES("\xcc\xff")},
        {256, BYTES("\xcd\x01\0")},
        {65535, BYTES("\xcd\xff\xff")},
        {65536, BYTES("\xce\0\x01\0\0")},
        {UINT32_MAX, BYTES("\xce\xff\xff\xff\xff")},
        {INT64_MAX, BYTES("\xcf\x7f\xff\xff\xff\xff\xff\xff\xff")},
        {-1, BYTES("\xff")},
        {-32, BYTES("\xe0")},
        {-33, BYTES("\xd0\xdf")},
        {-128, BYTES("\xd0\x80")},
        {-129, BYTES("\xd1\xff\x7f")},
        {-32768, BYTES("\xd1\x80\0")},
        {-32769, BYTES("\xd2\xff\xff\x7f\xff")},
        {INT32_MIN, BYTES("\xd2\x80\0\0\0")},
        {INT64_MIN, BYTES("\xd3\x80\0\0\0\0\0\0\0")},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buffer out = {0};
        int64_t back = 0;
        pack_int(&out, cases[i].number);
        cr_assert(out.size == cases[i].bytes.size && !memcmp(out.data, cases[i].bytes.data, out.size), "case %zu", i);
        cr_assert(accepts(cases[i].bytes) && unpack_int(&value, INT64_MIN, INT64_MAX, &back));
        assert_int(back, cases[i].number);
        buffer_free(&out);
    }
}

Test(pack, each_length_takes_its_shortest_form_and_comes_back) {
    static const char zeros[2 * 65536];
    static const struct {
        size_t length;
        uint8_t first[4]; /* Of text, bytes, an array and a map. */
    } cases[] = {
        {15, {0xaf, 0xc4, 0x9f, 0x8f}},    {16, {0xb0, 0xc4, 0xdc, 0xde}},    {31, {0xbf, 0xc4, 0xdc, 0xde}},
        {32, {0xd9, 0xc4, 0xdc, 0xde}},    {255, {0xd9, 0xc4, 0xdc, 0xde}},   {256, {0xda, 0xc5, 0xdc, 0xde}},
        {65535, {0xda, 0xc5, 0xdc, 0xde}}, {65536, {0xdb, 0xc6, 0xdd, 0xdf}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t length = cases[i].length;
        buffer out[4] = {0};
        pack_text_sized(&out[0], zeros, length);
        pack_bytes(&out[1], zeros, length);
        pack_array(&out[2], length);
        buffer_append(&out[2], zeros, length);
        pack_map(&out[3], length);
        buffer_append(&out[3], zeros, 2 * length);
        for (size_t form = 0; form < COUNT_OF(out); form++) {
            assert_int(out[form].data[0], cases[i].first[form]);
            cr_assert(accepts((byte_span){out[form].data, out[form].size}));
            assert_int(value.via.str.size, length);
            buffer_free(&out[form]);
        }
    }
}

Test(pack, limits_hold_at_every_depth) {
    reader.limits = (pack_limits){.values = 5, .pairs = 1, .text_size = 1};
    cr_assert(accepts(packed("[1, {'a': 2}, 3]")));
    assert_refused(packed("[1, {'a': [2]}, 3]"), "over 5 values");
    assert_refused(packed("[{'a': 1, 'b': 2}]"), "byte 1 has over 1 keys");
    assert_refused(packed("['ab']"), "byte 1 has over 1 bytes");
}

Test(pack, a_whole_number_reads_the_same_in_every_encoding) {
    const byte_span sevens[] = {
        BYTES("\x07"),
        BYTES("\xcc\x07"),
        BYTES("\xcd\0\x07"),
        BYTES("\xce\0\0\0\x07"),
        BYTES("\xd0\x07"),
        BYTES("\xd3\0\0\0\0\0\0\0\x07"),
        BYTES("\xca\x40\xe0\0\0"),
        BYTES("\xcb\x40\x1c\0\0\0\0\0\0"),
    };
    for (size_t i = 0; i < COUNT_OF(sevens); i++) {
        int64_t number = 0;
        cr_assert(accepts(sevens[i]) && unpack_int(&value, 7, 7, &number));
        assert_int(number, 7);
    }
}

Test(pack, fractions_nan_and_overflow_are_not_whole_numbers) {
    const byte_span others[] = {packed("7.5"), packed("1e300"), packed("true"), BYTES("\xca\x7f\xc0\0\0"),
                                BYTES("\xcf\xff\xff\xff\xff\xff\xff\xff\xff")};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        int64_t number = 0;
        cr_assert(accepts(others[i]));
        cr_assert_not(unpack_int(&value, INT64_MIN, INT64_MAX, &number), "case %zu", i);
    }
}

Test(pack, claimed_lengths_are_refused_before_anything_is_allocated) {
    assert_refused(BYTES("\xdd\xff\xff\xff\xff"), "more items than there are bytes");
    assert_refused(BYTES("\xdf\xff\xff\xff\xff"), "more items than there are bytes");
    assert_refused(BYTES("\x93\x93\x01\x01\x01"), "more items than there are bytes");
    assert_refused(BYTES("\xdb\xff\xff\xff\xff"), "ends inside");
    assert_refused(BYTES("\xc9\xff\xff\xff\xff\x01"), "ends inside");
    cr_assert_null(reader.items);
}

Test(pack, a_value_cut_anywhere_or_followed_by_more_is_refused) {
    byte_span whole = packed("[1, -300, 70000, 0.1, 'text', {'a': [null, true]}, []]");
    for (size_t size = 0; size < whole.size; size++) cr_assert_not(accepts((byte_span){whole.data, size}));
    cr_assert(accepts(whole));
    assert_refused(BYTES("\x90\x00"), "ends at byte 1 of 2");
    assert_refused(BYTES("\x91\xc1"), "byte 1 (0xc1)");
}

Test(pack, nesting_stops_at_sixteen) {
    cr_assert(accepts(packed("[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]")));
    assert_refused(packed("[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]"), "deeper than 16");
}

Test(pack, text_must_be_utf8_but_bin_need_not) {
    const byte_span broken[] = {BYTES("\xa1\xff"),        BYTES("\xa1\x80"),         BYTES("\xa2\xc0\x80"),
                                BYTES("\xa2\xe2\x82"),    BYTES("\xa3\xed\xa0\x80"), BYTES("\xa4\xf4\x90\x80\x80"),
                                BYTES("\xa3\xe0\x9f\xbf")};
    for (size_t i = 0; i < COUNT_OF(broken); i++) assert_refused(broken[i], "not UTF-8");
    cr_assert(accepts(packed("'é€😀'")));
    cr_assert(accepts(BYTES("\xc4\x01\xff")));
}
