/* Hands the world's solids to the contact step of sim/flight/, and takes back what became of them. */
#include "sim/systems/solids/solids.h"

#include <stdlib.h>

#include "sim/state/events.h"
#include "sim/state/ships.h"
#include "sim/systems/actors/actors.h"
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
    (void)world, (void)ship, (void)solid;
    return false;
}

static bool actor_as_solid(const orr_world *world, const actor *actor, orr_solid *solid) {
    const actor_type *type = type_of(world, actor);
    if (type->move != ORR_MOVE_ROLL || actor_has_gone(actor)) return false;
    /* One that was put at the edge, or has grown, must be wholly inside before it moves. */
    vec2 place = box_clamp(world_box(world), box_clamp(box_grown(world_box(world), -actor->radius), PLACE_OF(actor)));
    *solid = (orr_solid){.kind = ORR_ACTOR,
                         .blocked = type->blocked,
                         .id = actor->id,
                         .x = place.x,
                         .y = place.y,
                         .vx = actor->drive_x,
                         .vy = actor->drive_y,
                         .radius = actor->radius,
                         .mass = type->collectable ? 0 : type->mass,
                         .restitution = type->restitution,
                         .drag = world->rates.actor_drag[actor->type_index]};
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

static void gather(orr_world *world, solids *self) {
    circle *circles = self->step.circles;
    size_t count = 0;
    for (uint32_t slot = 0; slot < world->ships.pool.count; slot++) {
        ship *ship = &world->ships.rows[slot];
        if (!ship_as_solid(world, ship, &circles[count].solid)) continue;
        circles[count].solid.moved = true;
        circles[count].solid.from = flatten(ship->from);
        circles[count].nearby = &ship->nearby;
        self->rows[count++] = slot;
    }
    for (uint32_t slot = 0; world->rates.any_rolls && slot < world->actors.pool.count; slot++) {
        if (!actor_as_solid(world, &world->actors.rows[slot], &circles[count].solid)) continue;
        circles[count].nearby = &self->nearby[count];
        self->rows[count++] = slot;
    }
    self->step.count = count;
    self->step.rules = terrain_flight_rules(world);
    self->step.shapes = terrain_shapes(&world->terrain, NULL);
}

static void move_body(const orr_world *world, row_pool *rows, uint32_t slot, const orr_solid *solid) {
    body *body = rows_at(rows, slot);
    vec2 place = box_clamp(world_box(world), PLACE_OF(solid));
    body->x = place.x;
    body->y = place.y;
    body->vx = clamp(solid->vx, -SPEED_MAX, SPEED_MAX);
    body->vy = clamp(solid->vy, -SPEED_MAX, SPEED_MAX);
    rows->longest_move = most(rows->longest_move, most(fabs(place.x - body->from.x), fabs(place.y - body->from.y)));
    grid_place(&rows->grid, slot, place);
}

static void move_actor(orr_world *world, uint32_t slot, orr_solid *solid) {
    actor *actor = &world->actors.rows[slot];
    const actor_type *type = type_of(world, actor);
    if (type->collectable && solid->vx == 0 && solid->vy == 0 && (actor->drive_x != 0 || actor->drive_y != 0)) {
        vec2 place = actor_free_place(world, type, PLACE_OF(solid), true);
        solid->x = place.x;
        solid->y = place.y;
    }
    actor->from = PLACE3_OF(actor);
    move_body(world, &world->actors.any, slot, solid);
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

static void announce_bump(orr_world *world, const bump *bump) {
    const ship *first = ship_at(world, bump->slot), *second = ship_at(world, bump->other);
    bool alone = bump->slot == bump->other;
    if (bump->approach < world->config->terrain.bounce_event_speed || (first && alone && !bump->shape)) return;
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
    if (!world->rates.any_rolls) return;
    solids *self = solids_with_room(world);
    contact_step *step = &self->step;
    gather(world, self);
    if (step->count == 0) return;
    contact_begin(step);
    circle_index_pair_up(self->index, step);
    contact_finish(step);

    for (size_t i = 0; i < step->count; i++) {
        orr_solid *solid = &step->circles[i].solid;
        if (solid->kind == ORR_SHIP)
            move_body(world, &world->ships.any, self->rows[i], solid);
        else
            move_actor(world, self->rows[i], solid);
    }
    for (size_t i = 0; i < step->bump_count; i++) report(world, &step->bumps[i]);
}
