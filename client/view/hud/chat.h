/* The latest lines of chat, and the one being typed. */
#pragma once

#include <SDL.h>

#include "client/core/orrery_client.h"

#define CHAT_LINES_MAX 8
#define CHAT_LINE_LIFE_S 12.0

typedef struct chat_line {
    char text[ORRC_CHAT_BYTES_MAX + 64];
    int64_t ship; /* Who said it, or 0. */
    double start_s;
} chat_line;

/* Starts as {0}. */
typedef struct chat {
    chat_line lines[CHAT_LINES_MAX]; /* The newest replaces the oldest. */
    size_t line_total;
    bool open, to_team;
    char draft[ORRC_CHAT_BYTES_MAX + 1];
    char composing[SDL_TEXTEDITINGEVENT_TEXT_SIZE]; /* What an input method has yet to settle. */
    double now_s;
} chat;

bool chat_may_address(const orrc_view *view, bool team);
/* Give it each view once. */
void chat_take(chat *chat, const orrc_view *view, double now_s);
/* False if there is nothing to say or to read. */
bool chat_open(chat *chat, const orrc_view *view, bool to_team);
/* True if the event was typing, and so is not for the game. `view` may be NULL. */
bool chat_hear(chat *chat, const SDL_Event *event, orrc_client *client, const orrc_view *view);
