/* All that the viewer draws over the picture, and where its parts are for a pointer. Sizes are in pixels. */
#pragma once

#include "client/core/orrery_client.h"
#include "client/core/picture/orrery_picture.h"
#include "client/view/hud/banner.h"
#include "client/view/hud/chat.h"
#include "client/view/hud/palette.h"
#include "client/view/paint/painter.h"

#define BUTTON_FIGURE_SIZE 48
/* Of reading the goal. */
#define GOAL_S 12.0

/* Where the player stands with the question on show. */
typedef struct cards {
    int64_t question;
    size_t marked;  /* The card that a gamepad would take, from 0. */
    bool answered;  /* Until the server takes it away, so that a second press cannot answer the next one unseen. */
    double shown_s; /* When they came. */
    double armed_s; /* Until then, a click on them fires. */
} cards;

/* What the player has switched on. */
typedef struct overlays {
    bool scores, help, figures;
    bool gamepad; /* Name its buttons rather than keys. */
    bool filming; /* Nobody is at the controls, and the replay is paused only between frames. */
    cards cards;
    double goal_read_s;
    int volume_percent;
} overlays;

typedef struct hud {
    const canvas *canvas;
    const painter *painter;
    const orrc_view *view; /* Or NULL. */
    const orrc_draw_data *picture;
    const client_link *link;
    const feed *feed;
    const chat *chat;
    banner banner;
    overlays overlays;
    orr_point size;
    double unit;    /* As hud_unit gives it. */
    double clock_s; /* Real time, for what pulses even in a paused room. */
    double frames_per_s;
} hud;

void hud_draw(const hud *hud);
/* Pixels to one unit of the HUD. It is laid out for 1280 by 720 units, and stretches its gaps to fit other shapes. */
double hud_unit(orr_point size);
/* A replay's whole length. */
orr_box hud_timeline(orr_point size);
/* In the row of abilities, from 0. */
orr_box hud_button(orr_point size, const orrc_view *view, size_t index);
/* How far up the middle of the window that row and all below it reach, in HUD units. */
double hud_buttons_top(const orrc_view *view);
/* One of the question's cards. */
orr_box hud_card(orr_point size, const orrc_view *view, size_t index);
/* Where the player types. */
orr_box hud_chat_box(orr_point size);
/* Whether a newcomer's goal has its place to itself. */
bool hud_goal_has_room(const orrc_view *view, const banner *banner);
/* The longer side that the minimap should have, and where the picture's minimap then goes. */
double hud_minimap_size(orr_point size, const orrc_view *view);
orr_box hud_minimap(orr_point size, const orrc_draw_data *picture);
/* What a button says besides its label: its ammunition, or a long wait. */
void button_figure(const orrc_button *button, char text[BUTTON_FIGURE_SIZE]);
