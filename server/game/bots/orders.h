/* What a game tells a pilot to do for one thought. Whatever it leaves at {0}, the pilot decides. */
#pragma once

#include "server/game/bots/sight.h"

typedef enum order_form { ORDER_LEFT_OUT, ORDER_NEVER, ORDER_GIVEN } order_form;

/* A ship or an actor if it has an `id`, and otherwise only a place and a velocity. */
typedef struct order {
    order_form form;
    orr_kind kind;
    int64_t id;
    vec2 place, velocity;
} order;

typedef struct orders {
    order go, attack, aim;
    bool presses;     /* The action buttons are exactly those of `buttons`. */
    unsigned buttons; /* Bit n holds button n, where 0 is fire. */
    int64_t choice;   /* For its open question, from 1. */
} orders;

/* `think` is NULL for a game that gives none. It must take its chances from `random`, and see through `sight`. */
typedef struct commander {
    orders (*think)(void *context, const sight *sight, uint64_t random);
    void *context;
} commander;
