#include "server/daemon/access/gate.h"

#include <sodium.h>
#include <stdlib.h>
#include <time.h>

#include "base/error.h"
#include "base/memory.h"
#include "host/secret.h"

#define PASSWORD_BYTES_MAX 256

const char *const gate_mode_names[] = {"anyone", "password", "ticket", NULL};

/* Held as a hash, so that the time a comparison takes does not even tell its length. */
typedef struct password {
    bool is_set;
    uint8_t hash[crypto_hash_sha256_BYTES];
} password;

struct gate {
    gate_mode players, spectators;
    password player_password, spectator_password;
    buffer ticket_key;
};

/* Leaves `secret` empty if there is neither a file nor a variable. */
static bool read_secret(const char *path, const char *variable, buffer *secret, orr_error *error) {
    if (path && *path) {
        if (!secret_read_file(path, secret, error)) return false;
        return secret->size > 0 || FAIL(error, "%s is empty; it should hold a secret", path);
    }
    const char *value = getenv(variable);
    if (value) buffer_append_text(secret, value);
    secret_drop_line_ending(secret);
    return true;
}

static bool load_password(const char *path, const char *variable, password *password, orr_error *error) {
    buffer secret = {0};
    bool loaded = read_secret(path, variable, &secret, error);
    if (loaded && (secret.size > PASSWORD_BYTES_MAX || strcspn(buffer_text(&secret), "\r\n") < secret.size))
        loaded = FAIL(error, "%s: a password is one line of at most %d bytes", path && *path ? path : variable,
                      PASSWORD_BYTES_MAX);
    password->is_set = loaded && secret.size > 0;
    if (password->is_set) crypto_hash_sha256(password->hash, secret.data, secret.size);
    secret_free(&secret);
    return loaded;
}

static bool load_passwords(gate *gate, const gate_options *options, orr_error *error) {
    if (gate->players != GATE_PASSWORD && gate->spectators != GATE_PASSWORD) return true;
    if (!load_password(options->password_file, "ORRERY_PASSWORD", &gate->player_password, error)) return false;
    if (gate->spectators == GATE_PASSWORD &&
        !load_password(options->spectator_password_file, "ORRERY_SPECTATOR_PASSWORD", &gate->spectator_password, error))
        return false;
    if (gate->player_password.is_set || (gate->players != GATE_PASSWORD && gate->spectator_password.is_set))
        return true;
    return FAIL(error, "access by password needs one: set server.password_file or ORRERY_PASSWORD");
}

static bool load_ticket_key(gate *gate, const gate_options *options, orr_error *error) {
    if (gate->players != GATE_TICKET && gate->spectators != GATE_TICKET) return true;
    if (!read_secret(options->ticket_key_file, "ORRERY_TICKET_KEY", &gate->ticket_key, error)) return false;
    if (gate->ticket_key.size == 0)
        return FAIL(error, "access by ticket needs a key: set server.ticket_key_file or ORRERY_TICKET_KEY");
    if (gate->ticket_key.size < TICKET_KEY_BYTES_MIN)
        return FAIL(error, "the ticket key has %zu bytes, and HS256 needs at least %d; try `openssl rand -hex 32`",
                    gate->ticket_key.size, TICKET_KEY_BYTES_MIN);
    return true;
}

gate *gate_create(const gate_options *options, orr_error *error) {
    if (sodium_init() < 0) abort();
    gate *gate = mem_alloc(1, sizeof *gate);
    gate->players = options->players;
    gate->spectators = options->spectators;
    if (load_passwords(gate, options, error) && load_ticket_key(gate, options, error)) return gate;
    gate_destroy(gate);
    return NULL;
}

void gate_destroy(gate *gate) {
    if (!gate) return;
    secret_free(&gate->ticket_key);
    sodium_memzero(gate, sizeof *gate);
    free(gate);
}

static bool matches(const password *password, const char *given) {
    uint8_t hash[sizeof password->hash];
    crypto_hash_sha256(hash, (const uint8_t *)given, strlen(given));
    return crypto_verify_32(hash, password->hash) == 0 && password->is_set;
}

static const char *activity(const gate_request *request) {
    return request->spectate ? "watching" : "playing";
}

static bool admit_by_password(const gate *gate, const gate_request *request, orr_error *error) {
    if (!request->password || !*request->password) return FAIL(error, "%s here needs a password", activity(request));
    if (matches(&gate->player_password, request->password)) return true;
    if (request->spectate && matches(&gate->spectator_password, request->password)) return true;
    return FAIL(error, "the password is wrong");
}

static bool admit_by_ticket(const gate *gate, const gate_request *request, ticket *granted, orr_error *error) {
    if (!request->ticket || !*request->ticket) return FAIL(error, "%s here needs a ticket", activity(request));
    if (!ticket_verify(request->ticket, &gate->ticket_key, (double)time(NULL), granted, error)) return false;
    return request->spectate || granted->may_play || FAIL(error, "the ticket is for watching only");
}

static gate_mode mode_for(const gate *gate, const gate_request *request) {
    return request->spectate ? gate->spectators : gate->players;
}

bool gate_tries_password(const gate *gate, const gate_request *request) {
    return mode_for(gate, request) == GATE_PASSWORD && request->password && *request->password;
}

bool gate_admit(const gate *gate, const gate_request *request, ticket *granted, orr_error *error) {
    *granted = (ticket){0};
    switch (mode_for(gate, request)) {
    case GATE_OPEN:
        return true;
    case GATE_PASSWORD:
        return admit_by_password(gate, request, error);
    case GATE_TICKET:
        return admit_by_ticket(gate, request, granted, error);
    }
    abort();
}
