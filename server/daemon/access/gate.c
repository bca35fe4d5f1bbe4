/* Each of the two roles has a set of secrets, any one of which admits it, and an empty set admits anyone. An access
 * setting can name the set. Left at `auto`, it is whichever secrets the server was given, so none is set in vain and
 * neither role is a way around the other's. */
#include "server/daemon/access/gate.h"

#include <sodium.h>
#include <stdlib.h>
#include <time.h>

#include "base/error.h"
#include "base/memory.h"
#include "host/file.h"
#include "host/secret.h"
#include "server/daemon/ops/logger.h"
#include "server/daemon/ops/systemd.h"

#define PASSWORD_BYTES_MAX 256

typedef enum secret_kind { PASSWORD, SPECTATOR_PASSWORD, TICKET_KEY, SECRET_KINDS } secret_kind;
typedef unsigned secret_set;
#define ONLY(kind) (1U << (kind))
#define PASSWORDS (ONLY(PASSWORD) | ONLY(SPECTATOR_PASSWORD))

/* A secret comes from its file or, if none is named, from the environment. */
static const struct {
    const char *setting, *variable;
} sources[SECRET_KINDS] = {
    [PASSWORD] = {"password_file", "ORRERY_PASSWORD"},
    [SPECTATOR_PASSWORD] = {"spectator_password_file", "ORRERY_SPECTATOR_PASSWORD"},
    [TICKET_KEY] = {"ticket_key_file", "ORRERY_TICKET_KEY"},
};

struct gate {
    secret_set players, spectators;
    /* Held as hashes, so that the time a comparison takes does not even tell their lengths. */
    uint8_t passwords[SPECTATOR_PASSWORD + 1][crypto_hash_sha256_BYTES];
    buffer ticket_key;
};

static bool has_text(const char *text) {
    return text && *text;
}

/* ---- What is asked for ---- */

static const char *file_of(const server_settings *server, secret_kind kind) {
    return server_settings_get(server, server_setting_find(sources[kind].setting)).text;
}

static secret_set secrets_given(const server_settings *server) {
    secret_set given = 0;
    for (secret_kind kind = 0; kind < SECRET_KINDS; kind++)
        if (*file_of(server, kind) || has_text(getenv(sources[kind].variable))) given |= ONLY(kind);
    return given;
}

static const char *rule_for(const server_settings *server, bool spectate) {
    return spectate ? server->spectate_access : server->join_access;
}

/* It may hold a secret that was not given, which stops the server. */
static secret_set secrets_asked(const server_settings *server, bool spectate) {
    const char *rule = rule_for(server, spectate);
    secret_set given = secrets_given(server);
    if (strcmp(rule, "anyone") == 0) return 0;
    if (strcmp(rule, "ticket") == 0) return ONLY(TICKET_KEY);
    if (strcmp(rule, "password") == 0) return spectate && (given & PASSWORDS) ? given & PASSWORDS : ONLY(PASSWORD);
    return spectate || given == ONLY(SPECTATOR_PASSWORD) ? given : given & ~ONLY(SPECTATOR_PASSWORD);
}

static secret_set secrets_used(const server_settings *server) {
    return secrets_asked(server, false) | secrets_asked(server, true);
}

bool gate_is_open(const server_settings *server, bool spectate) {
    return secrets_asked(server, spectate) == 0;
}

bool gate_takes_password(const server_settings *server) {
    return secrets_asked(server, false) & PASSWORDS;
}

bool gate_takes_ticket(const server_settings *server) {
    return secrets_asked(server, false) & ONLY(TICKET_KEY);
}

bool gate_reads_tickets(const server_settings *server) {
    return secrets_used(server) & ONLY(TICKET_KEY);
}

void gate_warn_of_unused_secrets(const server_settings *server) {
    const char *alarm = gate_is_open(server, false)  ? "ANYONE MAY PLAY HERE: "
                        : gate_is_open(server, true) ? "ANYONE MAY WATCH HERE: "
                                                     : "";
    for (secret_kind kind = 0; kind < SECRET_KINDS; kind++) {
        if (!(secrets_given(server) & ~secrets_used(server) & ONLY(kind))) continue;
        bool in_file = *file_of(server, kind);
        logger_warn(NULL,
                    "%s%s%s is set, but nobody is asked for it, since server.join_access is %s and "
                    "server.spectate_access is %s",
                    alarm, in_file ? "server." : "", in_file ? sources[kind].setting : sources[kind].variable,
                    server->join_access, server->spectate_access);
    }
}

/* ---- Reading the secrets ---- */

static bool read_secret(const server_settings *server, secret_kind kind, buffer *secret, orr_error *error) {
    const char *path = file_of(server, kind), *value = getenv(sources[kind].variable);
    if (*path) {
        if (!secret_read_file(path, secret, error)) return false;
        return secret->size > 0 || FAIL(error, "%s is empty; it should hold a secret", path);
    }
    if (value) buffer_append_text(secret, value);
    secret_drop_line_ending(secret);
    return secret->size > 0 || FAIL(error, "access by %s: set server.%s or %s",
                                    kind == TICKET_KEY ? "ticket needs a key" : "password needs one",
                                    sources[kind].setting, sources[kind].variable);
}

static bool load_password(gate *gate, const server_settings *server, secret_kind kind, orr_error *error) {
    buffer secret = {0};
    bool loaded = read_secret(server, kind, &secret, error);
    if (loaded && (secret.size > PASSWORD_BYTES_MAX || strcspn(buffer_text(&secret), "\r\n") < secret.size))
        loaded = FAIL(error, "%s: a password is one line of at most %d bytes",
                      *file_of(server, kind) ? file_of(server, kind) : sources[kind].variable, PASSWORD_BYTES_MAX);
    if (loaded) crypto_hash_sha256(gate->passwords[kind], secret.data, secret.size);
    secret_free(&secret);
    return loaded;
}

static bool load_ticket_key(gate *gate, const server_settings *server, orr_error *error) {
    return read_secret(server, TICKET_KEY, &gate->ticket_key, error) &&
           (gate->ticket_key.size >= TICKET_KEY_BYTES_MIN ||
            FAIL(error, "the ticket key has %zu bytes, and HS256 needs at least %d; try `openssl rand -hex 32`",
                 gate->ticket_key.size, TICKET_KEY_BYTES_MIN));
}

/* `ORRERY_PASSWORD=$MISSPELT orrery serve` was meant to be locked. */
static bool check_empty_variables(const server_settings *server, orr_error *error) {
    if (secrets_given(server) || strcmp(server->join_access, "auto") != 0) return true;
    for (secret_kind kind = 0; kind < SECRET_KINDS; kind++)
        if (getenv(sources[kind].variable))
            return FAIL(error, "%s is empty; give it a secret, or unset it to let anyone in", sources[kind].variable);
    return true;
}

bool gate_check_rereadable(const server_settings *server, orr_error *error) {
    for (secret_kind kind = 0; kind < SECRET_KINDS; kind++) {
        const char *path = file_of(server, kind);
        if (!file_check_rereadable(path, error) || !systemd_check_secret(path, sources[kind].variable, error))
            return false;
    }
    return true;
}

gate *gate_create(const server_settings *server, orr_error *error) {
    if (sodium_init() < 0) abort();
    gate *gate = mem_alloc(1, sizeof *gate);
    gate->players = secrets_asked(server, false);
    gate->spectators = secrets_asked(server, true);
    bool loaded = check_empty_variables(server, error);
    for (secret_kind kind = 0; loaded && kind < SECRET_KINDS; kind++)
        if ((gate->players | gate->spectators) & ONLY(kind))
            loaded =
                kind == TICKET_KEY ? load_ticket_key(gate, server, error) : load_password(gate, server, kind, error);
    if (loaded) return gate;
    gate_destroy(gate);
    return NULL;
}

void gate_destroy(gate *gate) {
    if (!gate) return;
    secret_free(&gate->ticket_key);
    sodium_memzero(gate, sizeof *gate);
    free(gate);
}

/* ---- Admitting ---- */

static secret_set asked_of(const gate *gate, const gate_request *request) {
    return request->spectate ? gate->spectators : gate->players;
}

/* Our page has one field for both, and sends a ticket in both. */
bool gate_tries_password(const gate *gate, const gate_request *request) {
    secret_set asked = asked_of(gate, request);
    if (!(asked & PASSWORDS) || !has_text(request->password)) return false;
    return !(asked & ONLY(TICKET_KEY)) || !has_text(request->ticket) || strcmp(request->password, request->ticket) != 0;
}

static secret_set passwords_matched(const gate *gate, const char *given) {
    uint8_t hash[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(hash, (const uint8_t *)given, strlen(given));
    secret_set matched = 0;
    for (secret_kind kind = PASSWORD; kind <= SPECTATOR_PASSWORD; kind++)
        if (crypto_verify_32(hash, gate->passwords[kind]) == 0) matched |= ONLY(kind);
    return matched;
}

static bool explain_refusal(const gate *gate, const gate_request *request, orr_error *error) {
    secret_set asked = asked_of(gate, request);
    if (gate_tries_password(gate, request)) return FAIL(error, "the password is wrong");
    return FAIL(error, "%s here needs %s", request->spectate ? "watching" : "playing",
                !(asked & PASSWORDS)       ? "a ticket"
                : asked & ONLY(TICKET_KEY) ? "a password or a ticket"
                                           : "a password");
}

/* A ticket is read even where it is not asked for, since it says who the user is. */
bool gate_admit(const gate *gate, const gate_request *request, gate_pass *pass, orr_error *error) {
    secret_set asked = asked_of(gate, request), shown = 0;
    *pass = (gate_pass){0};
    bool has_ticket = gate->ticket_key.size > 0 && has_text(request->ticket);
    if (has_ticket && ticket_verify(request->ticket, &gate->ticket_key, (double)time(NULL), &pass->ticket, error)) {
        if (request->spectate || pass->ticket.may_play || FAIL(error, "the ticket is for watching only"))
            shown = ONLY(TICKET_KEY);
    }
    bool for_watching = shown && !pass->ticket.may_play;
    if (gate_tries_password(gate, request)) shown |= passwords_matched(gate, request->password);
    if (asked && !(asked & shown))
        return has_ticket && (asked & ONLY(TICKET_KEY)) ? false : explain_refusal(gate, request, error);

    if (!(shown & ONLY(TICKET_KEY))) pass->ticket = (ticket){0};
    pass->password_right = asked & shown & PASSWORDS;
    pass->ticket_optional = !asked || pass->password_right;
    pass->sees_all = for_watching || (request->spectate && (shown & PASSWORDS) && !(shown & gate->players & PASSWORDS));
    return true;
}
