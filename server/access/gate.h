/* Who may play or watch: anyone, those with a password, or those with a signed ticket. */
#pragma once

#include "sim/orrery.h"

typedef enum gate_mode { GATE_OPEN, GATE_PASSWORD, GATE_TICKET } gate_mode;

/* In the order of the enum; ends with NULL. */
extern const char *const gate_mode_names[];

/* A secret comes from its file or, if that is NULL or empty, from the environment. */
typedef struct gate_options {
    gate_mode players, spectators;
    const char *password_file;           /* $ORRERY_PASSWORD */
    const char *spectator_password_file; /* $ORRERY_SPECTATOR_PASSWORD; the players' password lets one watch too. */
    const char *ticket_key_file;         /* $ORRERY_TICKET_KEY */
} gate_options;

typedef struct gate_request {
    const char *room;
    bool spectate;
    const char *password, *ticket; /* NULL or empty if not given. */
} gate_request;

typedef struct gate gate;

/* Reads the secrets that the modes need. To reload, create another and destroy the old one. */
gate *gate_create(const gate_options *options, orr_error *error);
void gate_destroy(gate *gate);

/* Writes the ticket's user, or "". A refusal's message is fit for the client and the log, and holds no secret. */
bool gate_admit(const gate *gate, const gate_request *request, char user[ORR_USER_SIZE], orr_error *error);
