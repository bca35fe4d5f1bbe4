/* `own` follows the server exactly. At each snapshot it is stepped up to that tick with the inputs that the snapshot
 * acknowledges, each at its stamp; the server takes the same steps, and sends the truth whenever they go wrong.
 *
 * The drawn ship is a copy of it, stepped on to the predicted tick with the inputs that are still on their way. Nothing
 * else is kept, so there is no history to repair. The uses of abilities in those steps are exactly the ones that no
 * snapshot holds yet, and each shot becomes the server's bullet, in the same place, when the snapshots pass its tick.
 *
 * The nearest balls and solid ships are kept and stepped in the same way, so a bump or a kick shows at once.
 *
 * When a snapshot moves the drawn ship, the difference is added to `error`, which fades.
 *
 * A few bytes from a server can ask for a thousand steps among a quarter of a million corners. So each step adds to
 * `work`, which time writes off, and a predictor that runs up too much gives up and leaves the client thin. */
#include "client/core/predict/predictor.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/vector.h"
#include "proto/wire/motion.h"

/* A correction is down to a twentieth after three of these. */
#define FADE_S 0.035
/* So much further from where it was expected than a knock or a dash explains, the ship has been put somewhere else. */
#define TELEPORT 32.0
#define STALL_S 0.5
#define LOOKAHEAD_MAX_S 1.0
/* An unchanged input is sent again this often, which keeps the clock measured. */
#define REPEAT_S 0.05
#define UNSTAMPED_INTERVAL_S (1.0 / 70)
/* A stick that moves further than this is a key, and not a thumb. */
#define STICK_JUMP 32
/* In shapes and corners looked at, which take a few nanoseconds each. A usual game needs some thousands a second. */
#define WORK_PER_S 4e7
#define WORK_MAX 1e7
#define WORK_PER_STEP 16
#define WORK_PER_SOLID 32

static void free_terrain(predictor *self) {
    for (size_t i = 0; i < self->terrain_count; i++) free((void *)self->terrain[i].terrain.verts.items);
    free(self->terrain);
    orr_shapes_destroy(self->shapes);
}

void predictor_free(predictor *self) {
    free_terrain(self);
    free(self->unapplied);
    wire_keep_rules(&self->rules, NULL);
}

void predictor_restart(predictor *self, double tick_rate) {
    predictor_free(self);
    *self = (predictor){.enabled = self->enabled,
                        .tick_rate = tick_rate,
                        .work = self->work,
                        .work_s = self->work_s,
                        .wanted = self->wanted,
                        .last.input.seq = self->last.input.seq,
                        .last.sent_s = -INFINITY,
                        .inputs_timed = self->inputs_timed,
                        .inputs_late = self->inputs_late,
                        .snapshots_checked = self->snapshots_checked};
}

static void stop_clock(predictor *self) {
    self->clock.offsets.count = 0;
    self->clock.running = self->predicting = false;
    for (size_t i = 0; i < self->count; i++) self->unapplied[i].timed = false;
}

void predictor_set_paused(predictor *self, bool paused) {
    if (paused != self->paused) stop_clock(self);
    self->paused = paused;
}

/* ---- Flying ---- */

/* Of the first `count` inputs, the newest that is due by `tick`. */
static const orr_input *input_at(const predictor *self, size_t count, int64_t tick) {
    while (count > 0 && self->unapplied[count - 1].input.tick > tick) count--;
    return count > 0 ? &self->unapplied[count - 1].input.input : &self->held;
}

/* The server plays a press however late it is. So one that is overdue goes to the next step, even if its release is. */
static unsigned overdue_presses(const predictor *self) {
    unsigned pressed = 0, held = wire_buttons(&self->held);
    for (size_t i = 0; i < self->count && self->unapplied[i].input.tick <= self->own_tick; i++) {
        unsigned buttons = wire_buttons(&self->unapplied[i].input.input);
        pressed |= buttons & ~held;
        held = buttons;
    }
    return pressed;
}

static void charge(predictor *self, double work) {
    self->work += work + (double)orr_shapes_take_work(self->shapes);
    self->overworked |= self->work > WORK_MAX;
}

static void write_off_work(predictor *self, double now_s) {
    self->work = most(0, self->work - most(0, now_s - self->work_s) * WORK_PER_S);
    self->work_s = most(self->work_s, now_s);
    self->overworked |= self->work > WORK_MAX;
}

static orr_uses step(predictor *self, orr_flight *ship, orr_solids *solids, const orr_input *input) {
    orr_uses uses = self->overworked ? (orr_uses){0} : orr_fly_among(ship, input, &self->rules, self->shapes, solids);
    charge(self, WORK_PER_STEP + WORK_PER_SOLID * (double)solids->count + (double)uses.shots + (double)self->count);
    return uses;
}

static void note_uses(prediction *drawn, orr_uses uses, const orr_flight *ship, int64_t tick) {
    for (size_t i = 0; i < ORR_BUTTONS && drawn->use_count < PREDICTOR_USES_MAX; i++) {
        if (!(uses.buttons >> i & 1) && (i > 0 || uses.shots == 0)) continue;
        drawn->uses[drawn->use_count++] =
            (predicted_use){tick, PLACE_OF(ship), ship->heading, ship->buttons[i].ability, ship->buttons[i].uses};
    }
}

static void replay(predictor *self, prediction *drawn) {
    orr_flight ship = self->own, before = ship;
    orr_input input = self->held;
    int64_t last = least_int((int64_t)most(self->tick, (double)self->own_tick), self->own_tick + WIRE_OWN_TICKS_MAX);
    orr_solids solids_before = drawn->solids = self->solids;
    drawn->use_count = 0;
    for (int64_t tick = self->own_tick; tick <= last; tick++) {
        before = ship;
        if (tick == last) solids_before = drawn->solids;
        input = *input_at(self, self->count, tick);
        if (tick == self->own_tick) wire_set_buttons(&input, wire_buttons(&input) | overdue_presses(self));
        note_uses(drawn, step(self, &ship, &drawn->solids, &input), &ship, tick);
    }
    drawn->flight = ship;
    drawn->flight_tick = last + 1;
    const orr_flight *from = &before, *to = &ship;
    double share = clamp(self->tick - (double)last, 0, 1);
    solids_interpolate(&drawn->solids, &solids_before, share);
    drawn->ship = (orr_motion){.x = from->x + (to->x - from->x) * share,
                               .y = from->y + (to->y - from->y) * share,
                               .vx = to->vx,
                               .vy = to->vy,
                               .heading = from->heading + wrap_angle(to->heading - from->heading) * share,
                               .thrust = ship.alive && (input.move_x != 0 || input.move_y != 0)};
}

void predictor_draw(predictor *self, prediction *drawn) {
    replay(self, drawn);
    solids_add_errors(&drawn->solids, &self->solid_errors);
    drawn->ship.x += self->error.x;
    drawn->ship.y += self->error.y;
    drawn->ship.heading = wrap_angle(drawn->ship.heading + self->heading_error);
}

/* ---- Snapshots ---- */

/* How many of the unapplied inputs there are up to this one; 0 if it is not among them. */
static size_t count_through(const predictor *self, int64_t seq) {
    size_t count = self->count;
    while (count > 0 && self->unapplied[count - 1].input.seq != seq) count--;
    return count;
}

static void drop_inputs(predictor *self, size_t count) {
    if (count == 0) return;
    self->held = self->unapplied[count - 1].input.input;
    self->count -= count;
    memmove(self->unapplied, self->unapplied + count, self->count * sizeof *self->unapplied);
}

/* Only the last input's lead is sent. Those before it arrived since the previous snapshot, which is as near as we need.
 */
static void time_inputs(predictor *self, const msgpack_object *state) {
    int64_t heard = 0;
    if (!unpack_int(unpack_key(state, "lead"), -ORR_INT_MAX, ORR_INT_MAX, &self->lead) ||
        !unpack_int(unpack_key(state, "heard"), 0, UINT32_MAX, &heard))
        return;
    size_t count = count_through(self, heard);
    for (size_t i = 0; i < count; i++) {
        sent_input *sent = &self->unapplied[i];
        if (!sent->timed) continue;
        sent->timed = false;
        int64_t arrival = i + 1 == count ? sent->input.tick - self->lead : self->own_tick;
        input_clock_note(&self->clock, sent->sent_s, (double)arrival, self->tick_rate);
        self->inputs_timed += sent->on_clock;
        self->inputs_late += sent->on_clock && arrival > sent->input.tick;
    }
}

static bool keep_shape(const predictor *self, int64_t id, orr_entity *kept) {
    for (size_t i = 0; i < self->terrain_count; i++) {
        if (self->terrain[i].id != id) continue;
        *kept = self->terrain[i];
        orr_points *corners = &kept->terrain.verts;
        corners->items = mem_copy(corners->items, corners->count, sizeof *corners->items);
        return true;
    }
    return false;
}

static bool read_shapes(predictor *self, const msgpack_object *list) {
    size_t total = unpack_count(list), count = 0;
    if (total > WIRE_SHAPES_MAX) return false;
    orr_entity *terrain = mem_alloc(total, sizeof *terrain);
    for (int64_t id = 0; count < total; count++) {
        const msgpack_object *item = unpack_item(list, count);
        bool is_id = unpack_int(item, 0, ORR_INT_MAX, &id);
        if (is_id ? !keep_shape(self, id, &terrain[count]) : !wire_unpack_shape(item, &terrain[count])) break;
    }
    free_terrain(self);
    self->terrain = terrain;
    self->terrain_count = count;
    self->shapes = orr_shapes_create(terrain, count);
    charge(self, (double)(count * count) / 4);
    return count == total;
}

static bool read_truth(predictor *self, const wire_types *types, const msgpack_object *state, orr_error *error) {
    const msgpack_object *rules = unpack_key(state, "flight"), *shapes = unpack_key(state, "shapes");
    const msgpack_object *own = unpack_key(state, "own"), *solids = unpack_key(state, "solids");
    if (!unpack_is_nil(rules) && !wire_unpack_rules(rules, types, &self->rules))
        return FAIL(error, "flight is not a list of the rules' numbers");
    if ((!unpack_is_nil(shapes) || !self->shapes) && !read_shapes(self, shapes))
        return FAIL(error, "shapes is not a list of at most %d shapes and known ids", WIRE_SHAPES_MAX);
    if (!unpack_is_nil(solids) && !wire_unpack_solids(solids, &self->solids))
        return FAIL(error, "solids is not a list of at most %d solids", ORR_SOLIDS_MAX);
    if (unpack_is_nil(own)) return true;
    if (self->rules.dt == 0) return FAIL(error, "own came before flight");
    if (!wire_unpack_own(own, &self->own)) return FAIL(error, "own is not a list of a ship's numbers");
    self->has_own = true;
    return true;
}

static void note_correction(predictor *self, const prediction *drawn, const orr_flight *expected, double elapsed_s) {
    prediction after;
    replay(self, &after);
    self->ball_correction = solids_correct(&self->solid_errors, &drawn->solids, &after.solids);

    const orr_motion *before = &drawn->ship;
    vec2 surprise = sub2(PLACE_OF(&self->own), PLACE_OF(expected));
    double explained = hypot(self->own.vx - expected->vx, self->own.vy - expected->vy) * elapsed_s;
    if (expected->alive != self->own.alive || length2(surprise) > TELEPORT + explained) {
        self->error = (vec2){0, 0};
        self->heading_error = 0;
        return;
    }
    vec2 moved = {before->x - after.ship.x, before->y - after.ship.y};
    self->error = add2(self->error, moved);
    self->heading_error = wrap_angle(self->heading_error + before->heading - after.ship.heading);
    self->correction = length2(moved);
    self->snapshots_checked += self->own.alive;
}

bool predictor_hear(predictor *self, const mirror_state *mirrored, const msgpack_object *state, double now_s,
                    orr_error *error) {
    int64_t tick = mirrored->tick;
    double elapsed_s = (double)(tick - self->own_tick) / self->tick_rate;
    write_off_work(self, now_s);
    if (self->overworked) {
        drop_inputs(self, self->count);
        return true;
    }
    /* With no frame since the snapshots passed the drawn tick, there is nothing on screen to correct. */
    bool drawn = self->predicting && self->tick >= (double)tick;
    prediction before;
    if (drawn) replay(self, &before);
    time_inputs(self, state);

    size_t applied = count_through(self, mirrored->input_seq);
    int64_t end = self->has_own ? least_int(tick, self->own_tick + WIRE_OWN_TICKS_MAX) : 0;
    for (int64_t at = self->own_tick; at < end; at++)
        step(self, &self->own, &self->solids, input_at(self, applied, at));
    drop_inputs(self, applied);
    self->own_tick = tick;
    self->lookahead = clamp(self->clock.tick - (double)tick, 0, LOOKAHEAD_MAX_S * self->tick_rate);

    orr_flight expected = self->own;
    if (!read_truth(self, &mirrored->types, state, error)) return false;
    if (drawn)
        note_correction(self, &before, &expected, elapsed_s);
    else
        self->solid_errors = (solid_errors){0};
    return true;
}

/* ---- Inputs ---- */

static void send_input(predictor *self, bool stamped, int64_t tick, double now_s, buffer *out) {
    wire_input input = {self->last.input.seq % UINT32_MAX + 1, self->wanted, stamped, tick};
    if (tick != self->last.input.tick) self->toggled = 0;
    self->toggled |= wire_buttons(&input.input) ^ wire_buttons(&self->last.input.input);
    self->last = (sent_input){input, now_s, stamped, stamped && self->clock.running};
    if (!out) return;
    wire_write_input(out, &input);
    if (self->count == PREDICTOR_INPUTS_MAX) drop_inputs(self, 1);
    self->unapplied = mem_grow(self->unapplied, &self->capacity, self->count + 1, sizeof *self->unapplied);
    self->unapplied[self->count++] = self->last;
}

void predictor_send(predictor *self, double now_s, buffer *out) {
    send_input(self, false, 0, now_s, out);
}

static bool moves(const orr_input *input) {
    return input->move_x != 0 || input->move_y != 0;
}

/* A thumb or a mouse changes with every frame, and goes once a tick. A key goes at once. */
static void send_if_due(predictor *self, bool stamping, double now_s, buffer *out) {
    const orr_input *last = &self->last.input.input, *wanted = &self->wanted;
    bool changed = !wire_inputs_equal(last, wanted);
    bool lets_go = (wire_buttons(last) & ~wire_buttons(wanted)) != 0 || (moves(last) && !moves(wanted));
    bool key = lets_go || wire_buttons(last) != wire_buttons(wanted) ||
               llabs(last->move_x - wanted->move_x) + llabs(last->move_y - wanted->move_y) > STICK_JUMP;
    double since_s = now_s - self->last.sent_s;
    bool due = changed || (stamping && since_s >= REPEAT_S);
    if (!self->predicting) {
        /* Until the clock runs, a stamp that is sure to be late gets the input applied at once, and measured. */
        if (key || (due && since_s >= UNSTAMPED_INTERVAL_S))
            send_input(self, stamping, stamping ? self->own_tick : 0, now_s, out);
        return;
    }
    int64_t tick = (int64_t)self->clock.tick, taken = self->last.input.tick;
    /* After the clock has jumped back, the server brings forward what it holds. */
    bool free_tick = tick > taken || (double)(taken - tick) > STALL_S / 2 * self->tick_rate;
    if (free_tick && due) send_input(self, true, tick, now_s, out);
    /* A release has a tick of its own, and so has the press after it, so that the server has no tap to stretch. */
    bool presses_again = (wire_buttons(wanted) & ~wire_buttons(last) & self->toggled) != 0;
    if (!free_tick && key) send_input(self, true, taken + (lets_go || presses_again), now_s, out);
}

void predictor_advance(predictor *self, double now_s, buffer *out) {
    write_off_work(self, now_s);
    bool stamping = self->enabled && self->has_own && !self->overworked && !self->paused;
    double kept = exponential(-most(0, now_s - self->clock.clock_s) / FADE_S);
    if (!stamping) stop_clock(self);
    input_clock_advance(&self->clock, self->tick_rate, now_s);
    if (!self->predicting) kept = 0;
    self->predicting = self->clock.running;
    self->error = scale2(self->error, kept);
    self->heading_error *= kept;
    solids_fade(&self->solid_errors, kept);
    double newest = (double)self->own_tick;
    self->clock.tick = clamp(self->clock.tick, 0, (double)ORR_INT_MAX);
    self->tick = clamp(self->clock.tick, newest, newest + self->lookahead + STALL_S * self->tick_rate);
    send_if_due(self, stamping, now_s, out);
}
