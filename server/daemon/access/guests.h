/* A guest's token is a random id and the server's signature of it, so the server need keep no list of guests. Operators
 * and logs see the id, which is no help in making the token. */
#pragma once

#include "proto/wire/message.h"

#define GUEST_ID_SIZE 33

/* Gives the id in the token. Any text that `secret` did not sign is first replaced by a new guest's token. */
void guest_identify(const uint8_t *secret, char token[WIRE_TOKEN_SIZE], char id[GUEST_ID_SIZE]);
/* A number for a user or a guest, which is not 0 and tells nothing of who that is or of their other rooms. */
uint32_t guest_speaker(const uint8_t *secret, const char *room, const char *who);
