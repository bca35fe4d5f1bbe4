#include "server/daemon/live/round_results.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdlib.h>

#include "proto/json/packed.h"
#include "proto/json/value.h"

void round_results_before_step(round_results *self, const orr_world *world) {
    orr_status status = orr_world_status(world);
    self->playing = status.phase == ORR_PLAYING;
    if (!self->playing) return;
    self->first_tick = status.phase_start_tick;
    self->team_count = orr_world_teams(world, self->teams);
}

/* For a round whose scores the next one has already cleared. */
static void add_last_scores(round_results *self, const match *match) {
    for (size_t i = 0; i < match->count; i++) {
        const orr_command *command = &match->commands[i];
        if (!match->results[i].accepted) continue;
        if (command->type == ORR_CMD_NEW_ROUND) return;
        if (command->type != ORR_CMD_ADD_SCORE || command->add_score.team == 0) continue;
        size_t slot = 0;
        while (slot < self->team_count && self->teams[slot].team != command->add_score.team) slot++;
        if (slot == self->team_count) self->teams[self->team_count++] = (orr_team){command->add_score.team};
        self->teams[slot].score += command->add_score.amount;
    }
}

static void write_users(json_writer *json, const leavers *left, const orr_world *world, const orr_event *ending) {
    json_begin_array(json, "users");
    for (size_t i = 0; i < ending->scores.count; i++) {
        participant stayed;
        if (!leavers_find_ship(left, world, ending->scores.items[i].ship, &stayed)) continue;
        stayed.score = ending->scores.items[i].score;
        participant_write(json, &stayed);
    }
    for (size_t i = left->gone.count; i-- > 0;) participant_write(json, &left->gone.items[i]);
    json_end_array(json);
}

static void write_teams(json_writer *json, const round_results *self) {
    json_begin_array(json, "teams");
    for (size_t i = 0; i < self->team_count; i++) {
        json_begin_object(json, NULL);
        json_int(json, "team", self->teams[i].team);
        json_int(json, "score", self->teams[i].score);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_field(json_writer *json, const char *key, const orr_event *event, const char *field) {
    json_write_value(json, key, orr_event_get(event, orr_schema_find(orr_event_schema(event->type), field)));
}

/* Random, because a round can be played twice: from an older log, or from a copy of the folder. */
static char *make_id(int64_t round) {
    uint8_t bytes[16];
    char digits[2 * sizeof bytes + 1];
    randombytes_buf(bytes, sizeof bytes);
    return mem_format("%s-%" PRId64, sodium_bin2hex(digits, sizeof digits, bytes, sizeof bytes), round);
}

static char *describe(const round_results *self, const orr_world *world, const orr_event *ending,
                      result_origin origin) {
    buffer text = {0};
    json_writer json = {.out = &text};
    char *id = make_id(ending->target);
    json_begin_object(&json, NULL);
    json_text(&json, "id", id);
    json_text(&json, "room", origin.room);
    json_int(&json, "round", ending->target);
    json_text(&json, "mode", origin.mode ? mode_code_name(mode_code_of(origin.mode)) : NULL);
    write_field(&json, "ending", ending, "reason");
    write_field(&json, "text", ending, "text");
    json_int(&json, "winner", ending->ship);
    json_int(&json, "winning_team", ending->team);
    json_bool(&json, "draw", ending->draw);
    write_users(&json, &self->leavers, world, ending);
    write_teams(&json, self);
    write_field(&json, "scores", ending, "scores");
    json_write_packed(&json, "report", origin.mode ? mode_report(origin.mode) : &(buffer){0}, PACKED_PLAIN);
    json_end_object(&json);
    free(id);
    buffer_text(&text);
    return (char *)text.data;
}

void round_results_after_step(round_results *self, const match *match, result_origin origin, recorder *recorder) {
    orr_events events = orr_world_events(match->world);
    for (size_t i = 0; i < events.count; i++) {
        const orr_event *event = &events.items[i];
        if (event->type == ORR_EVENT_ROUND_START) {
            self->first_tick = event->tick;
            self->team_count = 0;
            self->playing = true;
            leavers_clear(&self->leavers);
        }
        if (event->type == ORR_EVENT_LEAVE && self->playing) leavers_add(&self->leavers, event);
        if (event->type != ORR_EVENT_ROUND_OVER) continue;
        if (orr_world_status(match->world).round == event->target)
            self->team_count = orr_world_teams(match->world, self->teams);
        else
            add_last_scores(self, match);
        recorder_add_effect(recorder, (effect){EFFECT_RESULT, describe(self, match->world, event, origin),
                                               self->first_tick, orr_world_tick(match->world)});
        self->playing = false;
    }
    leavers_save(&self->leavers, recorder);
}
