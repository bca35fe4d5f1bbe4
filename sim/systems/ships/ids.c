/* Retired ids are kept as runs. Ships that take the ids they are given leave at most one run for each ship still here.
 */
#include "sim/systems/ships/ships.h"

#include <inttypes.h>

#include "sim/support/refusal.h"

bool ship_ids_restored(const orr_world *world, orr_error *error) {
    FOR_EACH (run, world->retired_ids)
        if (run->last < run->id || (run > world->retired_ids.rows && run->id <= run[-1].last + 1))
            return REFUSE(error, "retired_ids", "the run of retired ids from %" PRId64 " is empty or touches another",
                          run->id);
    return true;
}

static int64_t lowest_unused(const orr_world *world) {
    const id_range_pool *retired = &world->retired_ids;
    int64_t id = 1;
    for (size_t ship = 0, run = 0;;) {
        if (ship < world->ships.pool.count && world->ships.rows[ship].id <= id)
            id = most_int(id, world->ships.rows[ship++].id + 1);
        else if (run < retired->pool.count && retired->rows[run].id <= id)
            id = most_int(id, retired->rows[run++].last + 1);
        else
            return id;
    }
}

int64_t ship_ids_unused(orr_world *world) {
    if (lowest_unused(world) > SHIP_ID_MAX) pool_clear(&world->retired_ids.pool);
    return lowest_unused(world);
}

void ship_ids_retire(orr_world *world, int64_t id) {
    if (world->config->revision < 3) return;
    id_range_pool *retired = &world->retired_ids;
    size_t count = retired->pool.count, first = 0;
    while (first < count && retired->rows[first].last < id - 1) first++;

    /* One run takes the place of those that the id touches, which may be none. */
    id_range joined = {id, id};
    size_t end = first;
    for (; end < count && retired->rows[end].id <= id + 1; end++)
        joined =
            (id_range){least_int(joined.id, retired->rows[end].id), most_int(joined.last, retired->rows[end].last)};
    pool_remove(&retired->pool, first, end - first);
    *(id_range *)pool_insert(&retired->pool, first) = joined;
}
