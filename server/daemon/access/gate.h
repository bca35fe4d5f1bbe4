/* Who may play or watch: anyone, those with a password, or those with a signed ticket. */
#pragma once

#include "server/daemon/access/ticket.h"
#include "server/daemon/settings/server_table.h"

typedef struct gate_request {
    bool spectate;
    const char *password, *ticket; /* NULL or empty if not given. */
} gate_request;

typedef struct gate_pass {
    ticket ticket; /* Zeroes if there was none. Its room is for the caller to enforce. */
    bool password_right;
    bool ticket_optional; /* It would have been admitted without one. */
    bool sees_all;        /* A spectator showed something that no player needs, so it may see what the game hides. */
} gate_pass;

typedef struct gate gate;

/* Reads the secrets. To reload, create another and destroy the old one. */
gate *gate_create(const server_settings *server, orr_error *error);
void gate_destroy(gate *gate);
/* For a reload: whether reading the secrets again could see new ones, and would not wait. */
bool gate_check_rereadable(const server_settings *server, orr_error *error);

/* A refusal's message is fit for the client and the log, and holds no secret. */
bool gate_admit(const gate *gate, const gate_request *request, gate_pass *pass, orr_error *error);
/* Whether the request is a guess at a password. */
bool gate_tries_password(const gate *gate, const gate_request *request);

/* These go by which secrets are named, and read none. */
bool gate_is_open(const server_settings *server, bool spectate);
/* Whether a password would admit a player who needs a secret; and the same of a ticket. */
bool gate_takes_password(const server_settings *server);
bool gate_takes_ticket(const server_settings *server);
/* Without tickets, no client has a user. */
bool gate_reads_tickets(const server_settings *server);
/* Logs each secret that the access settings leave nobody to be asked for. */
void gate_warn_of_unused_secrets(const server_settings *server);
