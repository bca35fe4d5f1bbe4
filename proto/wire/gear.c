#include "proto/wire/gear.h"

#include "base/maths.h"

#define ITEMS (sizeof(wire_gear) / sizeof(int64_t))
#define TICKS_MAX 1e12

static int64_t ticks_at(double ticks, double rate) {
    return (int64_t)clamp(ceil(rate > 0 ? ticks / rate : ticks), 0, TICKS_MAX);
}

static int64_t end_tick(int64_t tick, int64_t ticks_left) {
    return ticks_left > 0 ? tick + ticks_left : 0;
}

wire_gear wire_gear_of(const orr_flight *ship, const orr_flight_rules *rules, int64_t tick) {
    wire_gear gear = {0};
    if (!rules->abilities) return gear;
    double haste = ship->haste;
    for (size_t i = 0; i < rules->effect_count; i++) {
        gear.effect_end_ticks[i] = end_tick(tick, ship->effects[i]);
        if (ship->effects[i] > 0) haste *= rules->effects[i].fire_rate;
    }
    for (size_t i = 0; i < ORR_BUTTONS; i++) {
        const orr_ability_state *state = &ship->buttons[i];
        gear.buttons[i].ability = state->ability;
        if (state->ability <= 0 || (uint64_t)state->ability >= rules->ability_count) continue;
        double rate = i == 0 ? haste : 1, period = round(rules->abilities[state->ability].cooldown_s / rules->dt);
        gear.buttons[i] = (struct wire_button){
            state->ability, ticks_at(most(period, 1), rate),     end_tick(tick, ticks_at(state->wait, rate)),
            state->spent,   end_tick(tick, state->reload_ticks), state->ammo};
    }
    return gear;
}

void wire_pack_gear(buffer *out, const wire_gear *gear) {
    int64_t items[ITEMS];
    memcpy(items, gear, sizeof items);
    size_t count = ITEMS;
    while (count > 0 && items[count - 1] == 0) count--;
    pack_array(out, count);
    for (size_t i = 0; i < count; i++) pack_int(out, items[i]);
}

wire_gear wire_unpack_gear(const msgpack_object *list) {
    int64_t items[ITEMS] = {0};
    for (size_t i = 0; i < ITEMS; i++) unpack_int(unpack_item(list, i), ORR_NO_ABILITY, ORR_INT_MAX, &items[i]);
    wire_gear gear;
    memcpy(&gear, items, sizeof gear);
    return gear;
}
