/* Where cover or a zone hides things, each living ship is an eye, for itself and for its team. An eye sees from
 * wherever its ship could be REACH_S from now, because its player is predicting that far ahead of what the server has
 * sent. So it sees into a concealing zone that it could enter by then, and its field of view is lit from all that it
 * could reach.
 *
 * A field is brought up to date for any viewer whose box it could touch, whatever is in that box. Nothing that a player
 * is sent therefore depends on a thing that is hidden from them. */
#include "server/game/stream/visibility.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/vector.h"

#define REACH_S 0.25
/* A field serves for about this long before it is made again. */
#define SLACK_S 0.1
/* Along the longer side of a view. The rest of a field is for the margin, and for where a predicted ship looks. */
#define NODES_IN_VIEW 100
#define SPACING_MIN 8.0

typedef struct eye {
    thing ship;
    double magnet_range;
    bool alive;
    bool current; /* The rest is of this step. */
    double reach;
    field_of_view *field; /* NULL until it is needed. */
} eye;

/* A zone that conceals: a box, or a circle about a box of no size. */
typedef struct hideout {
    orr_box box;
    double radius;
} hideout;

/* ---- What the game hides ---- */

/* Ships with no team count as one more side, but only beside a team. */
static bool has_sides(const orr_world *world) {
    orr_team teams[ORR_TEAM_MAX];
    size_t count = orr_world_teams(world, teams), ships = orr_world_slots(world, ORR_SHIP);
    for (size_t i = 0; i < count; i++)
        if (teams[i].ships > 0) return (size_t)teams[i].ships < ships;
    return false;
}

void secrecy_configure(secrecy *secrecy, const orr_config *config) {
    const char *rule = orr_config_get(config, "world.blips").text;
    secrecy->blips = strcmp(rule, "team") == 0 ? BLIPS_TEAM : strcmp(rule, "none") == 0 ? BLIPS_NONE : BLIPS_ALL;
    secrecy->chosen = strcmp(rule, "auto") != 0;
    secrecy->line_of_sight = orr_config_number(config, "world.line_of_sight") != 0;
    double view = most(orr_config_number(config, "world.view_width"), orr_config_number(config, "world.view_height"));
    secrecy->reach_ticks = ceil(REACH_S * orr_config_number(config, "world.tick_rate"));
    secrecy->spacing = most(view / NODES_IN_VIEW, SPACING_MIN);
}

static void find_hideouts(secrecy *self) {
    self->hideout_count = 0;
    orr_entity zone;
    for (size_t slot = 0; orr_world_entity(self->world, ORR_ZONE, slot, &zone); slot++) {
        if (!zone.zone.conceals) continue;
        self->hideouts = mem_grow(self->hideouts, &self->hideout_capacity, self->hideout_count + 1, sizeof(hideout));
        self->hideouts[self->hideout_count++] =
            (hideout){box_around(PLACE_OF(&zone), zone.zone.hx, zone.zone.hy), zone.zone.hx > 0 ? 0 : zone.radius};
    }
}

/* A field stays with its slot. If that has passed to another ship, field_update finds that it does not serve. */
static void find_eyes(secrecy *self) {
    self->eye_count = orr_world_slots(self->world, ORR_SHIP);
    size_t had = self->eye_capacity;
    self->eyes = mem_grow(self->eyes, &self->eye_capacity, self->eye_count + 1, sizeof(eye));
    if (self->eye_capacity > had) {
        memset(self->eyes + had, 0, (self->eye_capacity - had) * sizeof(eye));
        self->team_eyes = mem_resize(self->team_eyes, self->eye_capacity, sizeof(eye *));
        self->slots = mem_resize(self->slots, self->eye_capacity, sizeof *self->slots);
    }
    self->magnet_range_max = 0;
    orr_entity ship;
    for (size_t slot = 0; orr_world_entity(self->world, ORR_SHIP, slot, &ship); slot++) {
        self->eyes[slot] =
            (eye){thing_of(&ship), ship.ship.magnet_range, ship.ship.alive, .field = self->eyes[slot].field};
        self->magnet_range_max = most(self->magnet_range_max, ship.ship.magnet_range);
    }
}

void secrecy_update(secrecy *secrecy, const orr_world *world, const orr_status *status) {
    secrecy->world = world;
    find_hideouts(secrecy);
    secrecy->hides = secrecy->line_of_sight || secrecy->hideout_count > 0;
    if (!secrecy->chosen) secrecy->blips = secrecy->hides || has_sides(world) ? BLIPS_TEAM : BLIPS_ALL;
    if (secrecy->hides) find_eyes(secrecy);
    if (secrecy->line_of_sight) lattice_update(&secrecy->lattice, world, status->terrain_edits, secrecy->spacing);
}

void secrecy_clear(secrecy *secrecy) {
    for (size_t i = 0; i < secrecy->eye_capacity; i++) free(secrecy->eyes[i].field);
    free(secrecy->eyes);
    free(secrecy->team_eyes);
    free(secrecy->slots);
    free(secrecy->hideouts);
    lattice_free(&secrecy->lattice);
    *secrecy = (struct secrecy){0};
}

/* ---- Viewers ---- */

double top_speed(const orr_flight *ship, const orr_flight_rules *rules) {
    double speed = rules->max_speed * ship->speed, dash_speed = 0;
    if (!rules->abilities) return speed;
    uint32_t at_hand = 0;
    for (size_t i = 0; i < ORR_BUTTONS; i++) {
        if (ship->buttons[i].ability <= 0) continue;
        const orr_ability *ability = &rules->abilities[ship->buttons[i].ability];
        dash_speed = most(dash_speed, ability->dash_speed);
        if (ability->self_effect != ORR_NO_EFFECT) at_hand |= UINT32_C(1) << ability->self_effect;
    }
    for (size_t i = 0; i < rules->effect_count; i++)
        if (ship->effects[i] > 0 || at_hand >> i & 1) speed *= most(1, rules->effects[i].speed);
    return most(most(speed, dash_speed), length2((vec2){ship->vx, ship->vy}));
}

static void open_eye(secrecy *secrecy, eye *eye) {
    orr_flight flight;
    orr_flight_rules rules;
    orr_world_flight(secrecy->world, eye->ship.ship, &flight);
    orr_world_flight_rules(secrecy->world, eye->ship.ship, &rules);
    eye->reach = REACH_S * top_speed(&flight, &rules);
    eye->current = true;
    if (!secrecy->line_of_sight) return;
    if (!eye->field) eye->field = mem_alloc(1, sizeof *eye->field);
    double slack = secrecy->spacing + SLACK_S * length2((vec2){flight.vx, flight.vy});
    field_update(eye->field, &secrecy->lattice, PLACE_OF(&eye->ship), eye->reach, slack);
}

static bool is_friend(const viewer *viewer, const thing *thing) {
    return (thing->ship != 0 && thing->ship == viewer->ship) || (thing->team != 0 && thing->team == viewer->team);
}

viewer viewer_of_player(secrecy *secrecy, const orr_entity *ship, orr_box box) {
    viewer viewer = {ship ? ship->id : 0, ship ? ship->ship.team : 0, box, secrecy->blips};
    if (!secrecy->hides) return viewer;
    viewer.secrecy = secrecy;
    viewer.lit = (orr_box){INFINITY, INFINITY, -INFINITY, -INFINITY};
    viewer.body = ship ? box_around(PLACE_OF(ship), ship->radius, ship->radius) : viewer.lit;
    orr_box near = box_grown(box, secrecy->line_of_sight ? secrecy->spacing * FIELD_SIDE / 2 : INFINITY);
    secrecy->team_eye_count = 0;
    for (eye *eye = secrecy->eyes; eye < secrecy->eyes + secrecy->eye_count; eye++) {
        if (!is_friend(&viewer, &eye->ship) || !eye->alive || !box_holds(near, PLACE_OF(&eye->ship))) continue;
        if (!eye->current) open_eye(secrecy, eye);
        orr_box lit = secrecy->line_of_sight ? eye->field->bounds : box;
        if (!boxes_touch(lit, box)) continue;
        viewer.lit = box_joined(viewer.lit, lit);
        secrecy->team_eyes[secrecy->team_eye_count++] = eye;
    }
    return viewer;
}

viewer viewer_looking_back(const viewer *present, int64_t tick) {
    viewer past = *present;
    if (past.secrecy && (double)(orr_world_tick(past.secrecy->world) - tick) > past.secrecy->reach_ticks)
        past.box = (orr_box){INFINITY, INFINITY, -INFINITY, -INFINITY};
    return past;
}

orr_box box_worth_searching(const viewer *viewer, orr_kind kind, orr_box box) {
    if (!viewer->secrecy || !viewer->secrecy->line_of_sight || kind == ORR_SHIP || sees_every_entity(viewer, kind))
        return box;
    return (orr_box){most(box.min_x, viewer->lit.min_x), most(box.min_y, viewer->lit.min_y),
                     least(box.max_x, viewer->lit.max_x), least(box.max_y, viewer->lit.max_y)};
}

/* ---- The test ---- */

thing thing_of(const orr_entity *entity) {
    thing thing = {THING_ENTITY, entity->kind, entity->x, entity->y, .radius = entity->radius};
    if (entity->kind == ORR_ORB) thing.ship = entity->orb.locked_to;
    if (entity->kind == ORR_SHIP) {
        thing.ship = entity->id;
        thing.team = entity->ship.team;
        thing.velocity = (vec2){entity->vx, entity->vy};
    }
    return thing;
}

static bool is_near(const hideout *hideout, vec2 place, double reach) {
    reach += hideout->radius;
    return distance_squared(place, box_clamp(hideout->box, place)) <= reach * reach;
}

/* Whether the place is in a hideout, and in none that the eye could enter. With no eye, in any. */
static bool is_concealed(const secrecy *secrecy, const eye *eye, vec2 place) {
    bool inside = false;
    for (size_t i = 0; i < secrecy->hideout_count; i++) {
        if (!is_near(&secrecy->hideouts[i], place, 0)) continue;
        if (eye && is_near(&secrecy->hideouts[i], PLACE_OF(&eye->ship), eye->reach)) return false;
        inside = true;
    }
    return inside;
}

/* A predicting client draws other ships ahead too, so one counts if its course is about to bring it into sight. A field
 * can miss a slit, and then one ray makes sure that no ship is hidden from a player with a clear shot at it. */
static bool is_in_sight(const viewer *viewer, const eye *eye, const thing *thing) {
    const secrecy *secrecy = viewer->secrecy;
    if (!secrecy->line_of_sight || field_shows(eye->field, &secrecy->lattice, thing->x, thing->y, thing->radius))
        return true;
    if (thing->form != THING_ENTITY || thing->kind != ORR_SHIP) return false;
    vec2 place = PLACE_OF(thing), ahead = add2(place, scale2(thing->velocity, REACH_S));
    if (field_shows(eye->field, &secrecy->lattice, ahead.x, ahead.y, thing->radius) &&
        !orr_world_raycast(secrecy->world, place, ahead, NULL))
        return true;
    return eye->field->may_miss && eye->ship.ship == viewer->ship &&
           !orr_world_raycast(secrecy->world, PLACE_OF(&eye->ship), place, NULL);
}

static bool is_seen(const viewer *viewer, const thing *thing) {
    const secrecy *secrecy = viewer->secrecy;
    bool concealed = is_concealed(secrecy, NULL, PLACE_OF(thing));
    if (!concealed && !secrecy->line_of_sight) return true;
    for (size_t i = 0; i < secrecy->team_eye_count; i++) {
        const eye *eye = secrecy->team_eyes[i];
        if (!(concealed && is_concealed(secrecy, eye, PLACE_OF(thing))) && is_in_sight(viewer, eye, thing)) return true;
    }
    return false;
}

/* The one that it is locked to, or else the nearest living one if that has it in range; or NULL. */
static const thing *ship_drawing(const secrecy *secrecy, const thing *orb) {
    const eye *eyes = secrecy->eyes, *nearest = NULL;
    for (size_t slot = 0; orb->ship != 0 && slot < secrecy->eye_count; slot++)
        if (eyes[slot].ship.ship == orb->ship) return &eyes[slot].ship;
    orr_box near = box_around(PLACE_OF(orb), secrecy->magnet_range_max, secrecy->magnet_range_max);
    double best = INFINITY;
    for (size_t i = 0, count = orr_world_view(secrecy->world, ORR_SHIP, near, secrecy->slots); i < count; i++) {
        const eye *eye = &eyes[secrecy->slots[i]];
        double distance = length2(sub2(PLACE_OF(&eye->ship), PLACE_OF(orb)));
        if (!eye->alive || distance >= best) continue;
        best = distance;
        nearest = eye;
    }
    return nearest && best <= nearest->magnet_range ? &nearest->ship : NULL;
}

/* An orb that is being drawn in points at its ship. */
static bool is_entity_seen(const viewer *viewer, const thing *thing) {
    if (thing->kind == ORR_SHIP) return is_friend(viewer, thing) || is_seen(viewer, thing);
    if (!is_seen(viewer, thing)) return false;
    const struct thing *ship = thing->kind == ORR_ORB ? ship_drawing(viewer->secrecy, thing) : NULL;
    return !ship || is_entity_seen(viewer, ship);
}

/* Of a thing in the viewer's box. A wreck has no eye, but its player sees it die. It is kept out of line so that
 * `visible` stays cheap in a game that hides nothing. */
static __attribute__((noinline)) bool is_revealed(const viewer *viewer, const thing *thing) {
    if (thing->form == THING_ENTITY) return is_entity_seen(viewer, thing);
    return is_seen(viewer, thing) || box_holds(viewer->body, PLACE_OF(thing));
}

bool visible(const viewer *viewer, const thing *thing) {
    if (thing->form == THING_ENTITY)
        return sees_every_entity(viewer, thing->kind) || (!viewer->level_only && is_revealed(viewer, thing));
    if (viewer->level_only) return false;
    bool open = viewer->blips == BLIPS_ALL, own = thing->ship != 0 && thing->ship == viewer->ship;
    if (thing->form == THING_EFFECT) {
        if (open && own && !viewer->secrecy) return true; /* A shot into the dark must not report whom it found. */
    } else {
        if (open || own || (viewer->blips == BLIPS_TEAM && is_friend(viewer, thing))) return true;
        if (thing->form == THING_BLIP && viewer->blips == BLIPS_NONE) return false;
    }
    const orr_box *box = &viewer->box;
    return thing->x >= box->min_x && thing->x <= box->max_x && thing->y >= box->min_y && thing->y <= box->max_y &&
           (!viewer->secrecy || is_revealed(viewer, thing));
}

size_t keep_visible(const viewer *viewer, const orr_world *world, orr_kind kind, uint32_t *slots, size_t count) {
    if (sees_every_entity(viewer, kind)) return count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        orr_entity entity;
        bool read_already = kind == ORR_SHIP && viewer->secrecy;
        if (!read_already) orr_world_entity(world, kind, slots[i], &entity);
        thing seen = read_already ? viewer->secrecy->eyes[slots[i]].ship : thing_of(&entity);
        if (visible(viewer, &seen)) slots[kept++] = slots[i];
    }
    return kept;
}
