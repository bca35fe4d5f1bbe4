/* Tries the input as a ticket, and then signs it, first line as header and the rest as claims, to reach the parser. */
#include <assert.h>
#include <sodium.h>

#include "server/daemon/access/ticket.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void append_base64url(buffer *out, const uint8_t *bytes, size_t size) {
    size_t room = sodium_base64_encoded_len(size, sodium_base64_VARIANT_URLSAFE_NO_PADDING);
    char *text = (char *)buffer_reserve(out, room);
    out->size += strlen(sodium_bin2base64(text, room, bytes, size, sodium_base64_VARIANT_URLSAFE_NO_PADDING));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t secret[crypto_auth_hmacsha256_KEYBYTES] = {1};
    buffer key = {secret, sizeof secret}, text = {0};
    ticket ticket;
    orr_error error;
    buffer_append(&text, data, size);
    assert(!ticket_verify(buffer_text(&text), &key, 1000, &ticket, &error));

    size_t header_size = strcspn(buffer_text(&text), "\n");
    text.size = 0;
    append_base64url(&text, data, header_size);
    buffer_append_text(&text, ".");
    append_base64url(&text, data + header_size, size - header_size);
    uint8_t signature[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256(signature, text.data, text.size, secret);
    buffer_append_text(&text, ".");
    append_base64url(&text, signature, sizeof signature);
    if (ticket_verify(buffer_text(&text), &key, 1000, &ticket, &error)) assert(ticket.user[0] && ticket.room[0]);
    buffer_free(&text);
    return 0;
}
