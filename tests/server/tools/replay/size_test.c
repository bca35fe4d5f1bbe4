#include "proto/log/encode.h"
#include "tests/server/tools/replay/recording.h"
#include "tests/sim/plain/dice.h"

TestSuite(size, .timeout = TIMEOUT_S);

static int64_t wander(dice *random, int64_t reach) {
    return roll_int(random, -reach, reach);
}

/* The hardest honest case: analogue sticks and a mouse that move at every tick. */
static void steer(orr_command *command, dice *random) {
    orr_input *input = &command->input;
    input->move_x = (input->move_x + wander(random, 12)) % 128;
    input->move_y = (input->move_y + wander(random, 12)) % 128;
    input->aim = (input->aim + wander(random, 1500) + 65536) % 65536;
    input->fire ^= wander(random, 15) == 0;
}

Test(size, an_hour_of_eight_restless_players_is_under_20_megabytes) {
    enum { PLAYERS = 8, MINUTE_TICKS = 3600, BLOCK_TICKS = 30 };
    orr_error error;
    orr_config *config = orr_config_create();
    orr_world *world = orr_world_create(config, &error);
    orr_command commands[PLAYERS];
    for (size_t i = 0; i < PLAYERS; i++) commands[i] = orr_command_new(ORR_CMD_JOIN);
    cr_assert_eq(orr_world_step(world, commands, PLAYERS, NULL), 0);
    for (size_t i = 0; i < PLAYERS; i++) {
        commands[i] = orr_command_new(ORR_CMD_INPUT);
        commands[i].ship = (int64_t)i + 1;
    }
    orrlog_encoder *encoder = orrlog_encoder_create();
    orrlog_batch *batch = orrlog_batch_create();
    buffer minute = {0};
    dice random = {1};
    for (int tick = 1; tick <= MINUTE_TICKS; tick++) {
        for (size_t i = 0; i < PLAYERS; i++) steer(&commands[i], &random);
        cr_assert_eq(orr_world_step(world, commands, PLAYERS, NULL), 0);
        orrlog_batch_add(batch, world, commands, PLAYERS, NULL);
        if (tick % BLOCK_TICKS != 0) continue;
        cr_assert(orrlog_encode_batch(encoder, batch, &minute, &error));
        orrlog_batch_clear(batch);
    }
    orrlog_keyframe keyframe = orrlog_keyframe_take(world);
    cr_assert(orrlog_encode_keyframe(encoder, &keyframe, &minute, &error));
    cr_assert_lt(60 * minute.size, 20 * 1000 * 1000, "an hour takes %zu bytes", 60 * minute.size);
    orrlog_keyframe_free(&keyframe);
    buffer_free(&minute);
    orrlog_batch_destroy(batch);
    orrlog_encoder_destroy(encoder);
    orr_world_destroy(world);
    orr_config_destroy(config);
}
