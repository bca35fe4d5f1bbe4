#include "tests/sim/properties/chaos.h"

#include <string.h>

/* Each way of moving, and each part of an ability. */
#define GEAR                                                                                                           \
    " bodies.man.move=walk bodies.man.radius=25 bodies.man.weapon=sword bodies.man.ability1=dash "                     \
    "bodies.man.ability3=rocket "                                                                                      \
    "bodies.kart.move=drive bodies.kart.radius=8 bodies.kart.solid=true bodies.kart.weapon=spray "                     \
    "bodies.kart.ability2=dash "                                                                                       \
    "abilities.sword.cooldown_s=0.2 abilities.sword.reach=150 abilities.sword.damage=5 abilities.sword.knockback=400 " \
    "abilities.sword.effect=poison abilities.dash.cooldown_s=0.5 abilities.dash.dash_speed=2000 "                      \
    "abilities.dash.self_effect=boost "                                                                                \
    "abilities.rocket.shots=1 abilities.rocket.cooldown_s=0.3 abilities.rocket.homing=4 "                              \
    "abilities.rocket.blast_radius=100 "                                                                               \
    "abilities.spray.shots=3 abilities.spray.jitter=0.3 abilities.spray.pierce=2 abilities.spray.bounces=3 "           \
    "abilities.spray.bullet_radius=9 abilities.spray.magazine=3 abilities.spray.reload_s=0.4 "                         \
    "abilities.spray.ammo=shells "                                                                                     \
    "effects.poison.hp_per_s=-30 effects.poison.speed=0.5 effects.boost.shield=true effects.boost.fire_rate=2 "        \
    "effects.boost.damage=2 effects.boost.seconds=0.2 actors.walker.weapon=spray actors.grunt.weapon=dash"

/* Any other name in a command is "pickup". */
#define ART " sprites.pickup.file=a sounds.pickup.file=b"

#define SMALL_WORLD                                                                                                 \
    "world.width=1500 world.height=1200 world.view_width=500 world.view_height=400 terrain.pieces=6 "               \
    "terrain.floaters=6 "                                                                                           \
    "ring.count=60 ring.talents=20 ring.compress_cooldown_s=1 asteroids.count=10 asteroids.shrink=0.1 "             \
    "asteroids.respawn_s=0.5 ship.respawn_s=0.2 ship.shield_s=0.2 ship.capacity=8 ship.pvp=true orbs.capacity=200 " \
    "orbs.view_cap=5 world.intermission_s=0.3 ship.bullet_capacity=200 world.actor_capacity=40 " CHAOS_ACTORS GEAR ART

/* The tunables whose greatest values make a world large. */
static bool is_a_count(const char *key) {
    return strstr(key, "capacity") || strstr(key, ".count") || strstr(key, "pieces") || strstr(key, "floaters");
}

static double random_number(dice *dice, const orr_field *field, double usual, double wildness) {
    if (!roll_chance(dice, wildness)) return fmin(field->max, fmax(field->min, usual));
    double anywhere = roll_real(dice, field->min, field->max), scaled = field->min + (anywhere - field->min) * 1e-4;
    return ROLL_ONE_OF(dice, field->min, field->max, anywhere, scaled);
}

static orr_value number_as(const orr_field *field, double number) {
    if (field->type == ORR_BOOL) return (orr_value){ORR_BOOL, .boolean = number >= 0.5};
    return (orr_value){ORR_REAL, .real = field->type == ORR_REAL ? number : floor(number)};
}

static bool is_numeric(const orr_field *field) {
    return field->type == ORR_BOOL || field->type == ORR_INT || field->type == ORR_REAL;
}

static orr_value random_setting(dice *dice, const orr_field *field, const char *key, double wildness) {
    double number = random_number(dice, field, field->initial * roll_real(dice, 0, 2), wildness);
    return number_as(field, is_a_count(key) ? fmin(number, 40) : number);
}

orr_config *chaos_config(dice *dice, double wildness) {
    orr_config *config = config_from_text(SMALL_WORLD);
    orr_error error;
    cr_assert(orr_config_set(config, "world.seed", (orr_value){ORR_BITS, .bits = dice->state}, &error));
    char key[ORR_KEY_SIZE];
    const orr_field *field;
    for (size_t i = 0; (field = orr_config_key(config, i, key)); i++) {
        if (!is_numeric(field) || !roll_chance(dice, wildness)) continue;
        orr_value old = orr_config_get(config, key);
        cr_assert(orr_config_set(config, key, random_setting(dice, field, key, 0.7), &error), "%s", error.message);
        if (orr_config_check(config, NULL, 0) > 0) orr_config_set(config, key, old, &error);
    }
    return config;
}

stage *chaos_stage(dice *dice, double wildness) {
    orr_config *config = chaos_config(dice, wildness);
    orr_error error;
    orr_world *world = orr_world_create(config, &error);
    cr_assert_not_null(world, "%s", error.message);
    orr_config_destroy(config);
    return stage_of(world);
}

static double usual_number(dice *dice, const stage *stage, const orr_field *field) {
    const char *name = field->name;
    if (strcmp(name, "ship") == 0 || strcmp(name, "giver") == 0) return (double)roll_int(dice, 1, 5);
    if (strcmp(name, "team") == 0 || strcmp(name, "target") == 0) return (double)roll_int(dice, -1, 2);
    if (strcmp(name, "choice") == 0 || strcmp(name, "seconds") == 0) return roll_real(dice, 0, 3);
    if (strcmp(name, "actor") == 0) return roll_chance(dice, 0.5) ? 0 : (double)roll_int(dice, 1, 30);
    if (strcmp(name, "id") == 0) return (double)roll_int(dice, 0, 30);
    if (strcmp(name, "x") == 0)
        return roll_real(dice, 0, orr_config_number(orr_world_config(stage->world), "world.width"));
    if (strcmp(name, "y") == 0)
        return roll_real(dice, 0, orr_config_number(orr_world_config(stage->world), "world.height"));
    if (strcmp(name, "half") == 0) return roll_real(dice, 200, 900);
    if (name[0] == 'v') return roll_real(dice, -1, 1) * (roll_chance(dice, 0.1) ? 50000 : 500);
    if (field->max <= 127 || strcmp(name, "aim") == 0) return roll_real(dice, field->min, field->max + 0.99);
    return field->min < 0 ? roll_real(dice, -5, 5) : roll_real(dice, 0, 60);
}

/* NULL for a field that names no body, ability, effect or pool. */
static const char *random_name(dice *dice, const char *field) {
    static const char *const bodies[] = {"", "man", "kart"}, *const abilities[] = {"sword", "dash", "rocket", "spray"};
    if (strcmp(field, "body") == 0) return bodies[roll_int(dice, 0, 2)];
    if (strcmp(field, "weapon") == 0 || strstr(field, "ability")) return abilities[roll_int(dice, 0, 3)];
    if (strcmp(field, "effect") == 0) return roll_chance(dice, 0.5) ? "poison" : "boost";
    return strcmp(field, "ammo") == 0 ? "shells" : NULL;
}

static orr_value random_field_value(stage *stage, dice *dice, const orr_field *field, double wildness) {
    if (field->type == ORR_BOOL) return (orr_value){ORR_BOOL, .boolean = roll_chance(dice, 0.6)};
    if (is_numeric(field))
        return number_as(field, random_number(dice, field, usual_number(dice, stage, field), wildness));
    if (field->type == ORR_POINTS) {
        size_t count = (size_t)roll_int(dice, 3, 7);
        orr_point *points = arena_alloc(&stage->memory, count, sizeof *points);
        for (size_t i = 0; i < count; i++) {
            points[i].x = random_number(dice, field, roll_real(dice, -80, 80), wildness);
            points[i].y = random_number(dice, field, roll_real(dice, -80, 80), wildness);
        }
        return (orr_value){ORR_POINTS, count, .points = points};
    }
    static const char *const names[] = {"pickup", "grunt", "grunt", "boss", "walker", "ball", "crate", "puck", "puck"};
    if (field->type == ORR_TABLE) return (orr_value){ORR_TABLE, 2, .bytes = (const uint8_t *)"\x91\x07"};
    if (field->type == ORR_TEXTS) return (orr_value){ORR_TEXTS, (size_t)roll_int(dice, 1, 3), .texts = names};
    if (strcmp(field->name, "type") == 0) return (orr_value){ORR_TEXT, .text = names[roll_int(dice, 0, 8)]};
    const char *name = random_name(dice, field->name);
    if (name) return (orr_value){ORR_TEXT, .text = name};
    int64_t choices = 0;
    while (field->choices && field->choices[choices]) choices++;
    return (orr_value){ORR_TEXT, .text = choices ? field->choices[roll_int(dice, 0, choices - 1)] : "pickup"};
}

static void choose_setting(stage *stage, dice *dice, orr_command *set, double wildness) {
    const orr_field *field;
    do field = orr_config_key(orr_world_config(stage->world), (size_t)roll_int(dice, 0, 450), set->set.key);
    while (!field || !is_numeric(field));
    set->set.value = random_setting(dice, field, set->set.key, wildness);
}

static orr_command_type random_type(dice *dice) {
    size_t types = 0;
    while (orr_command_schema((orr_command_type)types)) types++;
    /* Mostly what keeps a match going, since the rest wipe much of it away. */
    if (roll_chance(dice, 0.85))
        return (orr_command_type)ROLL_ONE_OF(dice, ORR_CMD_INPUT, ORR_CMD_INPUT, ORR_CMD_INPUT, ORR_CMD_JOIN,
                                             ORR_CMD_SPAWN_ORB, ORR_CMD_SPAWN_ORB, ORR_CMD_SPAWN_BULLET,
                                             ORR_CMD_PLACE_SHIP, ORR_CMD_SPAWN_ACTOR, ORR_CMD_ADD_ZONE);
    return (orr_command_type)roll_int(dice, 0, (int64_t)types - 1);
}

static void make_terrain_consistent(dice *dice, orr_command *command) {
    __typeof__(command->add_terrain) *shape = &command->add_terrain;
    if (roll_chance(dice, 0.4)) {
        shape->verts.count = 0;
        shape->hx = shape->hy = 0;
    }
    if (shape->verts.count > 0 || roll_chance(dice, 0.2)) shape->outline.count = 0;
    if (shape->layer != ORR_WALL) {
        shape->hx = shape->hy = 0;
        return;
    }
    shape->verts.count = 0;
    shape->restitution = shape->friction = 0;
}

static void make_zone_consistent(dice *dice, orr_command *command) {
    if (roll_chance(dice, 0.5))
        command->add_zone.radius = 0;
    else
        command->add_zone.hx = command->add_zone.hy = 0;
}

void chaos_queue(stage *stage, dice *dice, double wildness) {
    for (int64_t count = roll_int(dice, 0, 3); count > 0; count--) {
        orr_command command = orr_command_new(random_type(dice));
        const orr_field *field;
        for (size_t i = 0;
             command.type != ORR_CMD_SET && (field = orr_schema_field(orr_command_schema(command.type), i)); i++) {
            if (!field->required && field->type != ORR_POINTS && roll_chance(dice, 0.15)) continue;
            orr_error error;
            if (!orr_command_set(&command, field, random_field_value(stage, dice, field, wildness), &error))
                cr_assert_fail("%s", error.message);
        }
        if (command.type == ORR_CMD_SET) choose_setting(stage, dice, &command, wildness);
        if (command.type == ORR_CMD_ADD_ZONE) make_zone_consistent(dice, &command);
        if (command.type == ORR_CMD_ADD_TERRAIN) make_terrain_consistent(dice, &command);
        stage_queue_command(stage, command);
    }
}
