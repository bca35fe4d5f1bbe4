#include "sim/tables/bodies.h"

#include "base/maths.h"
#include "base/nearest.h"
#include "sim/support/refusal.h"
#include "sim/tables/art.h"

const char *const button_names[ORR_BUTTONS] = {"weapon", "ability1", "ability2", "ability3", "ability4"};

static const char *const gait_names[] = {"thrust", "walk", "drive", NULL};
/* After the first, in the order of the gaits that they suit. */
static const char *const shape_names[] = {"auto", "ship", "walker", "car", NULL};

/* clang-format off */
#define GIVEN(member, initial_, low, high, ...) \
    FIELD(#member, ENTRY, given.member, .initial = initial_, RANGE(low, high), .since = 3, .doc = __VA_ARGS__)
#define INHERITS(member, high, doc_) GIVEN(member, INHERITED, INHERITED, high, doc_ "; -1 for ship." #member ".")
#define NAMES(name_, member, ...) \
    FIELD(name_, ENTRY, member, .length_max = ORR_NAME_SIZE - 1, .since = 3, .doc = __VA_ARGS__)
#define COLOR(doc_) \
    FIELD("color", ENTRY, color, RANGE(0, 255), .length_min = 3, .length_max = 3, .since = 3, .cosmetic = true, .doc = doc_)
#define ACTION(n) NAMES("ability" #n, abilities[n], "What action button " #n " uses: a name in abilities, or empty for nothing.")

#define ENTRY body_type
static const field body_fields[] = { /* name, default, least, most, description */
    GIVEN(move, ORR_GAIT_THRUST, 0, 0, "How the stick moves it.", .choices = gait_names),
    INHERITS(radius, SHIP_RADIUS_MAX, "Radius"),
    INHERITS(hp, HP_MAX, "Hit points at spawn"),
    INHERITS(max_speed, 1e6, "Top speed, in units/s"),
    INHERITS(thrust, SPEED_MAX, "Acceleration at full stick, unless it walks"),
    INHERITS(drag, 1, "Velocity kept per 1/60 s, unless it walks"),
    INHERITS(turn_rate, 1e6, "How fast it turns, in radians/s"),
    GIVEN(grip, 6, 0, 1000, "If it drives, the share of its sideways speed that it loses each second."),
    INHERITS(restitution, 1, "Bounciness"),
    INHERITS(friction, 10, "Friction against terrain"),
    GIVEN(solid, false, 0, 1, "Whether it collides with other solid ships and with actors that roll."),
    GIVEN(mass, 1, 0.001, 1e6, "Its mass in those collisions."),
    NAMES("weapon", abilities[0], "What the fire button uses: a name in abilities, " GUN_NAME " for the gun, or empty for nothing."),
    ACTION(1), ACTION(2), ACTION(3), ACTION(4),
    INHERITS(fire_rate, 1000, "The gun's shots per second"),
    INHERITS(bullet_speed, SPEED_MAX, "Speed of the gun's bullets"),
    INHERITS(bullet_life_s, 3600, "How long they fly"),
    INHERITS(damage, HP_MAX, "Their base damage"),
    FIELD("shape", body_type, shape, .choices = shape_names, .since = 3, .cosmetic = true,
          .doc = "How it is drawn; auto goes by its move. It always collides as a circle."),
    NAMES("sprite", sprite, "A name in sprites, drawn in place of its shape; empty for ship.sprite.", .cosmetic = true),
};
#undef ENTRY

#define ENTRY ability_type
static const field ability_fields[] = {
    GIVEN(cooldown_s, 0, 0, DURATION_MAX_S, "Time between uses; at least a tick."),
    GIVEN(magazine, 0, 0, AMMO_MAX, "Uses between reloads; 0 for no limit."),
    GIVEN(reload_s, 1, 0, DURATION_MAX_S, "Time from the use that empties the magazine until it is full."),
    NAMES("ammo", ammo, "A pool, of which each use by a ship takes one; empty for none. give_ammo fills it."),
    GIVEN(shots, 0, 0, 256, "Shots in each use."),
    GIVEN(spread, 0, 0, 6.3, "The arc that they fill evenly, in radians."),
    GIVEN(jitter, 0, 0, 3.2, "How far each may stray to either side, in radians."),
    INHERITS(bullet_speed, SPEED_MAX, "Speed of a shot, in units/s"),
    INHERITS(bullet_life_s, 3600, "How long it flies"),
    GIVEN(bullet_radius, 0, 0, 1000, "Its radius against ships, actors and debris."),
    GIVEN(pierce, 0, 0, SHOT_CHARGES_MAX, "How many ships and actors it hits and flies on through."),
    GIVEN(bounces, 0, 0, SHOT_CHARGES_MAX, "How many times it rebounds from cover."),
    GIVEN(homing, 0, 0, 1000, "How fast it turns towards the nearest thing that it can hurt, in radians/s."),
    GIVEN(blast_radius, 0, 0, 1e4, "Radius of the blast where it ends."),
    GIVEN(reach, 0, 0, 1e4, "How far a strike reaches from its user's centre; 0 for no strike."),
    GIVEN(arc, 1.6, 0, 6.3, "The width of the strike, in radians."),
    GIVEN(dash_speed, 0, 0, ACTOR_SPEED_MAX, "Speed of a dash, in units/s; 0 for no dash."),
    GIVEN(dash_s, 0.15, 0, 3600, "How long the dash lasts."),
    NAMES("self_effect", self_effect, "A name in effects, which its user gets; empty for none."),
    GIVEN(damage, INHERITED, INHERITED, HP_MAX, "Base damage of each hit; -1 for ship.damage if it has shots, and else 0."),
    GIVEN(knockback, 0, -ACTOR_SPEED_MAX, ACTOR_SPEED_MAX, "Speed that a hit adds to its target; below 0, it pulls."),
    NAMES("effect", effect, "A name in effects, which a hit gives its target; empty for none."),
    NAMES("label", label, "What players see it called; empty for its name.", .cosmetic = true),
    COLOR("Red, green and blue of its shots and strikes."),
    NAMES("sprite", sprite, "A name in sprites, drawn for its shots and strikes; empty for none.", .cosmetic = true),
};
#undef ENTRY

#define ENTRY effect_type
static const field effect_fields[] = {
    GIVEN(seconds, 1, 0, DURATION_MAX_S, "How long it lasts; at least a tick."),
    GIVEN(speed, 1, 0, MULTIPLIER_MAX, "Multiplier on its bearer's speed."),
    GIVEN(damage, 1, 0, MULTIPLIER_MAX, "Multiplier on the damage that its bearer does."),
    GIVEN(fire_rate, 1, 0, MULTIPLIER_MAX, "Multiplier on the rate of its bearer's weapon."),
    GIVEN(hp_per_s, 0, -HP_MAX, HP_MAX, "Hit points that it adds each second; below 0, it hurts."),
    GIVEN(shield, false, 0, 1, "Whether it shields its bearer."),
    COLOR("Red, green and blue of the mark on its bearer."),
};
/* clang-format on */

static const body_type blank_body = {.abilities = {GUN_NAME}};
static const ability_type blank_ability = {.color = {3, {255, 235, 170}}};
static const effect_type blank_effect = {.color = {3, {150, 220, 255}}};

NAMED_SECTION(body, bodies, ORR_BODIES_MAX, "What a ship may be, by name.", .since = 3, .blank = &blank_body);
NAMED_SECTION(ability, abilities, ORR_ABILITIES_MAX, "What ships and actors may use, by name.", .since = 3,
              .blank = &blank_ability);
NAMED_SECTION(effect, effects, ORR_EFFECTS_MAX, "What a ship or an actor may bear for a time, by name.", .since = 3,
              .blank = &blank_effect);

/* ---- Names ---- */

size_t body_number(const orr_config *config, const char *name) {
    return *name ? named_find(config, &body_section, name) + 1 : 0;
}

int64_t ability_number(const orr_config *config, const char *name) {
    if (strcmp(name, GUN_NAME) == 0) return ORR_GUN;
    return *name ? (int64_t)named_find(config, &ability_section, name) + 1 : ORR_NO_ABILITY;
}

int64_t ability_number_on(const orr_config *config, size_t button, const char *name) {
    return *name || button == 0 ? ability_number(config, name) : 0;
}

int64_t effect_index(const orr_config *config, const char *name) {
    return *name ? (int64_t)named_find(config, &effect_section, name) : ORR_NO_EFFECT;
}

static const char *pool_of(const orr_config *config, size_t index) {
    return ((const ability_type *)config->abilities.items)[index].ammo;
}

int64_t pool_number(const orr_config *config, const char *name) {
    for (size_t i = 0; *name && i < config->abilities.count; i++)
        if (strcmp(pool_of(config, i), name) == 0) return (int64_t)i + 1;
    return 0;
}

bool body_check(const orr_config *config, const char *place, const char *name, orr_error *error) {
    return !*name || named_check(config, &body_section, place, name, error);
}

bool button_check(const orr_config *config, size_t button, const char *place, const char *name, orr_error *error) {
    return !*name || (button == 0 && strcmp(name, GUN_NAME) == 0) ||
           named_check(config, &ability_section, place, name, error);
}

bool pool_check(const orr_config *config, const char *place, const char *name, orr_error *error) {
    if (pool_number(config, name)) return true;
    nearest search = {.wanted = name};
    for (size_t i = 0; i < config->abilities.count; i++)
        if (*pool_of(config, i)) nearest_offer(&search, pool_of(config, i));
    return REFUSE(error, place, "%s is \"%s\", which is the ammo of no ability%s", place, name, search.hint);
}

/* ---- Types, with all that they inherit ---- */

static void inherit(double *member, double otherwise) {
    if (*member == INHERITED) *member = otherwise;
}

#define TAKE_COLOR(to, from)                                                                     \
    ((to)->red = (uint8_t)(from)->color.items[0], (to)->green = (uint8_t)(from)->color.items[1], \
     (to)->blue = (uint8_t)(from)->color.items[2])

bool orr_body_at(const orr_config *config, size_t number, orr_body *body) {
    static const body_type plain = {.abilities = {GUN_NAME}, .given = {.mass = 1}};
    if (number > config->bodies.count) return false;
    const body_type *type = number ? (const body_type *)config->bodies.items + number - 1 : &plain;
    *body = type->given;
    body->name = type->name;
    body->sprite = sprite_number(config, *type->sprite ? type->sprite : config->ship.sprite);
    body->shape = shape_names[type->shape ? type->shape : 1 + body->move];
    for (size_t i = 0; i < ORR_BUTTONS; i++) body->abilities[i] = ability_number_on(config, i, type->abilities[i]);
#define FROM_SHIP(member) body->member = !number || body->member == INHERITED ? config->ship.member : body->member
    FROM_SHIP(radius);
    FROM_SHIP(hp);
    FROM_SHIP(max_speed);
    FROM_SHIP(thrust);
    FROM_SHIP(drag);
    FROM_SHIP(turn_rate);
    FROM_SHIP(restitution);
    FROM_SHIP(friction);
    FROM_SHIP(fire_rate);
    FROM_SHIP(bullet_speed);
    FROM_SHIP(bullet_life_s);
    FROM_SHIP(damage);
    return true;
}

bool orr_ability_at(const orr_config *config, size_t number, orr_ability *ability) {
    static const ability_type gun = {
        .given = {.shots = 1, .bullet_speed = INHERITED, .bullet_life_s = INHERITED, .damage = INHERITED},
        .color = {3, {255, 235, 170}}};
    if (number > config->abilities.count) return false;
    const ability_type *type = number ? (const ability_type *)config->abilities.items + number - 1 : &gun;
    *ability = type->given;
    ability->name = type->name;
    ability->sprite = sprite_number(config, number ? type->sprite : config->ship.bullet_sprite);
    ability->label = *type->label ? type->label : type->name;
    ability->ammo = type->ammo;
    ability->number = (int64_t)number;
    ability->pool = pool_number(config, type->ammo);
    ability->effect = effect_index(config, type->effect);
    ability->self_effect = effect_index(config, type->self_effect);
    inherit(&ability->bullet_speed, config->ship.bullet_speed);
    inherit(&ability->bullet_life_s, config->ship.bullet_life_s);
    inherit(&ability->damage, ability->shots > 0 ? config->ship.damage : 0);
    TAKE_COLOR(ability, type);
    return true;
}

bool orr_effect_at(const orr_config *config, size_t index, orr_effect *effect) {
    if (index >= config->effects.count) return false;
    const effect_type *type = (const effect_type *)config->effects.items + index;
    *effect = type->given;
    effect->name = type->name;
    TAKE_COLOR(effect, type);
    return true;
}

double widest_ship_radius(const orr_config *config) {
    double widest = config->ship.radius;
    for (size_t i = 0; i < config->bodies.count; i++)
        widest = most(widest, ((const body_type *)config->bodies.items)[i].given.radius);
    return widest;
}
