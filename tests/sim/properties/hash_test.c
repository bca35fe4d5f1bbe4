/* The hash sees every field and every tunable, and nothing else. These reach inside the world, since many a lone
 * change makes a state that restoring would refuse. */
#include "sim/registry.h"
#include "tests/support/world.h"

TestSuite(hash, .timeout = TIMEOUT_S);

/* Whatever is named "other" is there to be referred to. */
#define GEAR "bodies.other.mass=2 abilities.other.arc=1 effects.other.seconds=2"

static stage *world_with_one_of_everything(void) {
    stage *s = stage_level(
        &(orr_level){"", 6144, 4096, .objects = &(orr_object){1}, .object_count = 1},
        "terrain.pieces=9 ring.count=9 asteroids.count=9 actors.a.sight=1 " GEAR
        " abilities.a.shots=1 abilities.a.dash_speed=1 abilities.a.ammo=other abilities.a.self_effect=other");
    stage_do(s, "join name=a user=b; join; hurt ship=2 amount=100; spawn_orb x=9 y=9; spawn_bullet z=999; "
                "add_terrain outline=0,0/9,0/0,9; remove kind=asteroid id=1; spawn_actor type=a; add_zone radius=1; "
                "add_score team=1; show key=a text=b; ask ship=1 key=a choices=b; join; leave ship=3");
    stage_do(s, "set_ship ship=1 weapon=a; give_ammo ship=1 ammo=other; input ship=1 fire=true");
    return s;
}

/* Doing it twice undoes it. */
static void flip(orr_world *world, const table *table, const field *field, size_t slot) {
    char *member = field_address(world, field, slot);
    if (field->info.type == ORR_POINTS) member = (char *)((orr_points *)member)->items;
    if (field->info.type == ORR_TEXTS) member = (char *)((orr_texts *)member)->items[0];
    *member ^= 1;
    if (table->cached) pool_touch(table_pool(world, table), slot);
}

Test(hash, changing_any_state_field_changes_its_own_system_and_no_other) {
    stage *s = world_with_one_of_everything();
    orr_hash before = orr_world_hash(s->world);
    FOR_EACH_TABLE (table) {
        const schema *form = &table->schema;
        if (form->fields->info.cosmetic) continue; /* The tests of art see to these. */
        cr_assert_gt(table_slots(s->world, table), 0, "the test world has no %s", form->info.name);
        for (const field *field = form->fields; field < form->fields + form->info.field_count; field++) {
            size_t slot = table_slots(s->world, table) - 1;
            while (field->info.type == ORR_POINTS && ((orr_points *)field_address(s->world, field, slot))->count == 0)
                slot--;
            flip(s->world, table, field, slot);
            orr_hash after = orr_world_hash(s->world);
            cr_assert_neq(after.total, before.total, "%s.%s is not hashed", form->info.name, field->info.name);
            for (size_t system = 0; system < SYSTEM_COUNT; system++)
                cr_assert_eq(after.systems[system] != before.systems[system], system == form->info.system);
            flip(s->world, table, field, slot);
            cr_assert_eq(stage_hash(s), before.total);
        }
    }
}

static uint64_t config_hash(const orr_config *config) {
    orr_error error;
    orr_world *world = orr_world_create(config, &error);
    cr_assert_not_null(world, "%s", error.message);
    uint64_t hash = orr_world_hash(world).systems[SYSTEM_CONFIG];
    orr_world_destroy(world);
    return hash;
}

static orr_value another_value(const orr_field *field, orr_value value, const orr_command *shape) {
    static const int64_t list[] = {1, 2, 3};
    switch (value.type) {
    case ORR_BOOL:
        return (orr_value){ORR_BOOL, .boolean = !value.boolean};
    case ORR_INT:
        return (orr_value){ORR_INT, .integer = value.integer + ((double)value.integer == field->max ? -1 : 1)};
    case ORR_BITS:
        return (orr_value){ORR_BITS, .bits = value.bits + 1};
    case ORR_REAL:
        if (value.real == -1) return (orr_value){ORR_REAL, .real = 1};
        return (orr_value){ORR_REAL, .real = value.real != 0 ? nextafter(value.real, 0) : fmin(field->max, 100)};
    case ORR_TEXT:
        return (orr_value){ORR_TEXT, .text = field->choices ? field->choices[1] : "other"};
    case ORR_INTS:
        return (orr_value){ORR_INTS, COUNT_OF(list), .integers = list};
    default:
        return (orr_value){ORR_SHAPES, 1, .shapes = shape + (field->item_type == ORR_CMD_ADD_ZONE)};
    }
}

Test(hash, changing_any_tunable_changes_it_unless_the_tunable_is_cosmetic) {
    orr_config *base = config_from_text(EMPTY_WORLD " actors.a.hp=1 sprites.other.file=a " GEAR);
    orr_command shapes[] = {orr_command_new(ORR_CMD_ADD_TERRAIN), orr_command_new(ORR_CMD_ADD_ZONE)};
    shapes[0].add_terrain.layer = ORR_WALL;
    shapes[0].add_terrain.hx = shapes[0].add_terrain.hy = shapes[1].add_zone.radius = 1;
    uint64_t before = config_hash(base);
    const orr_field *row;
    char key[ORR_KEY_SIZE];
    for (size_t i = 0; (row = orr_config_key(base, i, key)) && strncmp(key, "emitters.", strlen("emitters.")) != 0;
         i++) {
        if (strncmp(key, "map.", strlen("map.")) == 0) continue;                /* The tests of levels see to these. */
        if (row->type == ORR_TEXTS || strcmp(key, "game.music") == 0) continue; /* And those of art to these. */
        orr_config *changed = orr_config_clone(base);
        orr_error error;
        cr_assert(orr_config_set(changed, key, another_value(row, orr_config_get(base, key), shapes), &error), "%s",
                  error.message);
        cr_assert_eq(config_hash(changed) == before, row->cosmetic, "%s", key);
        orr_config_destroy(changed);
    }
    orr_config_destroy(base);
}

Test(hash, the_sign_of_zero_does_not_matter) {
    stage *plus = stage_empty(""), *minus = stage_empty("");
    stage_do(plus, "spawn_bullet x=5 vx=0.0; spawn_asteroid x=900 wx=0.0; add_terrain x=0.0 verts=0,0/9,0/0,9");
    stage_do(minus, "spawn_bullet x=5 vx=-0.0; spawn_asteroid x=900 wx=-0.0; add_terrain x=-0.0 verts=0,0/9,0/0,9");
    cr_assert(signbit(stage_entity(minus, ORR_BULLET, 1).vx));
    cr_assert_eq(stage_hash(plus), stage_hash(minus));
}

Test(hash, two_entities_that_trade_a_value_change_it) {
    stage *one = stage_empty(""), *other = stage_empty("");
    stage_do(one, "spawn_orb x=100 y=100; spawn_orb x=900 y=900");
    stage_do(other, "spawn_orb x=900 y=100; spawn_orb x=100 y=900");
    cr_assert_neq(stage_hash(one), stage_hash(other));
}
