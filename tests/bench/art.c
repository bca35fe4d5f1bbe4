/* The bytes that 16 players are sent in a fight with 200 chasers, with sprites and sounds and without. Every type has a
 * sprite, as does each ship and one actor in ten by command, and a command plays a sound each second. The answer is the
 * world's hash. */
#include <stdio.h>
#include <stdlib.h>

#include "server/game/bots/bots.h"
#include "server/game/stream/stream.h"
#include "tests/bench/harness.h"

enum { PLAYERS = 16, CHASERS = 200, SIDE = 2048, TICKS = 3600 };

static void set_text(orr_world *world, bool wanted, const char *key, const char *text) {
    orr_command command = orr_command_new(ORR_CMD_SET);
    snprintf(command.set.key, sizeof command.set.key, "%s", key);
    command.set.value = (orr_value){ORR_TEXT, .text = text};
    step(world, &command, wanted);
}

static orr_world *arena_with(bool art) {
    static const char *const events[] = {"use", "hit", "death", "respawn", "pickup", "level_up", "actor_died", "touch"};
    static const char *const drawn[] = {"ship.sprite", "ship.bullet_sprite", "actors.chaser.sprite", "game.background"};
    orr_world *world = empty_world((setting[]){{"world.width", SIDE},
                                               {"world.height", SIDE},
                                               {"actors.chaser.contact_damage", 2},
                                               {"actors.chaser.xp", 1},
                                               {0}});
    set_text(world, true, "actors.chaser.move", "chase");
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        char key[ORR_KEY_SIZE];
        snprintf(key, sizeof key, "sprites.%s.file", events[i]);
        set_text(world, art, key, "sheet.png");
        snprintf(key, sizeof key, "sounds.%s.file", events[i]);
        set_text(world, art, key, "sound.wav");
        snprintf(key, sizeof key, "sounds.%s.event", events[i]);
        set_text(world, art, key, events[i]);
    }
    for (size_t i = 0; i < COUNT_OF(drawn); i++) set_text(world, art, drawn[i], events[i]);
    return world;
}

static size_t direct(const orr_world *world, bool art, int tick, dice *dice, orr_command *commands) {
    size_t count = 0;
    if (orr_world_slots(world, ORR_ACTOR) < CHASERS) {
        orr_command *spawn = &commands[count++];
        *spawn = orr_command_new(ORR_CMD_SPAWN_ACTOR);
        snprintf(spawn->spawn_actor.type, ORR_NAME_SIZE, "chaser");
        snprintf(spawn->spawn_actor.sprite, ORR_NAME_SIZE, "%s", art && tick % 10 == 0 ? "touch" : "");
        spawn->spawn_actor.x = roll_real(dice, 0, SIDE);
        spawn->spawn_actor.y = roll_real(dice, 0, SIDE);
    }
    if (art && tick % 60 == 0) {
        commands[count] = orr_command_new(ORR_CMD_SOUND);
        snprintf(commands[count++].sound.sound, ORR_NAME_SIZE, "hit");
    }
    if (tick >= 1 && tick <= PLAYERS) {
        commands[count] = orr_command_new(ORR_CMD_SET_SHIP);
        commands[count].ship = tick;
        snprintf(commands[count++].set_ship.sprite, ORR_NAME_SIZE, "%s", art ? "pickup" : "");
    }
    return count;
}

static double bytes_a_snapshot(bool art, uint64_t *hash) {
    orr_world *world = arena_with(art);
    bots *pilots = bots_create(PLAYERS, 1);
    publisher *publisher = publisher_create(world);
    subscriber *players[PLAYERS];
    for (int i = 0; i < PLAYERS; i++) players[i] = subscriber_create(publisher, &(wire_hello){0}, i + 1);
    dice dice = {1};
    buffer out = {0};
    double bytes = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        bot_commands flown = bots_think(pilots, world);
        orr_command *commands = mem_alloc(flown.count + 3, sizeof *commands);
        size_t count = direct(world, art, tick, &dice, commands);
        for (size_t i = 0; i < flown.count; i++) commands[count++] = flown.items[i];
        step(world, commands, count);
        free(commands);
        publisher_update(publisher);
        for (int i = 0; i < PLAYERS; i++) {
            out.size = 0;
            subscriber_write(players[i], 0, &out);
            bytes += (double)out.size;
        }
    }
    *hash = orr_world_hash(world).total;
    for (int i = 0; i < PLAYERS; i++) subscriber_destroy(players[i]);
    buffer_free(&out);
    publisher_destroy(publisher);
    bots_destroy(pilots);
    orr_world_destroy(world);
    return bytes / (TICKS * PLAYERS);
}

void bench_art(void) {
    uint64_t with_hash, without_hash;
    double with = bytes_a_snapshot(true, &with_hash), without = bytes_a_snapshot(false, &without_hash);
    report_ratio("Snapshots with sprites and sounds", "bytes each", with, "without", without, 1 / 1.03,
                 with_hash == without_hash);
}
