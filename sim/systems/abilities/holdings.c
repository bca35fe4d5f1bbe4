/* Each kind of holding is one table, in the order that its rows were made, so a world that uses none pays nothing.
 *
 * A row names its bearer by id and its type by name, which is all that is saved. From those come its key, a list
 * through each bearer's rows, and the bearer's bits of effects. A bearer has a few rows, so finding one is a short
 * walk. Rows that go are only marked, and one sweep a tick closes the gaps and makes the lists again. */
#include "sim/systems/abilities/holdings.h"

#include <inttypes.h>

#include "sim/state/ships.h"
#include "sim/support/refusal.h"
#include "sim/tables/bodies.h"

static void link_row(holding_pool *rows, holding *row, bearer bearer, holding_kind kind) {
    row->next = *bearer_first(bearer, kind);
    *bearer_first(bearer, kind) = (uint32_t)(row - rows->rows) + 1;
    if (kind == HELD_EFFECT) *bearer_effects(bearer) |= UINT32_C(1) << row->key;
}

holding *holding_for(orr_world *world, bearer bearer, holding_kind kind, int64_t key, const char *name) {
    holding_pool *rows = &world->holdings[kind];
    holding *row = holding_find(world, bearer, kind, key);
    if (!row) {
        pool_reserve(&rows->pool, rows->pool.count + 1);
        size_t slot = pool_push(&rows->pool);
        row = &rows->rows[slot];
        row->id = slot ? row[-1].id + 1 : 1;
        *(bearer.ship ? &row->ship : &row->actor) = bearer_body(bearer)->id;
        row->key = key;
        link_row(rows, row, bearer, kind);
    }
    memcpy(row->name, name, strlen(name) + 1);
    return row;
}

bearer holding_bearer(const orr_world *world, const holding *row) {
    if (row->ship) return (bearer){.ship = ship_find(world, row->ship)};
    actor *found = pool_find(&world->actors.pool, row->actor);
    return (bearer){.actor = found && found->hp > 0 ? found : NULL};
}

void holdings_drop(orr_world *world, bearer bearer, holding_kind kind) {
    FOR_EACH_HELD (row, world, bearer, kind) row->gone = true;
    if (kind == HELD_EFFECT) *bearer_effects(bearer) = 0;
}

static bool is_here(bearer bearer) {
    return bearer.ship || bearer.actor;
}

static void relink(orr_world *world, holding_kind kind) {
    holding_pool *rows = &world->holdings[kind];
    FOR_EACH (row, *rows) {
        bearer bearer = holding_bearer(world, row);
        row->gone |= !is_here(bearer);
        if (is_here(bearer)) *bearer_first(bearer, kind) = 0;
        if (is_here(bearer) && kind == HELD_EFFECT) *bearer_effects(bearer) = 0;
    }
    size_t kept = 0;
    FOR_EACH (row, *rows) {
        if (row->gone) continue;
        holding *moved = memmove(&rows->rows[kept++], row, sizeof *row);
        link_row(rows, moved, holding_bearer(world, moved), kind);
    }
    rows->pool.count = kept;
}

void holdings_sweep(orr_world *world) {
    for (holding_kind kind = 0; kind < HOLDING_KINDS; kind++) {
        bool any = false;
        FOR_EACH (row, world->holdings[kind]) any = any || row->gone || !is_here(holding_bearer(world, row));
        if (any) relink(world, kind);
    }
}

static int64_t key_of(const orr_config *config, holding_kind kind, const holding *row) {
    if (kind == HELD_EFFECT) return effect_index(config, row->name);
    if (kind == HELD_COOLDOWN) return ability_number(config, row->name);
    if (kind == HELD_AMMO) return pool_number(config, row->name);
    return kind == HELD_BUTTON ? row->button : 0;
}

/* An actor has a cooldown only for its weapon, and a pool lasts only while an ability names it. */
static bool is_obsolete(const orr_world *world, holding_kind kind, const holding *row) {
    const actor *actor = holding_bearer(world, row).actor;
    if (kind == HELD_COOLDOWN && actor) return row->key != world->rates.actor_weapons[actor->type_index];
    return kind == HELD_AMMO && row->key == 0;
}

void holdings_retuned(orr_world *world) {
    for (holding_kind kind = 0; kind < HOLDING_KINDS; kind++) {
        FOR_EACH (row, world->holdings[kind]) {
            row->key = key_of(world->config, kind, row);
            row->gone |= is_obsolete(world, kind, row);
        }
        relink(world, kind);
    }
}

static bool check_row(const orr_world *world, holding_kind kind, const holding *row, orr_error *error) {
    const orr_config *config = world->config;
    bearer bearer = holding_bearer(world, row);
    if (!is_here(bearer) || (row->ship && row->actor))
        return REFUSE(error, NULL, "give either a ship or an actor that is here");
    if (kind <= HELD_DASH && bearer.ship && !bearer.ship->alive) return REFUSE(error, NULL, "its ship is dead");
    if (kind == HELD_AMMO) return pool_check(config, "pool", row->name, error);
    if (kind == HELD_BUTTON) return button_check(config, (size_t)row->button, "ability", row->name, error);
    if (kind != HELD_EFFECT) return named_check(config, &ability_section, "ability", row->name, error);
    if (row->effect.giver && !ship_find(world, row->effect.giver)) return REFUSE(error, NULL, "its giver is not here");
    return named_check(config, &effect_section, "effect", row->name, error) &&
           button_check(config, 1, "ability", row->effect.ability, error);
}

bool holdings_restored(orr_world *world, orr_error *error) {
    static const char *const tables[HOLDING_KINDS] = {"effects", "dashes", "cooldowns", "ammo", "buttons"};
    for (holding_kind kind = 0; kind < HOLDING_KINDS; kind++) {
        holding_pool *rows = &world->holdings[kind];
        FOR_EACH (row, *rows) {
            orr_error cause;
            if (!check_row(world, kind, row, &cause))
                return REFUSE(error, tables[kind], "%s, id %" PRId64 ": %s", tables[kind], row->id, cause.message);
            row->key = key_of(world->config, kind, row);
            if (is_obsolete(world, kind, row) || holding_find(world, holding_bearer(world, row), kind, row->key))
                return REFUSE(error, tables[kind], "%s, id %" PRId64 ": its bearer has that already, or cannot have it",
                              tables[kind], row->id);
            link_row(rows, row, holding_bearer(world, row), kind);
        }
    }
    return true;
}

static size_t validate_bearer(const orr_world *world, bearer bearer, holding_kind kinds) {
    size_t count = 0;
    uint32_t effects = 0;
    for (holding_kind kind = 0; kind < kinds; kind++) {
        FOR_EACH_HELD (row, world, bearer, kind) {
            assert(!row->gone && !row->worked && row->key == key_of(world->config, kind, row));
            assert((bearer.ship ? row->ship : row->actor) == bearer_body(bearer)->id);
            assert(holding_find(world, bearer, kind, row->key) == row);
            if (kind == HELD_EFFECT) effects |= UINT32_C(1) << row->key;
            count++;
        }
    }
    assert(effects == *bearer_effects(bearer));
    return count;
}

void holdings_validate(const orr_world *world) {
    size_t listed = 0;
    FOR_EACH (ship, world->ships) listed += validate_bearer(world, (bearer){.ship = ship}, HOLDING_KINDS);
    FOR_EACH (actor, world->actors) listed += validate_bearer(world, (bearer){.actor = actor}, HELD_AMMO);
    for (holding_kind kind = 0; kind < HOLDING_KINDS; kind++) listed -= world->holdings[kind].pool.count;
    assert(listed == 0);
}
