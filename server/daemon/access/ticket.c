#include "server/daemon/access/ticket.h"

#include <math.h>
#include <sodium.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/utf8.h"
#include "proto/json/reader.h"

/* A backend's clock may run a little ahead of ours. Expiry gets no such allowance. */
#define NOT_BEFORE_LEEWAY_S 60
/* In seconds this is the year 5138, and in milliseconds 1973. */
#define TIME_MAX_S 1e11
#define AUDIENCE "orrery"
#define MALFORMED "the ticket is malformed: "
#define BASE64URL "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
#define SIGNATURE_LENGTH 43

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

/* The UTF-16 unit of the \u escape at `text`, or -1. */
static long escaped_unit(const char *text) {
    char digits[5] = "";
    if (text[0] != '\\' || text[1] != 'u' || strspn(text + 2, "0123456789abcdefABCDEF") < 4) return -1;
    return strtol(memcpy(digits, text + 2, 4), NULL, 16);
}

static bool is_surrogate(long unit, long first) {
    return unit >= first && unit < first + 0x400;
}

/* A backend that cuts a name to length may cut an emoji in half, as UTF-16 or as UTF-8. JSON allows the first and our
 * reader neither, and the user could do nothing about it, so the half becomes U+FFFD or '?'. So does a NUL. */
static void mend_cut_characters(char *json) {
    for (size_t size; *json; json += size) {
        long unit = escaped_unit(json);
        if (is_surrogate(unit, 0xd800) && is_surrogate(escaped_unit(json + 6), 0xdc00)) {
            size = 12;
        } else if (unit == 0 || is_surrogate(unit, 0xd800) || is_surrogate(unit, 0xdc00)) {
            memcpy(json + 2, (char[]){'f', 'f', 'f', 'd'}, 4);
            size = 6;
        } else if (json[0] == '\\' && json[1] == '\\') {
            size = 2;
        } else if (!(size = utf8_decode(json, strnlen(json, 4), &(uint32_t){0}))) {
            *json = '?';
        }
    }
}

/* NULL unless it is an object with nothing doubtful in it, such as a repeated key. */
static const json_node *parse_part(const char *text, const char *end, arena *arena) {
    uint8_t bytes[TICKET_BYTES_MAX] = {0};
    size_t size;
    if (!decode_base64url(text, end, bytes, sizeof bytes - 1, &size)) return NULL;
    mend_cut_characters((char *)bytes);
    problems problems = {0};
    const json_node *node = json_parse(bytes, size, NULL, arena, &problems);
    bool sound = node && node->type == JSON_OBJECT && problems.count == 0;
    problems_free(&problems);
    return sound ? node : NULL;
}

/* Many libraries write null for a claim that was not set. */
static const json_node *claim(const json_node *object, const char *name) {
    const json_node *node = json_member(object, name);
    return node && node->type != JSON_NULL ? node : NULL;
}

static bool is_text(const json_node *node, const char *text) {
    return node && node->type == JSON_TEXT && strcmp(node->text, text) == 0;
}

static bool check_header(const json_node *header, orr_error *error) {
    if (!is_text(claim(header, "alg"), "HS256")) return FAIL(error, "the ticket's 'alg' must be HS256");
    if (claim(header, "crit")) return FAIL(error, "the ticket has a 'crit' header, and no extension is known");
    return true;
}

static bool read_times(const json_node *claims, double now_s, ticket *ticket, orr_error *error) {
    const json_node *expiry = claim(claims, "exp");
    const json_node *start = claim(claims, "nbf");
    if (!expiry || expiry->type != JSON_NUMBER) return FAIL(error, "the ticket needs 'exp', in seconds since 1970");
    if (expiry->number > TIME_MAX_S) return FAIL(error, "the ticket's 'exp' must be in seconds, not milliseconds");
    if (now_s >= expiry->number) return FAIL(error, "the ticket has expired");
    if (start && (start->type != JSON_NUMBER || start->number > TIME_MAX_S))
        return FAIL(error, "the ticket's 'nbf' must be in seconds since 1970");
    if (start && now_s + NOT_BEFORE_LEEWAY_S < start->number) return FAIL(error, "the ticket is not valid yet");
    const json_node *issue = claim(claims, "iat");
    if (issue && issue->type == JSON_NUMBER && issue->number <= TIME_MAX_S) ticket->issued_s = issue->number;
    ticket->expires_s = expiry->number;
    return true;
}

static bool check_audience(const json_node *claims, orr_error *error) {
    const json_node *audience = claim(claims, "aud");
    if (!audience || is_text(audience, AUDIENCE)) return true;
    for (const json_node *item = audience->type == JSON_ARRAY ? audience->first : NULL; item; item = item->next)
        if (is_text(item, AUDIENCE)) return true;
    return FAIL(error, "the ticket has an 'aud' that does not name \"" AUDIENCE "\"");
}

static bool copy_text(const json_node *claims, const char *name, char *text, size_t size, orr_error *error) {
    const json_node *node = claim(claims, name);
    size_t length = node && node->type == JSON_TEXT ? strlen(node->text) : 0;
    if (length == 0 || length >= size)
        return FAIL(error, "the ticket needs '%s', a string of 1 to %zu bytes", name, size - 1);
    memcpy(text, node->text, length + 1);
    return true;
}

static bool read_user(const json_node *claims, ticket *ticket, orr_error *error) {
    const char *name = claim(claims, "user") ? "user" : "sub";
    if (!copy_text(claims, name, ticket->user, sizeof ticket->user, error)) return false;
    const orr_field *field = orr_schema_find(orr_command_schema(ORR_CMD_JOIN), "user");
    return orr_field_check(field, (orr_value){.type = ORR_TEXT, .text = ticket->user}, error) ||
           FAIL_AT(error, "the ticket's '%s'", name);
}

static bool read_role(const json_node *claims, ticket *ticket, orr_error *error) {
    const json_node *role = claim(claims, "role");
    ticket->may_play = is_text(role, "player");
    return ticket->may_play || is_text(role, "spectator") ||
           FAIL(error, "the ticket needs 'role', which is \"player\" or \"spectator\"");
}

static bool read_name(const json_node *claims, ticket *ticket, orr_error *error) {
    const json_node *name = claim(claims, "name");
    if (!name) return true;
    if (name->type != JSON_TEXT) return FAIL(error, "the ticket's 'name' must be a string");
    size_t size = strnlen(name->text, sizeof ticket->name - 1);
    while (!utf8_valid((const uint8_t *)name->text, size)) size--;
    memcpy(ticket->name, name->text, size);
    if (!utf8_is_printable(ticket->name)) utf8_make_printable(ticket->name);
    return true;
}

/* Some backends can write a claim only as a string. */
static bool read_team(const json_node *claims, ticket *ticket, orr_error *error) {
    const json_node *team = claim(claims, "team");
    if (!team) return true;
    double most = orr_schema_find(orr_command_schema(ORR_CMD_JOIN), "team")->max;
    bool in_digits = team->type == JSON_TEXT && !team->text[strspn(team->text, "0123456789")];
    double number = in_digits ? strtod(team->text, NULL) : team->type == JSON_NUMBER ? team->number : -1;
    if (number < 0 || number > most || number != floor(number))
        return FAIL(error, "the ticket's 'team' must be a whole number from 0 to %g", most);
    ticket->team = (int64_t)number;
    return true;
}

static bool check_form(const char *text, orr_error *error) {
    if (strlen(text) > TICKET_BYTES_MAX) return FAIL(error, MALFORMED "it is over %d bytes", TICKET_BYTES_MAX);
    const char *first_dot = strchr(text, '.'), *last_dot = strrchr(text, '.');
    if (!first_dot || strchr(first_dot + 1, '.') != last_dot)
        return FAIL(error, MALFORMED "it is not a JWT of three parts");
    if (text[strspn(text, BASE64URL ".")]) return FAIL(error, MALFORMED "its parts must be base64url, without padding");
    if (!last_dot[1]) return FAIL(error, MALFORMED "it is not signed");
    return strlen(last_dot + 1) == SIGNATURE_LENGTH ||
           FAIL(error, MALFORMED "its signature has been cut off, or is not HS256");
}

bool ticket_verify(const char *text, const buffer *key, double now_s, ticket *ticket, orr_error *error) {
    *ticket = (struct ticket){0};
    if (!check_form(text, error)) return false;
    const char *first_dot = text + strcspn(text, "."), *last_dot = text + strlen(text) - SIGNATURE_LENGTH - 1;
    if (!is_signed(text, last_dot, key)) return FAIL(error, "the ticket is not signed with this server's HS256 key");

    arena arena = {0};
    const json_node *header = parse_part(text, first_dot, &arena);
    const json_node *claims = parse_part(first_dot + 1, last_dot, &arena);
    bool valid = ((header && claims) || FAIL(error, MALFORMED "its header and claims must be JSON objects")) &&
                 check_header(header, error) && copy_text(claims, "room", ticket->room, sizeof ticket->room, error) &&
                 read_times(claims, now_s, ticket, error) && check_audience(claims, error) &&
                 read_user(claims, ticket, error) && read_role(claims, ticket, error) &&
                 read_name(claims, ticket, error) && read_team(claims, ticket, error) &&
                 (!claim(claims, "game_server") ||
                  copy_text(claims, "game_server", ticket->game_server, sizeof ticket->game_server, error));
    arena_free(&arena);
    return valid;
}
