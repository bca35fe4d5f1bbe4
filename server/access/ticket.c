#include "server/access/ticket.h"

#include <sodium.h>

#include "base/error.h"
#include "proto/json/reader.h"

/* A backend's clock may run a little ahead of ours. Expiry gets no such allowance. */
#define NOT_BEFORE_LEEWAY_S 60
#define AUDIENCE "orrery"

static bool decode_base64url(const char *text, const char *end, uint8_t *bytes, size_t capacity, size_t *size) {
    return sodium_base642bin(bytes, capacity, text, (size_t)(end - text), NULL, size, NULL,
                             sodium_base64_VARIANT_URLSAFE_NO_PADDING) == 0;
}

static bool is_signed(const char *text, const char *last_dot, const buffer *key) {
    uint8_t given[crypto_auth_hmacsha256_BYTES], expected[sizeof given];
    size_t size;
    if (!decode_base64url(last_dot + 1, strchr(last_dot, '\0'), given, sizeof given, &size) || size != sizeof given)
        return false;
    crypto_auth_hmacsha256_state state;
    crypto_auth_hmacsha256_init(&state, key->data, key->size);
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)text, (size_t)(last_dot - text));
    crypto_auth_hmacsha256_final(&state, expected);
    return crypto_verify_32(given, expected) == 0;
}

/* NULL unless it is an object with nothing doubtful in it, such as a repeated key. */
static const json_node *parse_part(const char *text, const char *end, arena *arena) {
    uint8_t bytes[TICKET_BYTES_MAX];
    size_t size;
    if (!decode_base64url(text, end, bytes, sizeof bytes, &size)) return NULL;
    problems problems = {0};
    const json_node *node = json_parse(bytes, size, NULL, arena, &problems);
    bool sound = node && node->type == JSON_OBJECT && problems.count == 0;
    problems_free(&problems);
    return sound ? node : NULL;
}

static bool is_text(const json_node *node, const char *text) {
    return node && node->type == JSON_TEXT && strcmp(node->text, text) == 0;
}

static bool check_header(const json_node *header, orr_error *error) {
    if (!is_text(json_member(header, "alg"), "HS256")) return FAIL(error, "the ticket's 'alg' must be HS256");
    if (json_member(header, "crit")) return FAIL(error, "the ticket has a 'crit' header, and no extension is known");
    return true;
}

static bool check_times(const json_node *claims, double now_s, orr_error *error) {
    const json_node *expiry = json_member(claims, "exp");
    const json_node *start = json_member(claims, "nbf");
    if (!expiry || expiry->type != JSON_NUMBER) return FAIL(error, "the ticket needs 'exp', in seconds since 1970");
    if (now_s >= expiry->number) return FAIL(error, "the ticket has expired");
    if (start && start->type != JSON_NUMBER) return FAIL(error, "the ticket's 'nbf' must be in seconds since 1970");
    if (start && now_s + NOT_BEFORE_LEEWAY_S < start->number) return FAIL(error, "the ticket is not valid yet");
    return true;
}

static bool check_audience(const json_node *claims, orr_error *error) {
    const json_node *audience = json_member(claims, "aud");
    if (!audience || is_text(audience, AUDIENCE)) return true;
    for (const json_node *item = audience->type == JSON_ARRAY ? audience->first : NULL; item; item = item->next)
        if (is_text(item, AUDIENCE)) return true;
    return FAIL(error, "the ticket has an 'aud' that does not name \"" AUDIENCE "\"");
}

static bool copy_text(const json_node *claims, const char *name, char *text, size_t size, orr_error *error) {
    const json_node *node = json_member(claims, name);
    size_t length = node && node->type == JSON_TEXT ? strlen(node->text) : 0;
    if (length == 0 || length >= size)
        return FAIL(error, "the ticket needs '%s', a string of 1 to %zu bytes", name, size - 1);
    memcpy(text, node->text, length + 1);
    return true;
}

static bool read_user(const json_node *claims, ticket *ticket, orr_error *error) {
    const char *name = json_member(claims, "user") ? "user" : "sub";
    if (!copy_text(claims, name, ticket->user, sizeof ticket->user, error)) return false;
    const orr_field *field = orr_schema_find(orr_command_schema(ORR_CMD_JOIN), "user");
    return orr_field_check(field, (orr_value){.type = ORR_TEXT, .text = ticket->user}, error) ||
           FAIL_AT(error, "the ticket's '%s'", name);
}

static bool read_role(const json_node *claims, ticket *ticket, orr_error *error) {
    const json_node *role = json_member(claims, "role");
    ticket->may_play = is_text(role, "player");
    return ticket->may_play || is_text(role, "spectator") ||
           FAIL(error, "the ticket needs 'role', which is \"player\" or \"spectator\"");
}

bool ticket_verify(const char *text, const buffer *key, double now_s, ticket *ticket, orr_error *error) {
    if (strlen(text) > TICKET_BYTES_MAX) return FAIL(error, "the ticket is over %d bytes", TICKET_BYTES_MAX);
    const char *first_dot = strchr(text, '.');
    const char *last_dot = first_dot ? strchr(first_dot + 1, '.') : NULL;
    if (!last_dot || strchr(last_dot + 1, '.')) return FAIL(error, "the ticket is not a JWT of three parts");
    if (!is_signed(text, last_dot, key)) return FAIL(error, "the ticket is not signed with this server's HS256 key");

    arena arena = {0};
    const json_node *header = parse_part(text, first_dot, &arena);
    const json_node *claims = parse_part(first_dot + 1, last_dot, &arena);
    bool valid = ((header && claims) || FAIL(error, "the ticket's header and claims must be JSON objects")) &&
                 check_header(header, error) && check_times(claims, now_s, error) && check_audience(claims, error) &&
                 read_user(claims, ticket, error) && read_role(claims, ticket, error) &&
                 copy_text(claims, "room", ticket->room, sizeof ticket->room, error);
    arena_free(&arena);
    return valid;
}
