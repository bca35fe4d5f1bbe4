#include "server/replay/player.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"

struct replay_player {
    const replay_log *log;
    replay_log *own_log;
    replay_cursor *cursor;
    orr_world *world;
    replay_mark mark; /* Where the world started from. */
    bool astray;      /* It has diverged or failed since then, so a seek must start afresh. */
    orrlog_tick step;
    orr_result *results;
    size_t result_capacity;
    replay_divergence divergence;
};

exit_code replay_exit_code(replay_status status) {
    return status == REPLAY_FAILED ? EXIT_BAD_INPUT : status == REPLAY_DIVERGED ? EXIT_DIFFERENT : EXIT_OK;
}

uint32_t replay_systems_differing(const orr_hash *a, const orr_hash *b) {
    uint32_t systems = 0;
    for (size_t i = 0; orr_system_name(i); i++) systems |= (uint32_t)(a->systems[i] != b->systems[i]) << i;
    return systems;
}

uint32_t replay_state_systems(void) {
    uint32_t systems = 0;
    for (size_t i = 0; orr_state_schema(i); i++) systems |= UINT32_C(1) << orr_state_schema(i)->system;
    return systems;
}

void replay_describe(const replay_log *log, const char *verb, replay_divergence divergence, const char *remark,
                     orr_error *error) {
    buffer names = {0};
    for (size_t i = 0; orr_system_name(i); i++)
        if (divergence.systems >> i & 1) buffer_format(&names, "%s%s", names.size ? ", " : " in ", orr_system_name(i));
    error_set(error, "%s at tick %" PRId64 "%s%s%s", verb, divergence.tick, buffer_text(&names), *remark ? ": " : "",
              remark);
    if (log) error_prefix(error, "%s", log->path);
    buffer_free(&names);
}

replay_player *replay_attach(const replay_log *log) {
    replay_player *player = mem_alloc(1, sizeof *player);
    player->log = log;
    player->cursor = replay_cursor_create(log);
    player->mark = replay_log_first_mark(log);
    return player;
}

static replay_player *open_without_world(const char *path, replay_tolerance tolerance, bool *empty, orr_error *error) {
    replay_log *log = replay_log_open(path, tolerance, empty, error);
    if (!log) return NULL;
    if (empty) *empty = !log->has_world;
    replay_player *player = replay_attach(log);
    player->own_log = log;
    return player;
}

replay_player *replay_open(const char *path, replay_tolerance tolerance, orr_error *error) {
    replay_player *player = open_without_world(path, tolerance, NULL, error);
    /* A first world that has diverged can still be played, and the first step will say so. */
    if (!player || replay_start(player, player->mark, error) != REPLAY_FAILED) return player;
    replay_close(player);
    return NULL;
}

void replay_close(replay_player *player) {
    if (!player) return;
    if (player->world) orr_world_destroy(player->world);
    replay_cursor_destroy(player->cursor);
    replay_log_close(player->own_log);
    free(player->results);
    free(player);
}

int64_t replay_first_tick(const replay_player *player) {
    return player->log->first_tick;
}

int64_t replay_last_tick(const replay_player *player) {
    return player->log->last_tick;
}

bool replay_finished(const replay_player *player) {
    return player->log->finished;
}

orr_world *replay_world(const replay_player *player) {
    return player->world;
}

const replay_log *replay_source(const replay_player *player) {
    return player->log;
}

const orrlog_tick *replay_last_step(const replay_player *player, const orr_result **results) {
    if (results) *results = player->results;
    return &player->step;
}

replay_divergence replay_last_divergence(const replay_player *player) {
    return player->divergence;
}

static replay_status diverge(replay_player *player, uint32_t systems, const char *remark, orr_error *error) {
    player->astray = true;
    player->divergence = (replay_divergence){orr_world_tick(player->world), systems};
    replay_describe(player->log, "diverges", player->divergence, remark, error);
    return REPLAY_DIVERGED;
}

static replay_status compare_hash(replay_player *player, const orr_hash *recorded, const char *remark,
                                  orr_error *error) {
    const orrlog_header *header = &player->log->header;
    orr_hash hash = orr_world_hash(player->world);
    uint32_t known = 0;
    for (size_t i = 0; i < header->system_count; i++) known |= UINT32_C(1) << header->systems[i];
    uint32_t systems = replay_systems_differing(&hash, recorded) & known;
    return systems || hash.total != recorded->total ? diverge(player, systems, remark, error) : REPLAY_OK;
}

replay_status replay_start(replay_player *player, replay_mark mark, orr_error *error) {
    orr_hash recorded;
    orr_world *world = replay_cursor_world(player->cursor, mark, &recorded, error);
    if (!world) return REPLAY_FAILED;
    if (player->world) orr_world_destroy(player->world);
    player->world = world;
    player->mark = mark;
    player->astray = false;
    player->step = (orrlog_tick){0};
    replay_cursor_move(player->cursor, mark);
    const char *remark = mark.offset ? "the keyframe restores to another world" : "the config creates another world";
    return compare_hash(player, &recorded, remark, error);
}

replay_status replay_arrive(replay_player *player, replay_mark mark, orr_error *error) {
    orrlog_keyframe keyframe;
    if (!replay_cursor_keyframe(player->cursor, mark, &keyframe, error)) return REPLAY_FAILED;
    orr_hash recorded = keyframe.hash;
    orrlog_keyframe_free(&keyframe);
    return compare_hash(player, &recorded, "the keyframe is not where the ticks before it lead", error);
}

static replay_status report_refusal(replay_player *player, uint32_t systems, orr_error *error) {
    size_t first = 0;
    while (player->results[first].accepted) first++;
    orr_error why = player->results[first].error;
    error_prefix(&why, "a recorded %s is now refused", orr_command_schema(player->step.commands[first].type)->name);
    return diverge(player, systems, why.message, error);
}

replay_status replay_step(replay_player *player, orr_error *error) {
    orrlog_tick *step = &player->step;
    if (replay_cursor_tick(player->cursor) == player->log->last_tick) return REPLAY_END;
    if (!replay_cursor_next(player->cursor, step, error)) {
        player->astray = true;
        return REPLAY_FAILED;
    }
    player->results = mem_grow(player->results, &player->result_capacity, step->command_count, sizeof(orr_result));
    size_t refusals = orr_world_step(player->world, step->commands, step->command_count, player->results);

    const orrlog_header *header = &player->log->header;
    orr_hash hash = orr_world_hash(player->world);
    uint32_t systems = 0;
    for (size_t i = 0; i < header->system_count; i++)
        systems |= (uint32_t)((uint16_t)hash.systems[header->systems[i]] != step->checks[i]) << header->systems[i];
    if (refusals > 0) return report_refusal(player, systems, error);
    if (systems) return diverge(player, systems, "", error);
    if (step->has_total && step->total != hash.total)
        return diverge(player, 0, "only the whole hash differs, so it may have begun earlier", error);
    return REPLAY_OK;
}

replay_status replay_seek(replay_player *player, int64_t tick, orr_error *error) {
    const replay_log *log = player->log;
    if (tick < log->first_tick || tick > log->last_tick) {
        error_set(error, "%s: it has no tick %" PRId64 "; it runs from %" PRId64 " to %" PRId64, log->path, tick,
                  log->first_tick, log->last_tick);
        return REPLAY_FAILED;
    }
    replay_mark mark = player->mark.tick <= tick ? player->mark : replay_log_first_mark(log);
    for (bool moved = true; moved;)
        if (!replay_log_next_mark(log, &mark, tick, &moved, error)) return REPLAY_FAILED;

    int64_t now = player->world && !player->astray ? orr_world_tick(player->world) : -1;
    replay_status status = now >= mark.tick && now <= tick ? REPLAY_OK : replay_start(player, mark, error);
    replay_divergence first = player->divergence;
    while (status != REPLAY_FAILED && orr_world_tick(player->world) < tick) {
        orr_error why;
        replay_status step = replay_step(player, &why);
        if (step == REPLAY_OK || (step == REPLAY_DIVERGED && status == REPLAY_DIVERGED)) continue;
        status = step;
        first = player->divergence;
        *error = why;
    }
    player->divergence = first;
    return status;
}

orr_world *replay_resume(const char *path, replay_tolerance tolerance, bool *empty, orr_error *error) {
    replay_player *player = open_without_world(path, tolerance, empty, error);
    orr_world *world = NULL;
    if (player && replay_seek(player, player->log->last_tick, error) == REPLAY_OK) {
        world = player->world;
        player->world = NULL;
    }
    replay_close(player);
    return world;
}
