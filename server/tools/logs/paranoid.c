#include "server/tools/logs/paranoid.h"

#include <inttypes.h>

#include "base/error.h"

static replay_status part(replayer *replayer, replay_verdict *verdict, uint32_t systems, const char *how) {
    verdict->divergence = (replay_divergence){orr_world_tick(replay_world(replayer)), systems};
    verdict->explained = true;
    replay_describe(replay_source(replayer), "diverges", verdict->divergence, how, &verdict->error);
    return REPLAY_DIVERGED;
}

/* The twin hashes everything afresh, so this also finds a cached hash that has gone stale. */
static replay_status compare(replayer *replayer, orr_world *twin, const char *how, replay_verdict *verdict) {
    orr_world *world = replay_world(replayer);
    orr_hash hash = orr_world_hash(world), twin_hash = orr_world_hash(twin);
    if (hash.total == twin_hash.total) return REPLAY_OK;
    uint32_t systems = replay_systems_differing(&hash, &twin_hash);
    orr_state *state = orr_world_save(world), *twin_state = orr_world_save(twin);
    explain_states(&verdict->explanation, "The two differ in", (side){"played on", .state = state},
                   (side){"restored", .state = twin_state}, systems);
    orr_state_destroy(state);
    orr_state_destroy(twin_state);
    return part(replayer, verdict, systems, how);
}

replay_status paranoid_step(replayer *replayer, replay_verdict *verdict) {
    orr_world *world = replay_world(replayer);
    orr_state *state = orr_world_save(world);
    orr_error why;
    orr_world *twin = orr_world_restore(orr_world_config(world), state, &why);
    orr_state_destroy(state);
    if (!twin) {
        error_prefix(&why, "its saved state is refused");
        return part(replayer, verdict, 0, why.message);
    }
    replay_status status = compare(replayer, twin, "saving and restoring changes the world", verdict);
    if (status == REPLAY_OK) status = replay_step(replayer, &verdict->error);
    if (status == REPLAY_OK) {
        const orrlog_tick *step = replay_last_step(replayer, NULL);
        orr_world_step(twin, step->commands, step->command_count, NULL);
        status = compare(replayer, twin, "a world restored a tick earlier plays on differently", verdict);
    }
    orr_world_destroy(twin);
    return status;
}
