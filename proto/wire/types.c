#include "proto/wire/types.h"

#include "base/maths.h"

#define SHOTS_MAX 256

typedef struct section {
    const char *key;
    orr_wire_layout layout;
    size_t size, limit;
    size_t color; /* The offset of red, green and blue; 0 for none. */
} section;

/* clang-format off */
#define ROW(member, form) {#member, ORR_WIRE_##form, offsetof(TYPE, member)}
#define REAL(member) ROW(member, REAL)

#define TYPE orr_body
static const orr_wire_field body_fields[] = {
    ROW(name, TEXT), ROW(shape, TEXT), ROW(move, ENUM), ROW(solid, FLAG), REAL(mass), REAL(restitution), REAL(thrust),
    REAL(max_speed), REAL(bullet_speed), REAL(bullet_life_s), ROW(sprite, INT),
};
#undef TYPE

#define TYPE orr_ability
static const orr_wire_field ability_fields[] = {
    ROW(name, TEXT), ROW(label, TEXT), ROW(ammo, TEXT), ROW(pool, INT), ROW(magazine, INT), REAL(cooldown_s),
    REAL(reload_s), ROW(shots, INT), REAL(spread), REAL(jitter), REAL(bullet_speed), REAL(bullet_life_s),
    REAL(bullet_radius), ROW(pierce, INT), ROW(bounces, INT), REAL(homing), REAL(blast_radius), REAL(reach), REAL(arc),
    REAL(damage), REAL(knockback), REAL(dash_speed), REAL(dash_s), ROW(self_effect, INT), ROW(sprite, INT),
};
#undef TYPE

#define TYPE orr_effect
static const orr_wire_field effect_fields[] = {
    ROW(name, TEXT), REAL(seconds), REAL(speed), REAL(damage), REAL(fire_rate), REAL(hp_per_s), ROW(shield, FLAG),
};

#define SECTION(key, type, ...) {key, {type##_fields, COUNT_OF(type##_fields)}, sizeof(orr_##type), __VA_ARGS__}
static const section bodies = SECTION("bodies", body, 1 + ORR_BODIES_MAX);
static const section abilities = SECTION("abilities", ability, 1 + ORR_ABILITIES_MAX, offsetof(orr_ability, red));
static const section effects = SECTION("effects", effect, ORR_EFFECTS_MAX, offsetof(orr_effect, red));
/* clang-format on */

static void pack_section(buffer *out, const section *section, const void *types, size_t count) {
    pack_list map = {0};
    pack_text(out, section->key);
    pack_array(out, count);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *type = (const uint8_t *)types + i * section->size, *color = type + section->color;
        for (size_t row = 0; row < section->layout.count; row++) {
            const orr_wire_field *field = &section->layout.fields[row];
            if (field->form == ORR_WIRE_TEXT)
                pack_text(pack_key(&map, field->name), *(const char *const *)(const void *)(type + field->offset));
            else if (exact_load(type, field) != 0)
                exact_pack(pack_key(&map, field->name), exact_load(type, field));
        }
        if (section->color) pack_int(pack_key(&map, "color"), color[0] << 16 | color[1] << 8 | color[2]);
        pack_list_as_map(out, &map);
    }
    pack_list_free(&map);
}

void wire_pack_types(buffer *out, const wire_types *types) {
    pack_map(out, 3);
    pack_section(out, &bodies, types->bodies, types->body_count);
    pack_section(out, &abilities, types->abilities, types->ability_count);
    pack_section(out, &effects, types->effects, types->effect_count);
}

static void *unpack_section(const msgpack_object *lists, const section *section, size_t *count, arena *memory) {
    const msgpack_object *list = unpack_key(lists, section->key);
    *count = unpack_count(list) < section->limit ? unpack_count(list) : section->limit;
    uint8_t *types = arena_alloc(memory, *count, section->size);
    for (size_t i = 0; i < *count; i++) {
        const msgpack_object *map = unpack_item(list, i);
        uint8_t *type = types + i * section->size;
        for (size_t row = 0; row < section->layout.count; row++) {
            const orr_wire_field *field = &section->layout.fields[row];
            if (field->form == ORR_WIRE_TEXT)
                *(const char **)(void *)(type + field->offset) = unpack_copy(unpack_key(map, field->name), memory);
            else
                exact_store(type, field, unpack_key(map, field->name));
        }
        int64_t rgb = 0;
        if (section->color && unpack_int(unpack_key(map, "color"), 0, 0xffffff, &rgb))
            memcpy(type + section->color, (uint8_t[]){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb}, 3);
    }
    return types;
}

wire_types wire_unpack_types(const msgpack_object *map, arena *memory) {
    wire_types types;
    types.bodies = unpack_section(map, &bodies, &types.body_count, memory);
    orr_ability *ability = unpack_section(map, &abilities, &types.ability_count, memory);
    orr_effect *effect = unpack_section(map, &effects, &types.effect_count, memory);
    for (size_t i = 0; i < types.ability_count; i++) {
        ability[i].number = (int64_t)i;
        ability[i].shots = least_int(ability[i].shots, SHOTS_MAX);
    }
    /* The step limits their product only from above. */
    for (size_t i = 0; i < types.effect_count; i++) {
        effect[i].speed = most(effect[i].speed, 0);
        effect[i].fire_rate = most(effect[i].fire_rate, 0);
    }
    types.abilities = ability;
    types.effects = effect;
    return types;
}

const orr_body *wire_body(const wire_types *types, int64_t number) {
    static const orr_body plain = {"", "ship"};
    return (uint64_t)number < types->body_count ? &types->bodies[number] : &plain;
}

const orr_ability *wire_ability(const wire_types *types, int64_t number) {
    static const orr_ability plain = {"", "", ""};
    return (uint64_t)number < types->ability_count ? &types->abilities[number] : &plain;
}
