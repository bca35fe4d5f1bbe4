#include <criterion/criterion.h>

#include "tests/support/process.h"

#define SYNTHESISE (SOURCE_ROOT "/scripts/synthesise.py")

enum { HEADER_BYTES = 44, RATE_HZ = 16000 };

TestSuite(synthesise, .timeout = TIMEOUT_S);

Test(synthesise, a_voice_has_its_start_its_length_and_its_pitch) {
    cr_assert_eq(RUN(SYNTHESISE, temp_file("recipes.txt", "# A tuning fork.\r\na: sine 440 0.5 at=0.25\r\n")).code, 0);
    size_t size, rises = 0;
    const char *wav = file_contents(temp_path("a.wav"), &size);
    cr_assert_eq(size, HEADER_BYTES + 2 * RATE_HZ * 3 / 4);
    for (size_t high = HEADER_BYTES + 1; high + 2 < size; high += 2) {
        if (high < HEADER_BYTES + 2 * RATE_HZ / 4) cr_assert_eq(wav[high], 0);
        rises += (wav[high] & 0x80) && !(wav[high + 2] & 0x80);
    }
    cr_assert(rises >= 218 && rises <= 220, "%zu", rises);
}

Test(synthesise, a_bad_recipe_is_refused_with_its_line) {
    outcome result = RUN(SYNTHESISE, temp_file("recipes.txt", "\na: sine 440 0.5 echo=1\n"));
    cr_assert_eq(result.code, 1);
    assert_contains(result.err, "recipes.txt:2: ");
    assert_contains(result.err, "echo");
}
