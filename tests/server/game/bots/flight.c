#include "tests/server/game/bots/flight.h"

flight flight_start(stage *stage, size_t bots, uint64_t seed) {
    return (flight){.stage = stage, .bots = bots_create(bots, seed)};
}

flight solo(const char *settings) {
    flight f = flight_start(stage_empty("ship.shield_s=0 %s", settings), 1, 1);
    fly(&f, 1);
    stage_do(f.stage, "place_ship ship=1 x=3000 y=2000");
    return f;
}

double distance_to(const flight *flight, double x, double y) {
    orr_entity ship = stage_ship(flight->stage, 1);
    return hypot(ship.x - x, ship.y - y);
}

void flight_end(flight *flight) {
    bots_destroy(flight->bots);
    stage_destroy(flight->stage);
}

void fly(flight *flight, int64_t ticks) {
    stage *s = flight->stage;
    for (int64_t tick = 0; tick < ticks; tick++) {
        bot_commands commands = bots_think(flight->bots, s->world);
        for (size_t i = 0; i < commands.count; i++) stage_queue_command(s, commands.items[i]);
        flight->commands += commands.count;
        stage_step(s, 1);
        for (size_t i = 0; i < s->event_count; i++) {
            if (s->events[i].type < COUNT_OF(flight->events)) flight->events[s->events[i].type]++;
        }
    }
}

bool fly_until(flight *flight, orr_event_type type, int64_t ticks_max) {
    size_t before = flight->events[type];
    for (int64_t tick = 0; tick < ticks_max && flight->events[type] == before; tick++) fly(flight, 1);
    return flight->events[type] > before;
}
