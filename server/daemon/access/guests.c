#include "server/daemon/access/guests.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { ID_DIGITS = GUEST_ID_SIZE - 1, SIGNATURE_BYTES = 16, TOKEN_DIGITS = ID_DIGITS + 2 * SIGNATURE_BYTES };

_Static_assert(TOKEN_DIGITS < WIRE_TOKEN_SIZE, "a hello holds the token");

/* Fills in what follows the id. */
static void sign(const uint8_t *secret, char token[WIRE_TOKEN_SIZE]) {
    uint8_t key[crypto_auth_hmacsha256_KEYBYTES], hash[crypto_auth_hmacsha256_BYTES];
    crypto_kdf_derive_from_key(key, sizeof key, 0, "guests  ", secret);
    crypto_auth_hmacsha256(hash, (const uint8_t *)token, ID_DIGITS, key);
    sodium_bin2hex(token + ID_DIGITS, WIRE_TOKEN_SIZE - ID_DIGITS, hash, SIGNATURE_BYTES);
}

void guest_identify(const uint8_t *secret, char token[WIRE_TOKEN_SIZE], char id[GUEST_ID_SIZE]) {
    char expected[WIRE_TOKEN_SIZE];
    memcpy(expected, token, sizeof expected);
    sign(secret, expected);
    if (strlen(token) != TOKEN_DIGITS || sodium_memcmp(expected, token, TOKEN_DIGITS) != 0) {
        uint8_t random[ID_DIGITS / 2];
        randombytes_buf(random, sizeof random);
        sodium_bin2hex(token, GUEST_ID_SIZE, random, sizeof random);
        sign(secret, token);
    }
    memcpy(id, token, ID_DIGITS);
    id[ID_DIGITS] = '\0';
}

uint32_t guest_speaker(const uint8_t *secret, const char *room, const char *who) {
    uint8_t key[crypto_shorthash_KEYBYTES], hash[crypto_shorthash_BYTES];
    crypto_kdf_derive_from_key(key, sizeof key, 0, "speakers", secret);
    char *subject = mem_format("%s/%s", room, who);
    crypto_shorthash(hash, (const uint8_t *)subject, strlen(subject), key);
    free(subject);
    uint32_t number;
    memcpy(&number, hash, sizeof number);
    return number | 1;
}
