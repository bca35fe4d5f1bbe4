#include "proto/pack/scan.h"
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
    cr_assert_null(reader.zone);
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
