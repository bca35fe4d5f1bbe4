#include "tests/sim/rules/brawl.h"

#define SHIPS 6

stage *brawl_start(void) {
    stage *s = stage_default("world.width=2400 world.height=1200 world.view_width=500 world.view_height=300 "
                             "terrain.pieces=10 terrain.floaters=10 ring.count=200 asteroids.count=25 "
                             "asteroids.shrink=0.1 asteroids.respawn_s=2 ship.pvp=true orbs.view_cap=4 "
                             "ring.compress_cooldown_s=15");
    for (int i = 0; i < SHIPS; i++) stage_queue(s, "join name=pilot");
    stage_step(s, 1);
    return s;
}

void brawl_queue_inputs(stage *stage) {
    int64_t tick = orr_world_tick(stage->world);
    if (tick % 7 != 0) return;
    int64_t turn = tick / 7;
    orr_input input = {
        .move_x = turn * 97 % 255 - 127,
        .move_y = turn * turn * 31 % 255 - 127,
        .aim = turn * 9973 % 65536,
        .fire = turn % 5 != 0,
        .compress = turn % 100 == 99,
    };
    stage_queue_command(stage, (orr_command){.type = ORR_CMD_INPUT, .ship = 1 + turn % SHIPS, .input = input});
}
