#include "server/tools/run/survey.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "proto/json/packed.h"
#include "server/daemon/ops/thread.h"

static const char *const measure_names[MEASURE_COUNT] = {"round_s",    "best_score", "mean_score", "deaths",
                                                         "best_level", "mean_level", "draw"};

/* ---- Playing ---- */

static void measure_levels(const orr_world *world, double *measures) {
    double best = 0, sum = 0;
    size_t count = 0;
    for (orr_entity entity; orr_world_entity(world, ORR_SHIP, count, &entity); count++) {
        best = fmax(best, (double)entity.ship.level);
        sum += (double)entity.ship.level;
    }
    measures[BEST_LEVEL] = best;
    measures[MEAN_LEVEL] = sum / (double)(count ? count : 1);
}

static void measure_scores(const orr_score *scores, size_t count, double *measures) {
    double best = count ? -INFINITY : 0, sum = 0;
    for (size_t i = 0; i < count; i++) {
        best = fmax(best, (double)scores[i].score);
        sum += (double)scores[i].score;
    }
    measures[BEST_SCORE] = best;
    measures[MEAN_SCORE] = sum / (double)(count ? count : 1);
}

static void measure_unfinished(const orr_world *world, double *measures) {
    orr_score *scores = mem_alloc(orr_world_slots(world, ORR_SHIP), sizeof *scores);
    size_t count = 0;
    for (orr_entity entity; orr_world_entity(world, ORR_SHIP, count, &entity); count++)
        scores[count].score = entity.ship.score;
    measure_scores(scores, count, measures);
    measure_levels(world, measures);
    free(scores);
}

/* A game that names no winner, as when all play together, tells its endings apart by their text. */
static void name_winner(const orr_event *round_over, char winner[ORR_TEXT_SIZE]) {
    if (round_over->draw)
        snprintf(winner, ORR_TEXT_SIZE, "a draw");
    else if (round_over->team != 0)
        snprintf(winner, ORR_TEXT_SIZE, "team %" PRId64, round_over->team);
    else if (round_over->ship != 0)
        snprintf(winner, ORR_TEXT_SIZE, "ship %" PRId64 " (%s)", round_over->ship, round_over->name);
    else if (*round_over->text)
        snprintf(winner, ORR_TEXT_SIZE, "the ending '%.80s'", round_over->text);
    else
        snprintf(winner, ORR_TEXT_SIZE, "nobody");
    utf8_make_printable(winner);
}

/* The next round may begin in the tick that ends this one, so the ships cannot be asked afterwards. */
static bool round_goes_on(const orr_world *world, void *context) {
    survey_run *run = context;
    orr_events events = orr_world_events(world);
    bool levels_changed = false, replaced = false;
    for (size_t i = 0; i < events.count; i++) {
        const orr_event *event = &events.items[i];
        run->measures[DEATHS] += event->type == ORR_EVENT_DEATH;
        levels_changed |= event->type == ORR_EVENT_LEVEL_UP || event->type == ORR_EVENT_JOIN ||
                          event->type == ORR_EVENT_LEAVE || event->type == ORR_EVENT_ROUND_START;
        replaced |= run->round_ended && event->type == ORR_EVENT_ROUND_START;
        if (event->type != ORR_EVENT_ROUND_OVER || run->round_ended) continue;
        run->round_ended = true;
        run->measures[DRAW] = event->draw;
        name_winner(event, run->winner);
        measure_scores(event->scores.items, event->scores.count, run->measures);
    }
    if ((levels_changed || run->round_ended) && !replaced) measure_levels(world, run->measures);
    return !run->round_ended;
}

typedef struct survey_work {
    survey *survey;
    const run_plan *plan;
} survey_work;

static void play_run(void *context, size_t index) {
    const survey_work *work = context;
    survey_run *run = &work->survey->runs[index];
    run->seed = work->survey->first_seed + index;
    run_plan plan = *work->plan;
    plan.seed = &run->seed;
    plan.watch = work->survey->one_round ? round_goes_on : NULL;
    plan.context = run;
    run->result = run_play(&plan);
    orr_world *world = run->result.world;
    if (!world) return;
    run->tick = orr_world_tick(world);
    run->hash = orr_world_hash(world).total;
    run->measures[ROUND_S] = (double)run->result.ticks / orr_config_number(orr_world_config(world), "world.tick_rate");
    if (!run->round_ended) measure_unfinished(world, run->measures);
    const buffer *report = run->result.mode ? mode_report(run->result.mode) : NULL;
    if (report) buffer_append(&run->report, report->data, report->size);
    mode_close(run->result.mode);
    run->result.mode = NULL;
    orr_world_destroy(world);
    run->result.world = NULL;
}

void survey_play(survey *survey, const run_plan *plan, size_t threads) {
    survey->runs = mem_alloc(survey->count, sizeof *survey->runs);
    parallel_for(survey->count, threads, play_run, &(survey_work){survey, plan});
}

void survey_free(survey *survey) {
    for (size_t i = 0; i < survey->count; i++) {
        run_result_free(&survey->runs[i].result);
        buffer_free(&survey->runs[i].report);
    }
    free(survey->runs);
}

/* ---- Reporting ---- */

enum { MEAN, STDDEV, MIN, MEDIAN, MAX, STATISTIC_COUNT };
static const char *const statistic_names[STATISTIC_COUNT] = {"mean", "stddev", "min", "median", "max"};

typedef struct spread {
    size_t count;
    double statistics[STATISTIC_COUNT]; /* NaN where there are too few values. */
} spread;

static int ascending(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* A round that was cut short has no length and no result. */
static bool was_measured(const survey_run *run, measure measure) {
    return (measure != ROUND_S && measure != DRAW) || run->round_ended;
}

static spread spread_over(double *values, size_t count) {
    if (count == 0) return (spread){0, {NAN, NAN, NAN, NAN, NAN}};
    qsort(values, count, sizeof *values, ascending);
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) sum += values[i];
    double mean = sum / (double)count;
    for (size_t i = 0; i < count; i++) squares += (values[i] - mean) * (values[i] - mean);
    return (spread){count,
                    {[MEAN] = mean,
                     [STDDEV] = count > 1 ? sqrt(squares / (double)(count - 1)) : NAN,
                     [MIN] = values[0],
                     [MEDIAN] = (values[(count - 1) / 2] + values[count / 2]) / 2,
                     [MAX] = values[count - 1]}};
}

static spread spread_of(const survey *survey, measure measure) {
    double *values = mem_alloc(survey->count, sizeof *values);
    size_t count = 0;
    for (size_t i = 0; i < survey->count; i++)
        if (was_measured(&survey->runs[i], measure)) values[count++] = survey->runs[i].measures[measure];
    spread spread = spread_over(values, count);
    free(values);
    return spread;
}

/* One number of the mode's reports, such as "wave" or "kills.boss", from each seed that has it. */
typedef struct column {
    char name[ORR_KEY_SIZE];
    double *values;
    size_t count, capacity;
} column;

enum { COLUMNS_MAX = 256 };

typedef struct columns {
    column items[COLUMNS_MAX];
    size_t count;
} columns;

/* True counts as 1, so the mean of a bool is the share of seeds. */
static void collect(columns *all, const json_node *node, const char *name) {
    size_t index = 0;
    for (const json_node *item = node->first; item; item = item->next) {
        char inner[ORR_KEY_SIZE], number[24];
        snprintf(number, sizeof number, "%zu", ++index);
        snprintf(inner, sizeof inner, "%s%s%s", name, *name ? "." : "", item->key ? item->key : number);
        utf8_make_printable(inner);
        collect(all, item, inner);
    }
    if (node->type != JSON_NUMBER && node->type != JSON_BOOL) return;
    for (index = 0; index < all->count && strcmp(all->items[index].name, name) != 0;) index++;
    if (index == COLUMNS_MAX) return;
    column *found = &all->items[index];
    if (index == all->count) snprintf(all->items[all->count++].name, sizeof found->name, "%s", name);
    found->values = mem_grow(found->values, &found->capacity, found->count + 1, sizeof *found->values);
    found->values[found->count++] = node->type == JSON_BOOL ? node->boolean : node->number;
}

static columns *report_columns(const survey *survey) {
    columns *all = mem_alloc(1, sizeof *all);
    unpacker unpacker = {0};
    for (size_t i = 0; i < survey->count; i++) {
        const buffer *report = &survey->runs[i].report;
        arena memory = {0};
        msgpack_object table;
        orr_error ignored;
        if (report->size > 0 && unpack(&unpacker, report->data, report->size, &table, &ignored))
            collect(all, json_from_packed(&table, PACKED_PLAIN, (place){0}, &memory), "");
        arena_free(&memory);
    }
    unpacker_free(&unpacker);
    return all;
}

static void columns_free(columns *all) {
    for (size_t i = 0; i < all->count; i++) free(all->items[i].values);
    free(all);
}

typedef struct tally {
    const char *winner;
    size_t wins;
} tally;

static int most_wins_first(const void *a, const void *b) {
    const tally *first = a, *second = b;
    return first->wins != second->wins ? (first->wins < second->wins ? 1 : -1) : strcmp(first->winner, second->winner);
}

/* Ends with one that has no wins. The caller frees it. */
static tally *tally_winners(const survey *survey) {
    tally *all = mem_alloc(survey->count + 1, sizeof *all);
    size_t count = 0;
    for (size_t i = 0; i < survey->count; i++)
        if (survey->runs[i].round_ended) all[count++].winner = survey->runs[i].winner;
    qsort(all, count, sizeof *all, most_wins_first);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || strcmp(all[kept - 1].winner, all[i].winner) != 0) all[kept++].winner = all[i].winner;
        all[kept - 1].wins++;
    }
    qsort(all, kept, sizeof *all, most_wins_first);
    return all;
}

static void write_winners(buffer *out, const survey *survey) {
    enum { SHOWN_MAX = 8 };
    tally *all = tally_winners(survey);
    for (size_t i = 0; all[i].wins > 0 && i <= SHOWN_MAX; i++) {
        buffer_append_text(out, i == 0 ? "\nWinners: " : ", ");
        if (i < SHOWN_MAX)
            buffer_format(out, "%s on %zu", all[i].winner, all[i].wins);
        else
            buffer_append_text(out, "and others");
    }
    if (all[0].wins > 0) buffer_append_text(out, ".");
    free(all);
}

static void write_row(buffer *out, const char *name, int width, int decimals, spread spread) {
    buffer_format(out, "\n%-*s", width, name);
    for (size_t s = 0; s < STATISTIC_COUNT; s++) {
        if (isnan(spread.statistics[s]))
            buffer_format(out, " %10s", "-");
        else if (fabs(spread.statistics[s]) >= 1e15)
            buffer_format(out, " %10.3g", spread.statistics[s]);
        else
            buffer_format(out, " %10.*f", decimals, spread.statistics[s]);
    }
}

void survey_write_table(const survey *survey, buffer *out) {
    columns *all = report_columns(survey);
    int width = 10;
    for (size_t i = 0; i < all->count; i++)
        width = (int)fmax(width, (double)(strlen("report.") + strlen(all->items[i].name)));
    buffer_format(out, "The round ended on %zu of %zu seeds.\n%-*s", spread_of(survey, ROUND_S).count, survey->count,
                  width, "");
    for (size_t s = 0; s < STATISTIC_COUNT; s++) buffer_format(out, " %10s", statistic_names[s]);
    for (measure measure = 0; measure < MEASURE_COUNT; measure++)
        write_row(out, measure_names[measure], width, measure == DRAW ? 2 : 1, spread_of(survey, measure));
    for (column *own = all->items; own < all->items + all->count; own++) {
        char *name = mem_format("report.%s", own->name);
        write_row(out, name, width, 2, spread_over(own->values, own->count));
        if (own->count < survey->count) buffer_format(out, "  (%zu seeds)", own->count);
        free(name);
    }
    write_winners(out, survey);
    buffer_append_text(out, "\n");
    columns_free(all);
}

static void write_spread(json_writer *json, const char *key, spread spread) {
    json_begin_object(json, key);
    for (size_t s = 0; s < STATISTIC_COUNT; s++) json_real(json, statistic_names[s], spread.statistics[s]);
    json_end_object(json);
}

static void write_report_spreads(json_writer *json, const survey *survey) {
    columns *all = report_columns(survey);
    if (all->count > 0) json_begin_object(json, "report");
    for (column *own = all->items; own < all->items + all->count; own++)
        write_spread(json, own->name, spread_over(own->values, own->count));
    if (all->count > 0) json_end_object(json);
    columns_free(all);
}

static void write_run(json_writer *json, const survey_run *run) {
    json_begin_object(json, NULL);
    json_bits(json, "seed", run->seed);
    json_int(json, "tick", run->tick);
    json_hash(json, "hash", run->hash);
    for (measure measure = 0; measure < MEASURE_COUNT; measure++)
        json_real(json, measure_names[measure], was_measured(run, measure) ? run->measures[measure] : NAN);
    json_text(json, "winner", run->round_ended ? run->winner : NULL);
    if (run->report.size > 0) json_write_packed(json, "report", &run->report, PACKED_PLAIN);
    json_end_object(json);
}

void survey_write_json(const survey *survey, buffer *out) {
    json_writer json = {.out = out};
    json_begin_object(&json, NULL);
    json_int(&json, "seeds", (int64_t)survey->count);
    json_int(&json, "rounds_ended", (int64_t)spread_of(survey, ROUND_S).count);
    for (measure measure = 0; measure < MEASURE_COUNT; measure++)
        write_spread(&json, measure_names[measure], spread_of(survey, measure));
    write_report_spreads(&json, survey);
    tally *all = tally_winners(survey);
    json_begin_object(&json, "winners");
    for (const tally *one = all; one->wins > 0; one++) json_int(&json, one->winner, (int64_t)one->wins);
    json_end_object(&json);
    free(all);
    json_begin_array(&json, "runs");
    for (size_t i = 0; i < survey->count; i++) write_run(&json, &survey->runs[i]);
    json_end_array(&json);
    json_end_object(&json);
    json_end_line(&json);
}
