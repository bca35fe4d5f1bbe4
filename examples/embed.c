/* One ship flies to an orb. Build: cc embed.c $(pkg-config --cflags --libs orrery) */
#include <inttypes.h>
#include <orrery.h>
#include <stdio.h>

int main(void) {
    orr_error error;
    orr_config *config = orr_config_create_at(1); /* These rules, whichever release is installed. */
    bool valid = orr_config_set(config, "world.seed", (orr_value){.type = ORR_BITS, .bits = 42}, &error);
    orr_world *world = valid ? orr_world_create(config, &error) : NULL;
    orr_config_destroy(config);
    if (!world) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    orr_command commands[] = {orr_command_new(ORR_CMD_JOIN), orr_command_new(ORR_CMD_PLACE_SHIP),
                              orr_command_new(ORR_CMD_INPUT), orr_command_new(ORR_CMD_SPAWN_ORB)};
    commands[0].ship = commands[1].ship = commands[2].ship = 1;
    commands[1].place_ship.x = commands[1].place_ship.y = commands[3].spawn_orb.y = 900;
    commands[2].input.move_x = 127;
    commands[3].spawn_orb.x = 1100;

    size_t refused = 0;
    for (int tick = 0; tick < 60; tick++) {
        refused += orr_world_step(world, commands, tick == 0 ? 4 : 0, NULL);
        orr_events events = orr_world_events(world);
        for (size_t i = 0; i < events.count; i++) printf("%d %s\n", tick, orr_event_schema(events.items[i].type)->name);
    }
    orr_entity ship;
    if (orr_world_ship(world, 1, &ship)) printf("xp %" PRId64 ", ", ship.ship.xp);
    printf("hash %016" PRIx64 "\n", orr_world_hash(world).total);
    orr_world_destroy(world);
    return refused > 0;
}
