/* A frame in the public header's flat structs, which a binding can describe without knowing the rules' unions. */
#include "client/core/client.h"

static void describe_status(const orrc_client *client, const mirror_entity *entity, orrc_entity *flat) {
    const orr_entity *status = &entity->status;
    if (entity->kind == ORR_SHIP) {
        double full = status->ship.max_hp > 0 ? status->ship.max_hp : orrc_tunable(client, "ship.hp", 1);
        flat->health = status->ship.alive ? status->ship.hp / full : 0;
        flat->team = status->ship.team;
        flat->amount = status->ship.level;
        flat->name = status->ship.name;
        flat->alive = status->ship.alive;
        flat->shielded = status->ship.shielded;
    } else if (entity->kind == ORR_ORB) {
        flat->amount = status->orb.amount;
        flat->ship = status->orb.locked_to;
    } else if (entity->kind == ORR_ASTEROID) {
        flat->hx = status->asteroid.hx;
        flat->hy = status->asteroid.hy;
        flat->hz = status->asteroid.hz;
    } else if (entity->kind == ORR_BULLET) {
        flat->ship = status->bullet.ship;
        flat->team = status->bullet.team;
    } else if (entity->kind == ORR_TERRAIN) {
        flat->amount = status->terrain.layer;
        flat->corners = (const double *)status->terrain.verts.items;
        flat->corner_count = status->terrain.verts.count;
    } else if (entity->kind == ORR_ROID) {
        flat->amount = status->roid.talent;
    } else if (entity->kind == ORR_ACTOR) {
        const mirror_look *look = mirror_look_of(mirror_read(client->mirror), status->actor.type);
        flat->health = 1 - status->actor.wound;
        flat->team = status->actor.team;
        flat->name = look->name;
        flat->shape = look->shape;
        flat->rgb = look->rgb;
    } else if (entity->kind == ORR_ZONE) {
        flat->hx = status->zone.hx;
        flat->hy = status->zone.hy;
        flat->team = status->zone.team;
        flat->name = status->zone.name;
    }
}

static void list_entities(orrc_client *client, orrc_view *view) {
    mirror_entities drawn = client_entities(client);
    orrc_entity *flat = (void *)buffer_reserve(&client->memory.entities, (drawn.count + 1) * sizeof *flat);
    for (size_t i = 0; i < drawn.count; i++) {
        const mirror_entity *entity = &drawn.items[i];
        const orr_motion *at = &entity->motion;
        flat[i] =
            (orrc_entity){entity->kind,           entity->id,  at->x,  at->y,  at->z,  at->vx, at->vy,     at->vz,
                          entity->status.radius,  at->heading, at->qx, at->qy, at->qz, at->qw, .name = "", .shape = "",
                          .thrusting = at->thrust};
        describe_status(client, entity, &flat[i]);
        if (entity->kind == ORR_SHIP && entity->id == mirror_read(client->mirror)->follow) view->ship = &flat[i];
    }
    view->entities = flat;
    view->entity_count = drawn.count;
}

static void list_screen(struct view_memory *memory, const mirror_state *state, orrc_view *view) {
    view->player_count = state->overview.player_count;
    orrc_player *players = (void *)buffer_reserve(&memory->players, (view->player_count + 1) * sizeof *players);
    for (size_t i = 0; i < view->player_count; i++) {
        const mirror_player *one = &state->overview.players[i];
        players[i] = (orrc_player){one->ship, one->team, one->score, one->level, one->deaths, one->name, one->bot};
    }
    view->players = players;
    view->label_count = state->label_count;
    orrc_label *labels = (void *)buffer_reserve(&memory->labels, (view->label_count + 1) * sizeof *labels);
    for (size_t i = 0; i < view->label_count; i++)
        labels[i] = (orrc_label){state->labels[i].text, state->labels[i].value, state->labels[i].max};
    view->labels = labels;
    view->banners = state->banners;
    view->banner_count = state->banner_count;
    view->question = state->question.choice_count > 0 ? state->question.text : "";
    view->choices = state->question.choices;
    view->choice_count = state->question.choice_count;
}

static void hand_over_events(struct view_memory *memory, orrc_view *view) {
    buffer spare = {memory->events.data, 0, memory->events.capacity};
    memory->events = memory->new_events;
    memory->new_events = spare;
    arena_free(&memory->event_names);
    memory->event_names = memory->new_event_names;
    memory->new_event_names = (arena){0};
    view->events = (const void *)memory->events.data;
    view->event_count = memory->events.size / sizeof *view->events;
}

const orrc_view *orrc_frame(orrc_client *client, double now_s) {
    const mirror_state *state = mirror_read(client->mirror);
    client_advance(client, now_s);
    client_ping_if_due(client, now_s);
    if (!state->has_snapshot) return NULL;
    orr_point centre = client_camera(client);
    orrc_view *view = &client->memory.view;
    *view = (orrc_view){client->tick,
                        client->predicted,
                        centre.x,
                        centre.y,
                        state->view_width,
                        state->view_height,
                        .round = state->overview.round,
                        .xp = state->hud.xp,
                        .level_xp = state->hud.level_xp,
                        .level_cost = state->hud.level_cost};
    list_entities(client, view);
    list_screen(&client->memory, state, view);
    hand_over_events(&client->memory, view);
    return view;
}
