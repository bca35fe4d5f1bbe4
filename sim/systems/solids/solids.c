/* Hands the world's solids to the contact step of sim/flight/, and takes back what became of them. */
#include "sim/systems/solids/solids.h"

#include <stdlib.h>

#include "base/validation.h"
#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/systems/actors/actors.h"
#include "sim/systems/ships/ships.h"
#include "sim/systems/solids/index.h"
#include "sim/systems/terrain/terrain.h"

typedef struct solids {
    contact_step step;
    circle_index *index;
    size_t capacity;
    uint32_t *rows;        /* Each circle's slot among the ships or the actors. */
    neighbourhood *nearby; /* Each says which place it is for, so it does no harm when circles change slots. */
} solids;

static bool ship_as_solid(const orr_world *world, const ship *ship, orr_solid *solid) {
    const orr_body *body = ship_body(world, ship);
    if (!body->solid || !ship->alive) return false;
    *solid = (orr_solid){.kind = ORR_SHIP,
                         .blocked = true,
                         .id = ship->id,
                         .x = ship->x,
                         .y = ship->y,
                         .vx = ship->vx,
                         .vy = ship->vy,
                         .radius = ship->radius,
                         .mass = body->mass,
                         .restitution = body->restitution,
                         .friction = body->friction,
                         .drag = 1};
    return true;
}

static inline bool actor_as_solid(const orr_world *world, const actor *actor, orr_solid *solid) {
    const actor_type *type = type_of(world, actor);
    if (type->move != ORR_MOVE_ROLL || actor_has_gone(actor)) return false;
    *solid = (orr_solid){.kind = ORR_ACTOR,
                         .blocked = type->blocked,
                         .id = actor->id,
                         .x = actor->x,
                         .y = actor->y,
                         .vx = actor->drive_x,
                         .vy = actor->drive_y,
                         .radius = actor->radius,
                         .mass = type->collectable ? 0 : type->mass,
                         .restitution = type->restitution,
                         .drag = world->rates.actor_drag[actor->type_index],
                         .from = PLACE_OF(actor)};
    return true;
}

bool orr_world_solid(const orr_world *world, orr_kind kind, size_t slot, orr_solid *solid) {
    if (kind == ORR_SHIP)
        return slot < world->ships.pool.count && ship_as_solid(world, &world->ships.rows[slot], solid);
    return kind == ORR_ACTOR && slot < world->actors.pool.count &&
           actor_as_solid(world, &world->actors.rows[slot], solid);
}

static solids *solids_with_room(orr_world *world) {
    if (!world->solids) {
        world->solids = mem_alloc(1, sizeof *world->solids);
        world->solids->index = circle_index_create();
    }
    solids *self = world->solids;
    size_t needed = world->ships.pool.count + world->actors.pool.count;
    if (needed <= self->capacity) return self;
    self->step.circles = mem_grow(self->step.circles, &self->capacity, needed, sizeof *self->step.circles);
    self->rows = mem_resize(self->rows, self->capacity, sizeof *self->rows);
    circle_index_reserve(self->index, self->capacity);
    free(self->nearby);
    self->nearby = mem_alloc(self->capacity, sizeof *self->nearby);
    return self;
}

void solids_destroy(solids *self) {
    if (!self) return;
    contact_free(&self->step);
    circle_index_destroy(self->index);
    free(self->step.circles);
    free(self->rows);
    free(self->nearby);
    free(self);
}

/* The next circle has been given its solid. */
static void add_circle(solids *self, uint32_t row, neighbourhood *nearby) {
    uint32_t slot = (uint32_t)self->step.count++;
    self->rows[slot] = row;
    self->step.circles[slot].nearby = nearby;
    contact_begin(&self->step, slot);
    circle_index_add(self->index, &self->step.circles[slot], slot);
}

static void gather(orr_world *world, solids *self) {
    contact_step *step = &self->step;
    step->count = 0;
    step->rules = terrain_flight_rules(world);
    step->shapes = terrain_shapes(&world->terrain);
    for (uint32_t row = 0; row < world->ships.pool.count; row++) {
        ship *ship = &world->ships.rows[row];
        orr_solid *solid = &step->circles[step->count].solid;
        if (!ship_as_solid(world, ship, solid)) continue;
        solid->moved = true;
        solid->from = flatten(ship->from);
        add_circle(self, row, &ship->nearby);
    }
    for (uint32_t row = 0; world->rates.any_rolls && row < world->actors.pool.count; row++)
        if (actor_as_solid(world, &world->actors.rows[row], &step->circles[step->count].solid))
            add_circle(self, row, &self->nearby[step->count]);
}

static inline void move_body(row_pool *rows, uint32_t row, body *body, vec2 place, const orr_solid *solid) {
    body->x = place.x;
    body->y = place.y;
    body->vx = clamp(solid->vx, -SPEED_MAX, SPEED_MAX);
    body->vy = clamp(solid->vy, -SPEED_MAX, SPEED_MAX);
    rows->longest_move = most(rows->longest_move, most(fabs(place.x - body->from.x), fabs(place.y - body->from.y)));
    grid_place(&rows->grid, row, place);
}

static void move_actor(orr_world *world, uint32_t row, vec2 place, const orr_solid *solid) {
    actor *actor = &world->actors.rows[row];
    const actor_type *type = type_of(world, actor);
    if (type->collectable && solid->vx == 0 && solid->vy == 0 && (actor->drive_x != 0 || actor->drive_y != 0))
        place = actor_free_place(world, type, place, true);
    actor->from = PLACE3_OF(actor);
    move_body(&world->actors.any, row, &actor->body, place, solid);
    actor->drive_x = actor->vx;
    actor->drive_y = actor->vy;
}

static ship *ship_at(orr_world *world, uint32_t slot) {
    const solids *self = world->solids;
    return self->step.circles[slot].solid.kind == ORR_SHIP ? &world->ships.rows[self->rows[slot]] : NULL;
}

static actor *actor_at(orr_world *world, uint32_t slot) {
    const solids *self = world->solids;
    return self->step.circles[slot].solid.kind == ORR_ACTOR ? &world->actors.rows[self->rows[slot]] : NULL;
}

/* A ball that a walker pins to a wall passes the lean on, at up to twice its speed. */
static double lean_in(orr_world *world, const bump *bump) {
    const ship *first = ship_at(world, bump->slot), *second = ship_at(world, bump->other);
    if (first) return ship_lean(world, first) + (second && second != first ? ship_lean(world, second) : 0);
    const actor *ball = actor_at(world, bump->slot);
    const ship *pusher = ball->last_ship ? ship_find(world, ball->last_ship) : NULL;
    bool pinned = pusher && length2(sub2(PLACE_OF(pusher), PLACE_OF(ball))) < pusher->radius + ball->radius + 1;
    return pinned ? 2 * ship_lean(world, pusher) : 0;
}

static void announce_bump(orr_world *world, const bump *bump) {
    const ship *first = ship_at(world, bump->slot), *second = ship_at(world, bump->other);
    bool alone = bump->slot == bump->other;
    if (bump->approach - lean_in(world, bump) < world->config->terrain.bounce_event_speed ||
        (first && alone && !bump->shape))
        return;
    orr_event_type type = first && alone ? ORR_EVENT_BOUNCE : ORR_EVENT_BUMP;
    orr_event *event = announce(world, type, first ? first->id : 0, in_plane(bump->place));
    event->strength = bump->approach;
    event_set_normal(event, in_plane(bump->normal));
    if (second) {
        event->target = bump->shape;
        event->other = alone ? 0 : second->id;
        return;
    }
    const actor *actor = actor_at(world, first ? bump->other : bump->slot);
    event->target = actor->id;
    event->tag = actor->tag;
    memcpy(event->name, actor->type, sizeof event->name);
    event->other_actor = first || alone ? 0 : actor_at(world, bump->other)->id;
    event->terrain = bump->shape;
}

static void report(orr_world *world, const bump *bump) {
    announce_bump(world, bump);
    ship *ship = ship_at(world, bump->slot);
    actor *actor = actor_at(world, bump->other);
    if (!ship || !actor) return;
    actor->last_ship = ship->id;
    if (type_of(world, actor)->contact_damage > 0 && ship->alive && can_harm(world, actor_side(actor), ship->team))
        actor_touch(world, actor, ship);
}

void solids_collide(orr_world *world) {
    if (!world->rates.any_rolls && !world->rates.any_solid) return;
    if (world->ships.pool.count + world->actors.pool.count == 0) return;
    solids *self = solids_with_room(world);
    contact_step *step = &self->step;
    gather(world, self);
    if (step->count == 0) return;
    circle_index_pair_up(self->index, step);
    contact_collide(step);
    if (VALIDATING) circle_index_validate(self->index);

    orr_box inside = world_box(world);
    for (uint32_t slot = 0; slot < step->count; slot++) {
        const orr_solid *solid = contact_end(step, slot);
        vec2 place = box_clamp(inside, PLACE_OF(solid));
        uint32_t row = self->rows[slot];
        if (solid->kind == ORR_SHIP)
            move_body(&world->ships.any, row, &world->ships.rows[row].body, place, solid);
        else
            move_actor(world, row, place, solid);
    }
    for (size_t i = 0; i < step->bump_count; i++) report(world, &step->bumps[i]);
}
