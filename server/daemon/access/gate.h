/* Who may play or watch: anyone, those with a password, or those with a signed ticket. */
#pragma once

#include "server/daemon/access/ticket.h"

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
    bool spectate;
    const char *password, *ticket; /* NULL or empty if not given. */
} gate_request;

typedef struct gate gate;

/* Reads the secrets that the modes need. To reload, create another and destroy the old one. */
gate *gate_create(const gate_options *options, orr_error *error);
void gate_destroy(gate *gate);

/* Writes what the ticket says, or zeroes if none was asked for; its room is for the caller to enforce. A refusal's
 * message is fit for the client and the log, and holds no secret. */
bool gate_admit(const gate *gate, const gate_request *request, ticket *granted, orr_error *error);
/* Whether the request is a guess at a password. */
bool gate_tries_password(const gate *gate, const gate_request *request);
