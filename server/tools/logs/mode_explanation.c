#include "server/tools/logs/mode_explanation.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "proto/json/packed.h"
#include "proto/json/value.h"
#include "server/game/replay/recorded_mode.h"

/* A log has no lines, but its own mode knows them. Leaves `at` alone if that cannot be played. */
static void find_recorded_place(const replay_log *log, const orrlog_tick *step, size_t index,
                                char at[MODE_PLACE_SIZE]) {
    orr_command_type type = step->commands[index].type;
    size_t earlier = 0;
    for (size_t i = 0; i < index; i++) earlier += step->commands[i].type == type;
    buffer saved = {0};
    mode_data data = {0};
    orr_error ignored;
    if (recorded_mode_at(log, step->tick, &saved, &ignored) == RECORDED_MODE_OK &&
        mode_data_restore(&data, &saved, &ignored)) {
        for (size_t i = 0; i < data.commands.count; i++)
            if (data.commands.items[i].command.type == type && earlier-- == 0)
                snprintf(at, MODE_PLACE_SIZE, "%s", data.commands.items[i].at);
    }
    mode_data_free(&data);
    buffer_free(&saved);
}

static void write_command(json_writer *json, const char *key, const orr_command *command) {
    if (!command) {
        json_null(json, key);
        return;
    }
    json_begin_object(json, key);
    json_write_command(json, command);
    json_end_object(json);
}

static void explain_side(explanation *out, const char *name, const orr_command *command, const char *at) {
    buffer_format(&out->text, "  %-9s ", name);
    if (command) write_command(&(json_writer){.out = &out->text}, NULL, command);
    buffer_format(&out->text, "%s%s%s\n", command ? "" : "no command", *at ? " from " : "", at);
    json_writer json = explanation_json(out);
    json_begin_object(&json, name);
    write_command(&json, "command", command);
    json_text(&json, "at", *at ? at : NULL);
    json_end_object(&json);
}

void explain_mode_difference(replay_verdict *verdict, const replay_log *log, const orrlog_tick *step,
                             const mode_difference *found, const mode_code *code) {
    assert(found->given || found->recorded);
    char recorded_at[MODE_PLACE_SIZE] = "";
    if (found->recorded) find_recorded_place(log, step, found->index, recorded_at);
    char *given_at = found->given ? mem_format("%s%s", code->folder, found->given_at) : mem_text("");
    const char *name = orr_command_schema((found->given ? found->given : found->recorded)->type)->name;
    if (found->given)
        error_set(&verdict->error, "%s gives %s %s", given_at,
                  !found->recorded                              ? "an extra"
                  : found->recorded->type == found->given->type ? "a different"
                                                                : "an unexpected",
                  name);
    else
        error_set(&verdict->error, "%s does not give the %s that the recorded mode gave%s%s", code->path, name,
                  *recorded_at ? " from " : "", recorded_at);
    error_prefix(&verdict->error, "%s: the mode differs at tick %" PRId64, log->path, step->tick);
    verdict_place(verdict, step->tick, 0);
    explain_side(&verdict->explanation, "recorded", found->recorded, recorded_at);
    explain_side(&verdict->explanation, "now", found->given, given_at);
    free(given_at);
}

static void explain_report(explanation *out, const char *name, const buffer *report, const char *text) {
    buffer_format(&out->text, "  %-9s %s\n", name, report->size > 0 ? text : "no report");
    json_writer json = explanation_json(out);
    json_begin_object(&json, name);
    json_write_packed(&json, "report", report, PACKED_PLAIN);
    json_end_object(&json);
}

/* As JSON, which is how a backend gets them. A recorded mode that does not repeat leaves nothing to compare with. */
bool explain_if_report_differs(replay_verdict *verdict, const replay_log *log, int64_t step_tick, const mode *now) {
    buffer recorded = {0}, recorded_text = {0}, now_text = {0};
    orr_error ignored;
    bool known = recorded_report(log, step_tick, &recorded, &ignored) == RECORDED_MODE_OK;
    json_write_packed(&(json_writer){.out = &recorded_text}, NULL, &recorded, PACKED_PLAIN);
    json_write_packed(&(json_writer){.out = &now_text}, NULL, mode_report(now), PACKED_PLAIN);
    bool differs = known && !buffer_equal(&recorded_text, &now_text);
    if (differs) {
        error_set(&verdict->error, "%s: the mode differs at tick %" PRId64 ": %s gives a different report", log->path,
                  step_tick, mode_code_of(now)->path);
        verdict_place(verdict, step_tick, 0);
        explain_report(&verdict->explanation, "recorded", &recorded, buffer_text(&recorded_text));
        explain_report(&verdict->explanation, "now", mode_report(now), buffer_text(&now_text));
    }
    buffer_free(&recorded);
    buffer_free(&recorded_text);
    buffer_free(&now_text);
    return differs;
}
