/* What events leave on the screen for a moment. They arrive a little ahead of the picture, so each effect has a start
 * in the match's time and waits for it. Every list is a ring in which the newest replaces the oldest. */
#pragma once

#include "client/core/mirror/mirror.h"

#define MARKS_MAX 512
#define GAINS_MAX 256
#define NOTICES_MAX 6
#define NOTICE_LIFE_S 6.0
/* Pickups this close together add up in one popup, which lasts as long after the last of them. */
#define POPUP_LIFE_S 1.2

typedef enum mark_kind {
    MARK_BLAST,   /* A ship died. */
    MARK_RUBBLE,  /* A rock broke. */
    MARK_ARRIVAL, /* A ship joined or came back. */
    MARK_BUMP,
    MARK_POP,   /* An actor died. */
    MARK_SHOCK, /* A game's blast. */
    MARK_LEVEL,
    MARK_TALENT,
    MARK_PULSE, /* A compression began. */
    MARK_SHARD  /* An orb on its way up to the ring. */
} mark_kind;

typedef struct mark {
    mark_kind kind;
    orr_point place;
    int64_t number; /* The level reached, or a blast's radius. */
    double start_s, life_s;
} mark;

typedef struct gain {
    int64_t running_xp;
    double start_s;
} gain;

typedef struct notice {
    char text[160];
    int64_t ship; /* Whom it is about, or 0. */
    double start_s;
} notice;

/* Starts, and is emptied, as {0}. The totals count all that were ever added. */
typedef struct effects {
    mark marks[MARKS_MAX];
    gain gains[GAINS_MAX];
    notice notices[NOTICES_MAX];
    size_t mark_total, gain_total, notice_total;
    int64_t gaining_ship;
    char own_death[96]; /* How the followed ship last died. */
} effects;

typedef struct popup {
    int64_t xp; /* 0 when there is none to show. */
    double age_s;
} popup;

/* Takes the events of the mirror's newest snapshot. */
void effects_take(effects *effects, mirror *mirror);
void effects_add_gain(effects *effects, int64_t ship, int64_t xp, double start_s);
void effects_add_notice(effects *effects, int64_t ship, double start_s, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* The running "+XP" over a ship. Only the followed one has any. */
popup effects_popup(const effects *effects, int64_t ship, double time_s);
