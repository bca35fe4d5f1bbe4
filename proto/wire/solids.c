#include "proto/wire/solids.h"

#include "base/memory.h"

enum { NAMING_ITEMS = 2, MOVING_ITEMS = 6 };

/* clang-format off */
#define SOLID(member, form) {#member, ORR_WIRE_##form, offsetof(orr_solid, member)}
static const orr_wire_field fields[] = {
    SOLID(kind, ENUM), SOLID(id, INT), SOLID(x, REAL), SOLID(y, REAL), SOLID(vx, REAL), SOLID(vy, REAL),
    SOLID(radius, REAL), SOLID(mass, REAL), SOLID(restitution, REAL), SOLID(friction, REAL), SOLID(drag, REAL),
    SOLID(blocked, FLAG), SOLID(kickable, FLAG),
};
/* clang-format on */

const orr_solid *wire_find_solid(const orr_solids *solids, orr_kind kind, int64_t id) {
    for (const orr_solid *solid = solids->items; solid < solids->items + solids->count; solid++)
        if (solid->kind == kind && solid->id == id) return solid;
    return NULL;
}

bool wire_pack_solids(pack_list *list, const orr_solids *solids, const orr_solids *known, bool astray) {
    bool is_news = solids->count != known->count;
    for (const orr_solid *solid = solids->items; solid < solids->items + solids->count; solid++) {
        const orr_solid *old = wire_find_solid(known, solid->kind, solid->id);
        size_t count = COUNT_OF(fields), fewest = astray ? MOVING_ITEMS : NAMING_ITEMS;
        while (old && count > fewest && exact_load(solid, &fields[count - 1]) == exact_load(old, &fields[count - 1]))
            count--;
        is_news |= count > NAMING_ITEMS;
        buffer *out = pack_item(list);
        pack_array(out, count);
        for (size_t i = 0; i < count; i++) exact_pack(out, exact_load(solid, &fields[i]));
    }
    return is_news;
}

static bool is_share(double number) {
    return number >= 0 && number <= 1;
}

static bool unpack_solid(const msgpack_object *list, const orr_solids *known, orr_solid *solid) {
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const orr_solid *old = i == NAMING_ITEMS ? wire_find_solid(known, solid->kind, solid->id) : NULL;
        if (old) *solid = *old;
        if (i >= unpack_count(list) && solid->mass > 0) break;
        if (!exact_store(solid, &fields[i], unpack_item(list, i))) return false;
    }
    return solid->radius > 0 && solid->mass > 0 && is_share(solid->restitution) && is_share(solid->drag);
}

bool wire_unpack_solids(const msgpack_object *list, orr_solids *solids) {
    orr_solids read = {unpack_count(list)};
    if (list->type != MSGPACK_OBJECT_ARRAY || read.count > ORR_SOLIDS_MAX) return false;
    for (size_t i = 0; i < read.count; i++)
        if (!unpack_solid(unpack_item(list, i), solids, &read.items[i])) return false;
    *solids = read;
    return true;
}
