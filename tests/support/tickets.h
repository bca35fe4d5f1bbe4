#pragma once

#define TICKET_KEY "0123456789abcdef0123456789abcdef"
#define TICKET_HEADER "{\"alg\":\"HS256\",\"typ\":\"JWT\"}"

/* A JWT with any header and claims. In `claims`, a single quote stands for a double one. */
const char *sign_ticket(const char *header, const char *claims, const char *key);
/* One that TICKET_KEY signed, good until 2100. */
const char *good_ticket(const char *user, const char *room, const char *role);
