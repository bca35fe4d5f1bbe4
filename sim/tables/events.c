/* The table of events: which members of orr_event each one uses, and what it calls them. */
#include "base/memory.h"
#include "sim/tables/field.h"

static const char *const pass_names[] = {"offscreen", "soft_cap", "nearby", NULL};
static const char *const cause_names[] = {"asteroid", "roid", "bullet", "command", NULL};
static const char *const ending_names[] = {"ring_broken", "time", NULL};

/* clang-format off */
#define AS(name_, member, ...) FIELD(name_, orr_event, member, .doc = __VA_ARGS__)
#define OWN(member, ...) AS(#member, member, __VA_ARGS__)
#define SHIP OWN(ship, "The ship.")
#define PLACE OWN(x, "Where."), OWN(y, "Where.")
#define PLACE_3D PLACE, OWN(z, "Where.")
#define NORMAL OWN(nx, "The outward normal."), OWN(ny, "The outward normal.")
#define NORMAL_3D NORMAL, OWN(nz, "The outward normal.")

static const schema events[] = {
    [ORR_EVENT_JOIN] = SCHEMA("join", "A ship joined.", SHIP, OWN(name, "Its name."), PLACE),
    [ORR_EVENT_LEAVE] = SCHEMA("leave", "A ship left.", SHIP, OWN(name, "Its name."), PLACE),
    [ORR_EVENT_PICKUP] = SCHEMA("pickup", "A ship collected an orb.", SHIP, AS("orb", target, "The orb."),
        OWN(amount, "The orb's XP."), OWN(xp, "The XP gained, after multipliers."), PLACE),
    [ORR_EVENT_MERGE] = SCHEMA("merge", "One orb joined another.", AS("orb", target, "The survivor."),
        AS("absorbed", other, "The orb that is gone."), OWN(amount, "The survivor's XP now."),
        OWN(pass, "The merge pass.", .choices = pass_names), PLACE),
    [ORR_EVENT_LEVEL_UP] = SCHEMA("level_up", "A ship gained a level.", SHIP, AS("level", amount, "Its level now."),
        PLACE),
    [ORR_EVENT_BOUNCE] = SCHEMA("bounce", "A ship bounced off terrain.", SHIP, AS("terrain", target, "The terrain."),
        AS("speed", strength, "The speed of approach."), PLACE, NORMAL),
    [ORR_EVENT_HIT] = SCHEMA("hit", "A bullet hit something.", OWN(part, "What it hit.", .choices = kind_names),
        AS("shooter", ship, "The bullet's owner, or 0."), OWN(target, "The id of what it hit."),
        AS("bullet", other, "The bullet."), AS("damage", strength, "The bullet's damage."), PLACE_3D,
        OWN(dx, "The bullet's direction."), OWN(dy, "The bullet's direction."), OWN(dz, "The bullet's direction."),
        NORMAL_3D),
    [ORR_EVENT_RAM] = SCHEMA("ram", "A ship flew into a rock.", SHIP, AS("asteroid", target, "The rock."), PLACE_3D,
        NORMAL_3D),
    [ORR_EVENT_ASTEROID_BROKEN] = SCHEMA("asteroid_broken", "A rock was chipped away.",
        AS("asteroid", target, "The rock."), OWN(ship, "Who hit it last, or 0."), PLACE_3D),
    [ORR_EVENT_ROID_BROKEN] = SCHEMA("roid_broken", "A roid was shot or flown into.", AS("roid", target, "The roid."),
        OWN(ship, "Who broke it, or 0."), PLACE),
    [ORR_EVENT_TALENT] = SCHEMA("talent", "A ship freed a talent point.", SHIP, AS("roid", target, "The roid."),
        AS("talents", amount, "The ship's talents now."), PLACE),
    [ORR_EVENT_DEATH] = SCHEMA("death", "A ship died.", SHIP, OWN(cause, "Of what.", .choices = cause_names),
        AS("killer", other, "The ship that shot it, or 0."), PLACE),
    [ORR_EVENT_RESPAWN] = SCHEMA("respawn", "A ship came back.", SHIP, PLACE),
    [ORR_EVENT_COMPRESS] = SCHEMA("compress", "The orbs flew up into the ring.",
        OWN(ship, "Who pressed the button, or 0."), OWN(amount, "The XP compressed."),
        AS("roids", other, "The roids made."), AS("yield", strength, "The yield now."), PLACE),
    [ORR_EVENT_ROUND_START] = SCHEMA("round_start", "A round began.", AS("round", target, "Its number, from 1.")),
    [ORR_EVENT_ROUND_OVER] = SCHEMA("round_over", "A round ended.", AS("round", target, "Its number."),
        AS("reason", ending, "Why.", .choices = ending_names), AS("winner", ship, "The best ship, or 0."),
        OWN(scores, "Every ship's score, best first.")),
    [ORR_EVENT_EMIT] = SCHEMA("emit", "A command set off a burst.", AS("emitter", name, "The emitter."), PLACE_3D),
};
/* clang-format on */

const orr_schema *orr_event_schema(orr_event_type type) {
    return (size_t)type < COUNT_OF(events) ? &events[type].info : NULL;
}

orr_value orr_event_get(const orr_event *event, const orr_field *field) {
    return field_load(field_of(field), (const char *)event + field_of(field)->offset);
}
