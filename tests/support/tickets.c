#include "tests/support/tickets.h"

#include <sodium.h>

#include "tests/support/process.h"

static const char *base64url(const void *bytes, size_t size) {
    char text[4096];
    return text_of("%s", sodium_bin2base64(text, sizeof text, bytes, size, sodium_base64_VARIANT_URLSAFE_NO_PADDING));
}

const char *sign_ticket(const char *header, const char *claims, const char *key) {
    char *json = (char *)text_of("%s", claims);
    for (char *quote; (quote = strchr(json, '\''));) *quote = '"';
    const char *subject = text_of("%s.%s", base64url(header, strlen(header)), base64url(json, strlen(json)));

    uint8_t signature[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, (const uint8_t *)key, strlen(key));
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)subject, strlen(subject));
    crypto_auth_hmacsha256_final(&state, signature);
    return text_of("%s.%s", subject, base64url(signature, sizeof signature));
}

const char *good_ticket(const char *user, const char *room, const char *role) {
    const char *claims = text_of("{'sub':'%s','room':'%s','role':'%s','exp':4102444800}", user, room, role);
    return sign_ticket(TICKET_HEADER, claims, TICKET_KEY);
}
