#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "client/cli/commands.h"
#include "client/cli/load_generator.h"
#include "client/link/options.h"
#include "proto/json/writer.h"

#define CLIENTS_MAX 50000

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

static double rate_mean(const load_result *result) {
    return ratio((double)result->snapshots, (double)result->joined * result->seconds);
}

static double late_share(const load_result *result) {
    return ratio((double)result->inputs_late, (double)result->inputs_timed);
}

static void print_spread(const char *label, const spread *spread) {
    if (spread->count == 0) return;
    printf("%-19smedian %.1f ms, 99%% %.1f ms, worst %.1f ms\n", label, spread->median, spread->p99, spread->max);
}

static void print_text(const load_plan *plan, const load_result *result) {
    printf("clients            %zu of %zu joined, %zu dropped; measured for %.1f s\n", result->joined, plan->clients,
           result->dropped, result->seconds);
    printf("snapshots          %.1f a second each, %.1f for the slowest; at most %" PRId64 " ticks apart\n",
           rate_mean(result), result->rate_min, result->gap_ticks_max);
    printf("received           %.0f bytes a snapshot, %.1f kB a second in all\n",
           ratio((double)result->bytes, (double)result->snapshots),
           ratio((double)result->bytes / 1000, result->seconds));
    print_spread("gaps", &result->gaps);
    print_spread("input to snapshot", &result->latency);
    if (plan->link.hello.predict) {
        printf("corrections        median %.3f units, 99%% %.3f, worst %.3f\n", result->corrections.median,
               result->corrections.p99, result->corrections.max);
        printf("late inputs        %.2f%%\n", 100 * late_share(result));
    }
    printf("swarm's own CPU    %.0f%% of a core\n", 100 * ratio(result->cpu_s, result->seconds));
}

static void write_figure(json_writer *json, const char *key, double value) {
    json_real(json, key, round(value * 1000) / 1000);
}

static void write_spread(json_writer *json, const char *key, const spread *spread) {
    json_begin_object(json, key);
    json_int(json, "count", (int64_t)spread->count);
    write_figure(json, "median", spread->median);
    write_figure(json, "p99", spread->p99);
    write_figure(json, "max", spread->max);
    json_end_object(json);
}

static void print_json(const load_plan *plan, const load_result *result) {
    buffer line = {0};
    json_writer json = {.out = &line};
    json_begin_object(&json, NULL);
    json_int(&json, "clients", (int64_t)plan->clients);
    json_int(&json, "joined", (int64_t)result->joined);
    json_int(&json, "dropped", (int64_t)result->dropped);
    write_figure(&json, "seconds", result->seconds);
    json_int(&json, "snapshots", (int64_t)result->snapshots);
    json_int(&json, "bytes", (int64_t)result->bytes);
    json_int(&json, "inputs", (int64_t)result->inputs);
    write_figure(&json, "snapshot_rate_mean", rate_mean(result));
    write_figure(&json, "snapshot_rate_min", result->rate_min);
    write_figure(&json, "bytes_per_snapshot", ratio((double)result->bytes, (double)result->snapshots));
    json_int(&json, "gap_ticks_max", result->gap_ticks_max);
    write_spread(&json, "gap_ms", &result->gaps);
    write_spread(&json, "latency_ms", &result->latency);
    if (plan->link.hello.predict) {
        write_spread(&json, "correction", &result->corrections);
        json_real(&json, "late_share", round(late_share(result) * 1e5) / 1e5);
    }
    write_figure(&json, "cpu_s", result->cpu_s);
    json_begin_object(&json, "errors");
    for (size_t i = 0; i < result->problem_count; i++) {
        json_int(&json, result->problems[i].first.code, (int64_t)result->problems[i].count);
    }
    json_end_object(&json);
    json_end_object(&json);
    json_end_line(&json);
    fputs(buffer_text(&line), stdout);
    buffer_free(&line);
}

static bool read_plan(const arguments *arguments, load_plan *plan) {
    int64_t clients = 10;
    if (!link_options_read(arguments, &plan->link) || !flag_integer(arguments, "clients", 1, CLIENTS_MAX, &clients) ||
        !flag_real(arguments, "seconds", 0.01, 86400, &plan->seconds) ||
        !flag_real(arguments, "input-rate", 0.1, 1000, &plan->input_rate)) {
        return false;
    }
    plan->clients = (size_t)clients;
    plan->link.hello.spectate = flag_given(arguments, "spectate");
    plan->link.hello.particles = flag_given(arguments, "particles");
    plan->link.hello.predict = flag_given(arguments, "predict");
    if (plan->link.hello.spectate || flag_given(arguments, "read-only")) {
        plan->input_rate = 0;
        if (flag_given(arguments, "input-rate") || plan->link.hello.predict) {
            cli_fail(arguments, EXIT_BAD_INPUT, "--%s does not go with --read-only or --spectate",
                     plan->link.hello.predict ? "predict" : "input-rate");
            return false;
        }
    }
    for (; flag_nth(arguments, "room", plan->room_count); plan->room_count++) {
        if (!link_flag_copy(arguments, "room", plan->room_count, plan->rooms[plan->room_count], WIRE_ROOM_SIZE))
            return false;
    }
    return true;
}

static exit_code run_plan(const arguments *arguments, const load_plan *plan) {
    load_result result;
    orr_error error;
    if (!load_generator_run(plan, &result, &error)) return cli_fail(arguments, EXIT_BAD_INPUT, "%s", error.message);
    if (flag_given(arguments, "json")) {
        print_json(plan, &result);
    } else if (result.joined > 0) {
        print_text(plan, &result);
    }
    fflush(stdout);
    exit_code code = EXIT_OK;
    for (size_t i = 0; i < result.problem_count; i++) {
        const struct load_problem *problem = &result.problems[i];
        wire_error summary = wire_error_new(problem->first.code, "%zu of %zu clients: %s", problem->count,
                                            plan->clients, problem->first.message);
        code = link_report(arguments, &summary);
    }
    return code;
}

static exit_code run(const arguments *arguments) {
    load_plan plan = {.link.silent = true, .seconds = 10, .input_rate = 20};
    plan.rooms = mem_alloc(arguments->given_count, sizeof *plan.rooms);
    exit_code code = read_plan(arguments, &plan) ? run_plan(arguments, &plan) : EXIT_BAD_INPUT;
    free(plan.rooms);
    return code;
}

static const flag flags[] = {
    {"clients", "N", "Connections to make (default: 10)."},
    {"seconds", "S", "How long to measure, once all have joined (default: 10)."},
    {"room", "NAME", "A room to join. Give several to share the clients out among them.", .repeats = true},
    {"input-rate", "HZ", "Inputs a second from each client (default: 20)."},
    {"read-only", NULL, "Join with a ship, and send nothing after the hello."},
    {"spectate", NULL, "Join without a ship; the nth in a room follows ship n."},
    {"predict", NULL, "Predict each ship, and report corrections and late inputs."},
    {"particles", NULL, "Ask for particle bursts."},
    {"json", NULL, "Print the results as JSON."},
    {0},
};

const cli_command swarm_command = {
    .name = "swarm",
    .summary = "Load a server over real connections, and report rates, gaps and latency.",
    .operands = "[HOST:PORT]",
    .operands_max = 1,
    .flags = flags,
    .shared_flags = link_flags,
    .run = run,
};
