/* A frame in the public header's flat structs, which a binding can describe without knowing the rules' unions. */
#include <stdlib.h>

#include "base/vector.h"
#include "client/core/client.h"

_Static_assert(sizeof(orrc_ripple) == sizeof(orr_ripple), "The view points at the mirror's own.");

/* Moves the playhead and the prediction on to this time. */
static void advance(orrc_client *self, double now_s) {
    self->tick = playhead_advance(&self->playhead, mirror_read(self->mirror)->tick_rate, now_s);
    if (client_is_flying(self)) predictor_advance(&self->predictor, now_s, &self->unsent);
    self->predicted = self->predictor.predicting;
    if (self->predicted) {
        self->tick = self->predictor.tick;
        forecast_update(&self->forecast, self->mirror, &self->predictor);
        uses_foresee(&self->uses, self->ship, &self->forecast.drawn);
    } else if (self->forecast.views > 0) {
        forecast_free(&self->forecast);
    }
}

static void describe_ability(const orr_ability *ability, orrc_entity *flat) {
    flat->ability = ability->name;
    flat->rgb = WIRE_RGB(ability);
}

static void describe_body(const wire_types *types, const orr_entity *status, orrc_entity *flat) {
    const orr_body *body = wire_body(types, status->ship.body);
    flat->body = body->name;
    flat->shape = body->shape;
    flat->move = body->move;
    flat->effects = (uint32_t)status->ship.effects;
    flat->dashing = status->ship.dashing;
    flat->armed = status->ship.weapon != ORR_NO_ABILITY;
    const orr_ability *weapon = wire_ability(types, status->ship.weapon);
    flat->shoots = status->ship.weapon == ORR_GUN || weapon->shots > 0;
    flat->cuts = weapon->reach > 0 && weapon->damage > 0;
    describe_ability(weapon, flat);
}

static void describe_status(const orrc_client *client, const mirror_entity *entity, orrc_entity *flat) {
    const orr_entity *status = &entity->status;
    const wire_types *types = &mirror_read(client->mirror)->types;
    if (entity->kind == ORR_SHIP) {
        describe_body(types, status, flat);
        flat->health = status->ship.alive && status->ship.max_hp > 0 ? status->ship.hp / status->ship.max_hp : 0;
        flat->hp = status->ship.alive ? status->ship.hp : 0;
        flat->max_hp = status->ship.max_hp;
        flat->team = status->ship.team;
        flat->amount = status->ship.level;
        flat->name = status->ship.name;
        flat->alive = status->ship.alive;
        flat->shielded = status->ship.shielded;
    } else if (entity->kind == ORR_ORB) {
        flat->amount = status->orb.amount;
        flat->ship = status->orb.locked_to;
    } else if (entity->kind == ORR_ASTEROID) {
        flat->amount = status->asteroid.hits;
        flat->hx = status->asteroid.hx;
        flat->hy = status->asteroid.hy;
        flat->hz = status->asteroid.hz;
        flat->ripples = (const void *)status->asteroid.ripples;
        flat->ripple_count = status->asteroid.ripple_count;
    } else if (entity->kind == ORR_BULLET) {
        flat->ship = status->bullet.ship;
        flat->team = status->bullet.team;
        flat->ignores_pvp = status->bullet.ignores_pvp;
        describe_ability(wire_ability(types, status->bullet.ability), flat);
    } else if (entity->kind == ORR_DEBRIS) {
        flat->expires_tick = status->debris.expires_tick;
    } else if (entity->kind == ORR_TERRAIN) {
        flat->amount = status->terrain.layer;
        flat->corners = (const double *)status->terrain.verts.items;
        flat->corner_count = status->terrain.verts.count;
        flat->stops_bullets = status->terrain.stops_bullets;
        flat->hidden = status->terrain.hidden;
        flat->of_level = status->terrain.of_level;
        flat->door = status->terrain.door;
    } else if (entity->kind == ORR_ROID) {
        flat->amount = status->roid.talent;
    } else if (entity->kind == ORR_ACTOR) {
        const mirror_look *look = mirror_look_of(mirror_read(client->mirror), status->actor.type);
        flat->health = 1 - status->actor.wound;
        flat->team = status->actor.team;
        flat->name = look->name;
        flat->shape = look->shape;
        flat->rgb = look->rgb;
        flat->health_bar = look->health_bar;
        flat->collectable = look->collectable;
        flat->moves = look->moves;
        flat->rolls = look->rolls;
        flat->move = look->walks ? ORRC_WALK : ORRC_THRUST;
        flat->effects = (uint32_t)status->actor.effects;
    } else if (entity->kind == ORR_ZONE) {
        flat->hx = status->zone.hx;
        flat->hy = status->zone.hy;
        flat->team = status->zone.team;
        flat->name = status->zone.name;
        flat->spawn = status->zone.spawn;
        flat->conceals = status->zone.conceals;
    }
}

static uint32_t sprite_of(const orrc_client *client, const mirror_entity *entity) {
    const mirror_state *state = mirror_read(client->mirror);
    const orr_entity *status = &entity->status;
    int64_t sprite = status->sprite;
    if (!sprite && entity->kind == ORR_ACTOR) sprite = mirror_look_of(state, status->actor.type)->sprite;
    if (!sprite && entity->kind == ORR_SHIP)
        sprite =
            status->ship.body ? wire_body(&state->types, status->ship.body)->sprite : client->presentation.ship_sprite;
    if (entity->kind == ORR_BULLET)
        sprite = status->bullet.ability ? wire_ability(&state->types, status->bullet.ability)->sprite
                                        : client->presentation.bullet_sprite;
    return (uint64_t)sprite <= state->view.sprite_count ? (uint32_t)sprite : 0;
}

static void list_entities(orrc_client *client, orrc_view *view) {
    mirror_entities drawn = client->predicted ? (mirror_entities){client->forecast.items, client->forecast.count}
                                              : mirror_sample(client->mirror, client->tick);
    view->ship = NULL;
    view->own_dx = view->own_dy = 0;
    orrc_entity *flat = (void *)buffer_reserve(&client->entities, (drawn.count + 1) * sizeof *flat);
    for (size_t i = 0; i < drawn.count; i++) {
        const mirror_entity *entity = &drawn.items[i];
        const orr_motion *at = &entity->motion;
        flat[i] = (orrc_entity){(uint32_t)least_int(entity->kind, ORRC_UNKNOWN),
                                entity->id,
                                at->x,
                                at->y,
                                at->z,
                                at->vx,
                                at->vy,
                                at->vz,
                                entity->status.radius,
                                at->heading,
                                at->qx,
                                at->qy,
                                at->qz,
                                at->qw,
                                .name = "",
                                .body = "",
                                .ability = "",
                                .shape = "",
                                .sprite = sprite_of(client, entity),
                                .thrusting = at->thrust,
                                .entered_tick = entity->entered_tick,
                                .hurt_tick = entity->hurt_tick};
        describe_status(client, entity, &flat[i]);
        if (entity->kind != ORR_SHIP) continue;
        if (entity->id == view->follow) view->ship = &flat[i];
        if (entity->id != view->own) continue;
        view->own_dx = at->x - view->centre_x;
        view->own_dy = at->y - view->centre_y;
    }
    view->entities = flat;
    view->entity_count = drawn.count;
}

static int best_first(const void *left, const void *right) {
    const orrc_score *a = left, *b = right;
    return a->score != b->score ? (a->score < b->score) - (a->score > b->score)
                                : (a->ship > b->ship) - (a->ship < b->ship);
}

static void rank_players(orrc_client *client, orrc_view *view) {
    size_t count = view->ranking_count = view->player_count;
    uint32_t *ranking = (void *)buffer_reserve(&client->ranking, (count + 1) * sizeof *ranking);
    orrc_score *order = mem_alloc(count, sizeof *order); /* With indices in place of ships. */
    for (size_t i = 0; i < count; i++) order[i] = (orrc_score){(int64_t)i, view->players[i].score};
    qsort(order, count, sizeof *order, best_first);
    for (size_t i = 0; i < count; i++) ranking[i] = (uint32_t)order[i].ship;
    free(order);
    view->ranking = ranking;
}

static void describe_room(orrc_client *client, const mirror_state *state, orrc_view *view) {
    client->described_room = view->room_revision;
    view->room = state->room;
    view->ring.present = view->ring.roids > 0 || orrc_tunable(client, "ring.count", 0) > 0;
    view->tunables = state->tunables;
    view->tunable_count = state->tunable_count;
    rank_players(client, view);
}

static uint32_t choose_panels(const orrc_client *client, const orrc_view *view) {
    bool has_ring = view->ring.present, has_talents = has_ring;
    bool gives_xp = has_ring || view->xp > 0 || orrc_tunable(client, "asteroids.count", 0) > 0;
    for (size_t i = 0; i < view->player_count; i++) {
        gives_xp |= view->players[i].level > 0;
        has_talents |= view->players[i].talents > 0;
    }
    uint32_t panels = view->game.panels;
    if (panels == 0) {
        panels = 2 * ORRC_PANEL_RING - ORRC_PANEL_HEALTH; /* All that a game can name. */
        if (!gives_xp) panels -= ORRC_PANEL_LEVEL;
        if (orrc_tunable(client, "ship.pvp", 0) == 0) panels -= ORRC_PANEL_KILLS;
        if (view->fixed_camera) panels -= ORRC_PANEL_MINIMAP;
    }
    if (has_talents && panels & ORRC_PANEL_RING) panels |= ORRC_PANEL_TALENTS;
    if (has_ring && orrc_tunable(client, "ring.compress_button", 1) != 0) panels |= ORRC_PANEL_COMPRESS;
    return has_ring ? panels : panels & ~(uint32_t)ORRC_PANEL_RING;
}

static bool is_own_dead(const orrc_view *view) {
    if (view->ship && view->ship->id == view->own) return !view->ship->alive;
    const orrc_player *own = orrc_find_player(view, view->own);
    return own && !own->alive;
}

static void describe_moment(orrc_client *client, const mirror_state *state, orrc_view *view) {
    bool on_own = client->predicted && state->follow == state->ship && !view->fixed_camera;
    orr_point centre = on_own ? PLACE_OF(&client->forecast.drawn.ship) : mirror_camera(client->mirror, client->tick);
    view->tick = client->tick;
    view->playhead_tick = client->playhead.tick;
    view->newest_tick = state->tick;
    view->tick_rate = state->tick_rate;
    view->predicted = client->predicted;
    view->playback = client_playback(client);
    view->centre_x = centre.x;
    view->centre_y = centre.y;
    view->width = state->view_width;
    view->height = state->view_height;
    view->world_width = state->width;
    view->world_height = state->height;
    view->ring.offset = mirror_ring_offset(client->mirror, client->tick);
    view->own = state->ship;
    view->follow = state->follow;
    view->pending = state->pending;
    view->waiting = client->waiting;
    if (!view->intermission) client->missed_round = client->waiting ? view->round : 0;
    view->result.missed = view->intermission && client->missed_round == view->round;
    view->chat = state->ship ? (uint32_t)clamp(orrc_tunable(client, "game.chat", 0), 0, ORRC_CHAT_ALL) : ORRC_CHAT_OFF;
}

static void describe_followed(const wire_hud *hud, orrc_view *view) {
    view->xp = hud->xp;
    view->level = hud->level;
    view->level_xp = hud->level_xp;
    view->level_cost = hud->level_cost;
    view->talents = hud->talents;
    view->score = hud->score;
    view->deaths = hud->deaths;
    view->respawn_tick = hud->respawn_tick;
    view->magnet_range = hud->magnet_range;
    view->picked_up = hud->picked_up;
}

static wire_gear gear_of(const orrc_client *client, const mirror_state *state) {
    const predictor *predictor = &client->predictor;
    const prediction *drawn = &client->forecast.drawn;
    if (client->predicted) return wire_gear_of(&drawn->flight, &predictor->rules, drawn->flight_tick);
    return predictor->has_own ? wire_gear_of(&predictor->own, &predictor->rules, predictor->own_tick) : state->gear;
}

/* The figures are never older than the newest snapshot, so nor is the time that they are read at. */
static double seconds_until(int64_t end_tick, const orrc_view *view) {
    return end_tick > 0 ? most(0, (double)end_tick - most(view->tick, (double)view->newest_tick)) / view->tick_rate : 0;
}

static double charge_of(const orrc_button *button) {
    if (*button->pool && button->ammo == 0) return 0;
    if (button->reload_wait_s > 0) return 1 - button->reload_wait_s / button->reload_s;
    return button->wait_s > 0 ? 1 - button->wait_s / button->cooldown_s : 1;
}

static orrc_button button_of(const struct wire_button *state, const orr_ability *ability, const orrc_view *view) {
    orrc_button button = {.ability = ability->name,
                          .label = ability->label,
                          .rgb = WIRE_RGB(ability),
                          .cooldown_s = (double)state->cooldown_ticks / view->tick_rate,
                          .magazine = ability->magazine,
                          .loaded = most_int(0, ability->magazine - state->spent),
                          .reload_s = ability->magazine > 0 ? ability->reload_s : 0,
                          .pool = ability->ammo,
                          .ammo = state->ammo};
    button.wait_s = least(seconds_until(state->ready_tick, view), button.cooldown_s);
    button.reload_wait_s = least(seconds_until(state->reloaded_tick, view), button.reload_s);
    if (ability->pool) button.loaded = least_int(button.loaded, button.ammo);
    button.ready = view->ship && view->ship->alive && button.wait_s == 0 && (!button.magazine || button.loaded > 0) &&
                   (!ability->pool || button.ammo > 0);
    button.charge = charge_of(&button);
    return button;
}

static void list_gear(orrc_client *client, const mirror_state *state, orrc_view *view) {
    const wire_types *types = &state->types;
    wire_gear gear = gear_of(client, state);
    view->buttons = client->buttons;
    view->button_count = 0;
    for (size_t i = 0; state->follow != 0 && i < ORR_BUTTONS; i++) {
        int64_t number = gear.buttons[i].ability;
        if (i == 0 ? number < 0 : number <= 0 && (int64_t)i > state->buttons) continue;
        orrc_button *button = &client->buttons[view->button_count++];
        *button = button_of(&gear.buttons[i], wire_ability(types, number), view);
        button->button = i == 0 ? ORRC_FIRE : (uint32_t)ORRC_ACTION_1 << (i - 1);
        if (i > 0 && number <= 0) button->label = client->presentation.button_names[i - 1];
    }
    view->effects = client->effects;
    view->effect_count = types->effect_count;
    for (size_t i = 0; i < types->effect_count; i++) {
        const orr_effect *effect = &types->effects[i];
        client->effects[i] = (orrc_effect){effect->name, WIRE_RGB(effect), effect->shield, effect->seconds,
                                           seconds_until(gear.effect_end_ticks[i], view)};
    }
}

const orrc_view *orrc_frame(orrc_client *client, double now_s) {
    const mirror_state *state = mirror_read(client->mirror);
    if (state->has_snapshot) advance(client, now_s);
    orrc_keep_alive(client, now_s);
    if (!state->has_snapshot) return NULL;
    orrc_view *view = mirror_view(client->mirror);
    client->shown_question = view->question_id;
    if (client->described_room != view->room_revision) describe_room(client, state, view);
    describe_moment(client, state, view);
    describe_followed(&state->hud, view);
    files_show(client->files, now_s, view);
    presentation_show(&client->presentation, view);
    list_entities(client, view);
    /* Another ship is drawn ahead by the forecast, and must stay in the middle. */
    if (client->predicted && view->ship && view->follow != view->own && !view->fixed_camera) {
        view->centre_x = view->ship->x;
        view->centre_y = view->ship->y;
    }
    view->own_dead = is_own_dead(view);
    view->panels = choose_panels(client, view);
    list_gear(client, state, view);
    uses_show(&client->uses, &state->types, view);
    backlog_show(&client->backlog, view);
    return view;
}

double orrc_view_tunable(const orrc_view *view, const char *key, double fallback) {
    for (size_t i = 0; i < view->tunable_count; i++)
        if (strcmp(view->tunables[i].key, key) == 0) return view->tunables[i].value;
    return fallback;
}
