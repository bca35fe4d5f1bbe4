/* Tickets: JSON Web Tokens (RFC 7519) that a studio's backend signs with HS256. docs/access.md lists the claims. */
#pragma once

#include "base/buffer.h"
#include "sim/orrery.h"

#define TICKET_BYTES_MAX 2048
/* RFC 7518, section 3.2: a key is at least as long as the hash. */
#define TICKET_KEY_BYTES_MIN 32
/* Its name is also its pod's host name, which has at most 63 bytes. */
#define GAME_SERVER_NAME_SIZE 64

typedef struct ticket {
    char user[ORR_USER_SIZE];
    char room[ORR_NAME_SIZE]; /* "*" for any. */
    bool may_play;
    char name[ORR_NAME_SIZE];                /* Empty to leave it to the player. */
    char game_server[GAME_SERVER_NAME_SIZE]; /* The one of an Agones fleet that it is for, or empty for any. */
    int64_t team;                            /* 0 for none. */
    double issued_s, expires_s;              /* In Unix time. The first is 0 if the ticket does not say. */
} ticket;

/* Parses nothing until the signature has been checked. `now_s` is Unix time. A genuine ticket
 * gives its room even if it is refused, since one that has expired may still come with a good token. */
bool ticket_verify(const char *text, const buffer *key, double now_s, ticket *ticket, orr_error *error);
