/* The client core on a real socket, for tests of what a player hears and sees. */
#pragma once

#include "client/core/orrery_client.h"
#include "tests/server/game/mode/game.h"
#include "tests/support/guest.h"

typedef struct person {
    guest *line;
    orrc_client *client;
    const orrc_view *view; /* The latest, or NULL. */
    const char *heard;     /* Each line as "name: text|", with [team] or [whisper] first; each notice as "! text|". */
} person;

/* Returns once it has a view, or has been refused. */
#define ARRIVE(server, ...) person_arrive(server, &(orrc_options){__VA_ARGS__})
person *person_arrive(const served *server, const orrc_options *options);
/* Sends what is waiting, reads what has come, and takes a frame. False if it has no view or has been put out. */
bool person_update(person *self);
void person_say(person *self, const char *text, bool to_team);
void person_await_words(person *self, const char *words);
/* NULL if it is not in view. */
const orrc_entity *person_sees(const person *self, int64_t ship);
