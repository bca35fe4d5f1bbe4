/* A window onto a server. The caller owns the loop and the clock:
 *
 *     while (viewer_update(&viewer, clock_now_s())) viewer_draw(&viewer);
 */
#pragma once

#include "client/link/file_cache.h"
#include "client/view/hud/hud.h"
#include "client/view/spectator.h"

/* Of either side of the window. */
#define VIEWER_SIZE_MIN 160
#define VIEWER_SIZE_MAX 8192

typedef struct viewer_options {
    link_options link;
    int width, height;
    bool oversample; /* Draw at twice the size, and shrink what is saved, to smooth a software renderer's edges. */
    bool hidden, full_screen, figures, predict;
    bool recorded;         /* Its sound goes into a clip. A hidden viewer has none otherwise. */
    int64_t volume;        /* In percent; below 0 for that of the last run. */
    int64_t follow;        /* For a spectator; 0 for the server's choice. */
    const char *font_path; /* Or NULL. */
} viewer_options;

typedef struct viewer {
    viewer_options options;
    char server_address[ADDRESS_TEXT_SIZE];
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Cursor *crosshair;
    canvas canvas;
    painter painter;
    mixer mixer;
    client_link *link;
    file_cache *files;
    controls controls;
    spectator spectator;
    overlays overlays;
    feed feed;
    chat chat;
    orrc_picture *picture;
    /* As of the last update. */
    const orrc_view *view; /* NULL before the first snapshot, and for a moment after a seek. */
    const orrc_draw_data *drawn;
    orr_point size; /* In pixels. */
    double clock_s, frame_s;
    bool leaving;
} viewer;

/* Close it whether or not this succeeds. */
bool viewer_open(viewer *viewer, const viewer_options *options, orr_error *error);
void viewer_close(viewer *viewer);
/* Before the first update. With `any`, another copy of the room will do. */
void viewer_choose_room(viewer *viewer, const char *room, bool any);
/* Hears the player and the server, and moves the picture on. False once the player has left. */
bool viewer_update(viewer *viewer, double now_s);
void viewer_draw(viewer *viewer);
banner viewer_banner(const viewer *viewer);
/* Draws into a new surface instead of the window; NULL on failure. */
SDL_Surface *viewer_capture(viewer *viewer, orr_error *error);
bool viewer_save_png(viewer *viewer, const char *path, orr_error *error);
