/* The shorthand in which a kind declares its rows. A file defines SYSTEM, its part of the hash. One whose rows and
 * tunables no other file reads also defines KIND, ROW_TYPE and TUNABLES_TYPE, and uses the macros named OWN_. */
#pragma once

#include "base/memory.h"
#include "sim/state/call.h"
#include "sim/state/events.h"
#include "sim/state/rows.h"
#include "sim/state/ships.h"
#include "sim/support/random.h"
#include "sim/systems/looks.h"
#include "sim/tables/art.h"

static inline bool needs_sprite(const command_call *call, const char *name) {
    return sprite_check(call->world->config, "sprite", name, call->error);
}

/* clang-format off */
#define LIST(array) {array, COUNT_OF(array)}

/* ---- Tunables. A row gives parsing, checks, `set`, hashing and docs. ---- */

#define TUNABLE(key, initial_, low, high, timing_, ...) \
    FIELD(#key, orr_config, key, .initial = initial_, RANGE(low, high), .timing = ORR_##timing_, .doc = __VA_ARGS__)
#define SECONDS(key, initial_, ...) TUNABLE(key, initial_, 0, DURATION_MAX_S, LIVE, __VA_ARGS__)
#define OWN_TUNABLE(section, member, initial_, low, high, timing_, ...) \
    {{.name = #section "." #member, .type = TYPE_OF(((TUNABLES_TYPE *)0)->member), .initial = initial_, \
      RANGE(low, high), .timing = ORR_##timing_, .doc = __VA_ARGS__}, \
     .offset = offsetof(orr_config, own[KIND]) + offsetof(TUNABLES_TYPE, member) + \
               0 * sizeof(struct { _Static_assert(sizeof(TUNABLES_TYPE) <= OWN_TUNABLES_BYTES, "too large"); int i; })}
#define OWN_TUNABLES(config) ((const TUNABLES_TYPE *)(config)->own[KIND])

/* ---- State. A member that a later tick can read needs a row. Its range is what a restored state may hold, so it must
 * cover all that the rules can reach. ---- */

#define IN_WORLD(member) (((orr_world *)0)->member)
#define ARRAY_FIELD(name_, items, item, offset_, ...) \
    {{.name = name_, .type = TYPE_OF(item), __VA_ARGS__}, \
     .offset = offset_, .array = offsetof(orr_world, items), .stride = sizeof *IN_WORLD(items)}

/* A member of the world itself; one column of a pool; a member of a pool's rows, perhaps inside a `part`. */
#define ONE(owner, member, ...) FIELD(#member, orr_world, owner.member, __VA_ARGS__)
#define COLUMN(owner, member, ...) ARRAY_FIELD(#member, owner.member, *IN_WORLD(owner.member), 0, __VA_ARGS__)
#define ROW_AS(name_, owner, path, ...) ARRAY_FIELD(name_, owner.rows, IN_WORLD(owner.rows)->path, \
    offsetof(__typeof__(*IN_WORLD(owner.rows)), path), __VA_ARGS__)
#define ROW(owner, member, ...) ROW_AS(#member, owner, member, __VA_ARGS__)
#define PART(owner, part, member, ...) ROW_AS(#member, owner, part.member, __VA_ARGS__)

#define WITHIN(low, high, doc_) RANGE(low, high), .doc = doc_
#define WHOLE(doc_) WITHIN(0, ORR_INT_MAX, doc_)
#define ENTITY_ID WITHIN(1, ORR_INT_MAX, "Its id.")
#define NEXT_ID(owner) ONE(owner.pool, next_id, WITHIN(1, ORR_INT_MAX, "The id of the next one."))
#define STREAM(owner) ONE(owner.pool, random, .doc = "The system's random stream.")
#define ITS_TEAM WITHIN(0, ORR_TEAM_MAX, "Its team, or 0.")
#define UP_TO(size, doc_) .length_max = (size) - 1, .doc = doc_
#define POSITION WITHIN(-1e24, 1e24, "Position.")
#define INSIDE WITHIN(0, WORLD_SIZE_MAX, "Position.")
#define ANY_VELOCITY WITHIN(-1e15, 1e15, "Velocity.")

#define OWN_POOL(world) (&(world)->own[KIND])
#define OWN_ROW(member, ...) \
    {{.name = #member, .type = TYPE_OF(((ROW_TYPE *)0)->member), __VA_ARGS__}, .offset = offsetof(ROW_TYPE, member), \
     .array = offsetof(orr_world, own[KIND].rows), .stride = sizeof(ROW_TYPE)}
#define OWN_STORAGE .pool = offsetof(orr_world, own[KIND]), .row_size = sizeof(ROW_TYPE)
/* For a kind that came after revision 1, whose counter must stand at its legacy value under earlier rules. */
#define LATE_NEXT_ID(owner, revision) \
    ONE(owner.pool, next_id, WITHIN(1, ORR_INT_MAX, "The id of the next one."), .since = revision, .legacy = 1)
#define OWN_BOOKKEEPING(revision) \
    LATE_NEXT_ID(own[KIND], revision), ONE(own[KIND].pool, random, .doc = "The system's random stream.", .since = revision)

#define SINGLE(name, fields, doc) {{{name, doc, COUNT_OF(fields), true, SYSTEM}, fields}, .rows_max = 1}
#define MANY(name, fields, owner, limit, cached, doc) \
    {{{name, doc, COUNT_OF(fields), false, SYSTEM}, fields}, offsetof(orr_world, owner.pool), limit, cached}
enum { REHASHED, CACHED };

#define LOOK_FIELDS(which) \
    {ROW(looks[which], id, ENTITY_ID, .cosmetic = true, .since = 3), \
     ROW(looks[which], sprite, SPRITE_NAME, .length_min = 1, .doc = "A name in the config's sprites.")}
#define LOOKS(kind, which, limit) \
    MANY(kind "_sprites", look_fields, looks[which], limit, REHASHED, "The sprites that commands have given. They are not hashed.")

/* ---- Commands. A row gives JSON, logs, checks and docs. ---- */

#define ARGUMENT(command, member, ...) FIELD(#member, orr_command, command.member, __VA_ARGS__)
#define NUMBER(command, member, initial_, low, high, ...) \
    ARGUMENT(command, member, .initial = initial_, RANGE(low, high), .doc = __VA_ARGS__)
#define PLACE(command, member, initial_, ...) NUMBER(command, member, initial_, -PLACE_MAX, PLACE_MAX, __VA_ARGS__)
#define VELOCITY(command, member) NUMBER(command, member, 0, -SPEED_MAX, SPEED_MAX, "Velocity, in units/s.")
#define SHIP FIELD("ship", orr_command, ship, RANGE(1, SHIP_ID_MAX), .required = true, .doc = "The ship's id.")
#define OPTIONAL_SHIP(doc_) FIELD("ship", orr_command, ship, RANGE(0, SHIP_ID_MAX), .doc = doc_)
#define TEAM(command, ...) NUMBER(command, team, 0, 0, ORR_TEAM_MAX, __VA_ARGS__)
#define TEAM_IF_GIVEN(command, ...) NUMBER(command, team, -1, -1, ORR_TEAM_MAX, __VA_ARGS__)
#define TEXT(command, ...) ARGUMENT(command, text, .length_max = ORR_TEXT_SIZE - 1, .doc = __VA_ARGS__)
#define NAME(command, member, doc_) \
    ARGUMENT(command, member, .length_min = 1, .length_max = ORR_NAME_SIZE - 1, .required = true, .doc = doc_)
#define SPRITE(command, doc_) ARGUMENT(command, sprite, SPRITE_NAME, .doc = "A name in the config's sprites" doc_)
#define SPRITE_IF_GIVEN(command, doc_) \
    ARGUMENT(command, sprite, SPRITE_NAME, .initial = ORR_AUTO, .legacy = ORR_AUTO, .doc = "A name in the config's sprites" doc_)
#define BARE(name_, doc_) {{.name = name_, .doc = doc_}, NULL}

/* ---- Events: which members of orr_event each one uses, and what it calls them. ---- */

#define AS(name_, member, ...) FIELD(name_, orr_event, member, .doc = __VA_ARGS__)
#define HAS(member, ...) AS(#member, member, __VA_ARGS__)
#define EVENT_SHIP HAS(ship, "The ship.")
#define EVENT_ABILITY HAS(ability, "The ability that did it, or empty.")
#define EVENT_PLACE HAS(x, "Where."), HAS(y, "Where.")
#define EVENT_PLACE_3D EVENT_PLACE, HAS(z, "Where.")
#define EVENT_NORMAL HAS(nx, "The outward normal."), HAS(ny, "The outward normal.")
#define EVENT_NORMAL_3D EVENT_NORMAL, HAS(nz, "The outward normal.")
/* clang-format on */
