/* One frame: what every painter reads, and the painters, from back to front. */
#pragma once

#include "client/link/link.h"
#include "client/view/draw/canvas.h"
#include "client/view/draw/palette.h"
#include "client/view/stage/stage.h"

#define HEALTH_LOW 0.3

/* Where the player stands with the question on show. */
typedef struct cards {
    int64_t question;
    size_t marked; /* The card that a gamepad would take, from 0. */
    bool answered; /* Until the server takes it away, so that a second press cannot answer the next one unseen. */
} cards;

/* What the player has switched on. */
typedef struct overlays {
    bool scores, help, figures;
    bool gamepad; /* Name its buttons rather than keys. */
    bool filming; /* Nobody is at the controls, and the replay is paused only between frames. */
    cards cards;
} overlays;

typedef struct picture {
    const canvas *canvas;
    stage *stage;
    const link_status *link;
    const char *server_address;
    lens lens;
    overlays overlays;
    double clock_s; /* Real time, for what pulses even in a paused room. */
    double frames_per_s;
    bool thrifty; /* Leave out the washes that fill the window: they are most of a software renderer's work. */

    /* Filled in by picture_draw. */
    const mirror_state *state;
    mirror_entities entities;
    double unit; /* Pixels to one unit of the HUD. */
} picture;

void picture_draw(picture *picture);
/* The HUD is laid out for 1280 by 720 units, and stretches its gaps to fit other shapes. */
double picture_unit(const lens *lens);
/* A replay's whole length, in pixels. */
orr_box picture_timeline(const lens *lens);
/* The whole world, in pixels. */
orr_box picture_minimap(const lens *lens, const mirror_state *state);
/* One of the question's cards, in pixels. */
orr_box picture_card(const lens *lens, const mirror_state *state, size_t index);
uint32_t team_rgb(int64_t team);
uint32_t picture_ship_rgb(const picture *picture, int64_t ship);
/* The share of its hull that a ship has left. */
double picture_health(const picture *picture, const mirror_entity *ship);
/* Whether it has just been hit, and shows white. */
bool picture_flashes(const picture *picture, const mirror_entity *entity);

static inline spot picture_spot(const picture *picture, const mirror_entity *entity) {
    return lens_project(&picture->lens, (vec3){entity->motion.x, entity->motion.y, entity->motion.z});
}

void draw_sky(const picture *picture);
void draw_field(const picture *picture);
void draw_zone(const picture *picture, const mirror_entity *zone);
/* `scale` is pixels to a unit, and `alpha` that of the inside. */
void draw_zone_shape(const canvas *canvas, const mirror_entity *zone, orr_point centre, double scale, double alpha);
void draw_terrain(const picture *picture, const mirror_entity *terrain);
void draw_roid(const picture *picture, const mirror_entity *roid);
void draw_asteroid(const picture *picture, const mirror_entity *asteroid);
void draw_orb(const picture *picture, const mirror_entity *orb);
void draw_debris(const picture *picture, const mirror_entity *debris);
void draw_actor(const picture *picture, const mirror_entity *actor);
void draw_actor_health(const picture *picture, const mirror_entity *actor);
void draw_bullet(const picture *picture, const mirror_entity *bullet);
void draw_ship(const picture *picture, const mirror_entity *ship);
void draw_sparks(const picture *picture, const spark *items, size_t count);
void draw_marks(const picture *picture);
void draw_last_roids(const picture *picture);
void draw_ship_label(const picture *picture, const mirror_entity *ship);
void draw_hitbox(const picture *picture, const mirror_entity *entity);

/* Returns how far down the middle of the window they reach, in HUD units. */
double draw_gauges(const picture *picture);
void draw_labels(const picture *picture, double top);
void draw_question(const picture *picture);
void draw_minimap(const picture *picture);
void draw_scores(const picture *picture);
void draw_notices(const picture *picture);
void draw_timeline(const picture *picture);
void draw_hints(const picture *picture);
void draw_figures(const picture *picture);
void draw_banner(const picture *picture);
void draw_help(const picture *picture);
