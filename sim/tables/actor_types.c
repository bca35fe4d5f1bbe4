#include "sim/tables/actor_types.h"

#include "base/maths.h"
#include "base/memory.h"
#include "sim/tables/art.h"
#include "sim/tables/bodies.h"

#define USUAL_HP 10

static const char *const move_names[] = {"still", "drift", "chase", "goal", "roll", NULL};
static const char *const shape_names[] = {"circle", "square", "triangle", "diamond", "hexagon", "star", NULL};

/* clang-format off */
#define TRAIT(member, initial_, low, high, ...) \
    FIELD(#member, actor_type, member, .initial = initial_, RANGE(low, high), .since = 2, .doc = __VA_ARGS__)

#define ROLLING(member, initial_, low, high, doc_) \
    FIELD(#member, actor_type, member, .initial = initial_, .legacy = initial_, RANGE(low, high), .since = 3, .doc = doc_)

static const field fields[] = { /* name, default, least, most, description */
    TRAIT(radius, 12, 0.5, ACTOR_RADIUS_MAX, "Radius."),
    TRAIT(hp, USUAL_HP, 0, HP_MAX, "Hit points of a new one. With 0, the default for one that rolls, it takes no damage."),
    TRAIT(move, ORR_MOVE_STILL, 0, 0, "Where it wants to go.", .choices = move_names),
    TRAIT(speed, 100, 0, ACTOR_SPEED_MAX, "Speed of a chase, or towards a goal, in units/s."),
    TRAIT(agility, 8, 0.01, 1000, "How fast it takes up its wanted velocity: the share of the gap closed each second."),
    TRAIT(keep_away, 0, 0, WORLD_SIZE_MAX, "The distance that it keeps from the ship that it chases, or from its goal."),
    ROLLING(mass, 1, 0.001, 1e6, "Mass of one that rolls."),
    ROLLING(drag, 0.99, 0, 1, "Velocity that one that rolls keeps per 1/60 s."),
    ROLLING(restitution, 0.6, 0, 1, "Bounciness of one that rolls; the greater of two that meet applies."),
    TRAIT(blocked, false, 0, 1, "Whether terrain stops it. One that chases or has a goal then finds its way round."),
    FIELD("sight", actor_type, sight, RANGE(0, WORLD_SIZE_MAX), .since = 3,
          .doc = "It sleeps until it sees a hostile ship this near, or is hurt. With 0, it never sleeps."),
    TRAIT(collectable, false, 0, 1, "Whether it goes when a ship touches it. Nothing then damages or pushes it."),
    TRAIT(contact_damage, 0, 0, HP_MAX, "Damage to a hostile ship that it touches."),
    TRAIT(contact_interval_s, 0.5, 0, DURATION_MAX_S, "Time between its touches; at least a tick."),
    TRAIT(xp, 0, 0, ORB_AMOUNT_MAX, "XP that it drops, before orbs.spawn_mult."),
    TRAIT(fire_rate, 0, 0, 1000, "Volleys per second at a ship in range; at most one a tick."),
    TRAIT(shots, 1, 1, 256, "Bullets in a volley."),
    TRAIT(spread, 0, 0, 6.3, "The arc that a volley fills, in radians."),
    TRAIT(damage, 10, 0, HP_MAX, "Damage of each bullet."),
    TRAIT(bullet_speed, 300, 0, SPEED_MAX, "Speed of its bullets, in units/s."),
    TRAIT(bullet_life_s, 3, 0, 3600, "How long they fly. With their speed, this gives its range."),
    FIELD("weapon", actor_type, weapon, .length_max = ORR_NAME_SIZE - 1, .since = 3,
          .doc = "A name in abilities, which it uses in place of its volley; empty for none."),
    TRAIT(shape, 0, 0, 0, "How it is drawn. It always collides as a circle.", .choices = shape_names, .cosmetic = true),
    FIELD("sprite", actor_type, sprite, SPRITE_NAME, .doc = "A name in sprites, drawn in place of its shape; empty for none."),
    TRAIT(color, 0, 0, 255, "Red, green and blue.", .length_min = 3, .length_max = 3, .cosmetic = true),
    TRAIT(health_bar, true, 0, 1, "Whether a wounded one shows its health.", .cosmetic = true),
};
/* clang-format on */

static void field_set(void *entry, const field *row) {
    actor_type *type = entry;
    type->hp_given |= row->offset == offsetof(actor_type, hp);
    if (!type->hp_given) type->hp = type->move == ORR_MOVE_ROLL ? 0 : USUAL_HP;
}

void actor_types_settle(orr_config *config) {
    for (size_t i = 0; i < config->actors.count; i++) ((actor_type *)config->actors.items)[i].hp_given = true;
}

const named_section actor_section = {
    .schema = {{"actors", "Types of actor, by name.", COUNT_OF(fields)}, fields},
    .entries = "types of actor",
    .since = 2,
    .list = offsetof(orr_config, actors),
    .entry_size = sizeof(actor_type),
    .limit = ACTOR_TYPES_MAX,
    .blank = &(const actor_type){.color = {3, {235, 110, 90}}},
    .field_set = field_set,
};

bool orr_actor_type_at(const orr_config *config, size_t index, orr_actor_type *type) {
    if (index >= config->actors.count) return false;
    const actor_type *from = actor_type_at(config, index);
    *type = (orr_actor_type){
        .name = from->name,
        .shape = shape_names[from->shape],
        .red = (uint8_t)from->color.items[0],
        .green = (uint8_t)from->color.items[1],
        .blue = (uint8_t)from->color.items[2],
        .health_bar = from->health_bar,
        .collectable = from->collectable,
        .move = from->move,
        .radius = from->radius,
        .hp = from->hp,
        .speed = from->speed,
        .contact_damage = from->contact_damage,
        .fire_rate = from->fire_rate,
        .weapon = *from->weapon ? ability_number(config, from->weapon) : ORR_NO_ABILITY,
        .sprite = sprite_number(config, from->sprite),
    };
    return true;
}
