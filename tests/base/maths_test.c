/* Our own sine, cosine and power against libm's. */
#include <fenv.h>

#include "base/maths.h"
#include "tests/sim/plain/dice.h"
#include "tests/support/world.h"

Test(maths, sine_cosine_and_power_agree_with_libm) {
    dice dice = {1};
    double worst_direction = 0, worst_power = 0;
    for (int i = 0; i < 100000; i++) {
        double angle = roll_real(&dice, -300, 300), base = roll_real(&dice, 1e-6, 1000),
               exponent = roll_real(&dice, 0.01, 10);
        orr_point direction = direction_of(angle);
        worst_direction = fmax(worst_direction, hypot(direction.x - cos(angle), direction.y - sin(angle)));
        worst_power = fmax(worst_power, fabs(power(base, exponent) / pow(base, exponent) - 1));
    }
    assert_near(worst_direction, 0, 1e-15);
    assert_near(worst_power, 0, 1e-13);
}

Test(maths, a_process_that_rounds_another_way_gets_no_world) {
    orr_config *config = orr_config_create();
    orr_error error;
    fesetround(FE_UPWARD);
    orr_world *world = orr_world_create(config, &error);
    fesetround(FE_TONEAREST);
    cr_assert_null(world);
    cr_assert_not_null(strstr(error.message, "round to nearest"));
    orr_config_destroy(config);
}
