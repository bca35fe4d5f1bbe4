#include "server/daemon/access/seats.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/memory.h"

#define NONCE_BYTES 16
#define DISMISSALS_KEPT 64

_Static_assert(STORE_SECRET_BYTES == crypto_auth_hmacsha256_KEYBYTES, "the secret is the key");
_Static_assert(SEAT_TOKEN_SIZE == 2 * crypto_auth_hmacsha256_BYTES + 1, "a token is the hash in hexadecimal");

/* Seats are saved in the log, which people share, so an address is encrypted there. */
typedef struct sealed_origin {
    uint8_t nonce[crypto_secretbox_NONCEBYTES], box[crypto_secretbox_MACBYTES + sizeof(seat_origin)];
} sealed_origin;

/* All but the token is saved, and without the secret that is no help in making one. */
typedef struct seat {
    int64_t ship, tick;
    char nonce[2 * NONCE_BYTES + 1];
    char token[SEAT_TOKEN_SIZE];
    seat_origin origin;
    sealed_origin sealed;
} seat;

#define DIRECTED "directed "

/* Ids are reused, so its tick and a hash of its name tell it from an earlier ship and from a later one. */
typedef struct directed_ship {
    int64_t ship, tick;
    uint64_t name_hash;
} directed_ship;

typedef struct dismissal {
    char token[SEAT_TOKEN_SIZE];
    wire_error reason;
} dismissal;

struct seats {
    uint8_t secret[STORE_SECRET_BYTES], origin_key[crypto_secretbox_KEYBYTES];
    char *room;
    recorder *recorder;
    seat *items;
    size_t count, capacity;
    directed_ship *directed;
    size_t directed_count, directed_capacity;
    dismissal *dismissals; /* A ring, or NULL until the first. */
    size_t dismissal_total;
    bool changed;
};

static const seat *add_seat(seats *seats, seat seat) {
    char *subject = mem_format("seat %" PRId64 " %" PRId64 " %s %s", seat.ship, seat.tick, seat.nonce, seats->room);
    uint8_t hash[crypto_auth_hmacsha256_BYTES];
    crypto_auth_hmacsha256(hash, (const uint8_t *)subject, strlen(subject), seats->secret);
    sodium_bin2hex(seat.token, sizeof seat.token, hash, sizeof hash);
    free(subject);

    seats_release(seats, seat.ship);
    seats->items = mem_grow(seats->items, &seats->capacity, seats->count + 1, sizeof *seats->items);
    seats->items[seats->count] = seat;
    seats->changed = true;
    return &seats->items[seats->count++];
}

static bool parse_seat(const seats *seats, const char *line, seat *seat) {
    char *rest;
    seat->ship = strtoll(line, &rest, 10);
    seat->tick = strtoll(rest, &rest, 10);
    if (*rest != ' ' || strspn(rest + 1, "0123456789abcdef") != sizeof seat->nonce - 1) return false;
    memcpy(seat->nonce, rest + 1, sizeof seat->nonce - 1);
    rest += sizeof seat->nonce;
    sealed_origin *sealed = &seat->sealed;
    if (*rest == ' ' &&
        sodium_hex2bin((uint8_t *)sealed, sizeof *sealed, rest + 1, strcspn(rest + 1, "\n"), NULL, NULL, NULL) == 0 &&
        crypto_secretbox_open_easy((uint8_t *)&seat->origin, sealed->box, sizeof sealed->box, sealed->nonce,
                                   seats->origin_key) != 0)
        seat->origin = (seat_origin){0};
    return true;
}

static uint64_t hash_name(const orr_entity *ship) {
    uint8_t hash[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(hash, (const uint8_t *)ship->ship.name, strlen(ship->ship.name));
    uint64_t start;
    memcpy(&start, hash, sizeof start);
    return start;
}

static directed_ship *find_directed(const seats *seats, int64_t ship) {
    for (size_t i = 0; i < seats->directed_count; i++)
        if (seats->directed[i].ship == ship) return &seats->directed[i];
    return NULL;
}

bool seats_is_directed(const seats *seats, int64_t ship) {
    return find_directed(seats, ship) != NULL;
}

size_t seats_directed_count(const seats *seats) {
    return seats->directed_count;
}

void seats_remove_directed(seats *seats, int64_t ship) {
    directed_ship *listed = find_directed(seats, ship);
    if (!listed) return;
    *listed = seats->directed[--seats->directed_count];
    seats->changed = true;
}

void seats_add_directed(seats *seats, const orr_entity *ship, int64_t tick) {
    seats_remove_directed(seats, ship->id);
    seats->directed =
        mem_grow(seats->directed, &seats->directed_capacity, seats->directed_count + 1, sizeof *seats->directed);
    seats->directed[seats->directed_count++] = (directed_ship){ship->id, tick, hash_name(ship)};
    seats->changed = true;
}

static void restore_directed(seats *seats, const char *fields, const orr_world *world) {
    char *rest;
    int64_t id = strtoll(fields, &rest, 10), tick = strtoll(rest, &rest, 10);
    orr_entity ship;
    if (tick < orr_world_tick(world) && orr_world_ship(world, id, &ship) &&
        strtoull(rest, NULL, 16) == hash_name(&ship))
        seats_add_directed(seats, &ship, tick);
}

/* A seat from the moments that a crash took with it is newer than the world, whose ship of that id is another's. */
static void restore(seats *seats, const char *saved, const orr_world *world) {
    for (const char *line = saved, *end; (end = strchr(line, '\n')); line = end + 1) {
        if (strncmp(line, DIRECTED, strlen(DIRECTED)) == 0) restore_directed(seats, line + strlen(DIRECTED), world);
        seat seat = {0};
        orr_entity ship;
        if (parse_seat(seats, line, &seat) && seat.tick < orr_world_tick(world) &&
            orr_world_ship(world, seat.ship, &ship) && !ship.ship.bot)
            add_seat(seats, seat);
    }
}

seats *seats_create(const uint8_t *secret, const char *room, recorder *recorder, const char *saved,
                    const orr_world *world) {
    if (sodium_init() < 0) abort();
    seats *seats = mem_alloc(1, sizeof *seats);
    if (secret)
        memcpy(seats->secret, secret, sizeof seats->secret);
    else
        randombytes_buf(seats->secret, sizeof seats->secret);
    crypto_kdf_derive_from_key(seats->origin_key, sizeof seats->origin_key, 0, "origins ", seats->secret);
    seats->room = mem_text(room);
    seats->recorder = recorder;
    if (saved) restore(seats, saved, world);
    seats->changed = true; /* Those that were dropped must not come back after another crash. */
    return seats;
}

void seats_destroy(seats *seats) {
    if (!seats) return;
    sodium_memzero(seats->secret, sizeof seats->secret);
    sodium_memzero(seats->origin_key, sizeof seats->origin_key);
    free(seats->items);
    free(seats->directed);
    free(seats->dismissals);
    free(seats->room);
    free(seats);
}

void seats_issue(seats *seats, int64_t ship, int64_t tick, char token[SEAT_TOKEN_SIZE]) {
    seat seat = {.ship = ship, .tick = tick};
    uint8_t nonce[NONCE_BYTES];
    randombytes_buf(nonce, sizeof nonce);
    sodium_bin2hex(seat.nonce, sizeof seat.nonce, nonce, sizeof nonce);
    memcpy(token, add_seat(seats, seat)->token, SEAT_TOKEN_SIZE);
}

int64_t seats_claim(const seats *seats, const char *token) {
    if (!token || strlen(token) != SEAT_TOKEN_SIZE - 1) return 0;
    for (size_t i = 0; i < seats->count; i++)
        if (crypto_verify_64((const uint8_t *)seats->items[i].token, (const uint8_t *)token) == 0)
            return seats->items[i].ship;
    return 0;
}

static seat *find_seat(const seats *seats, int64_t ship) {
    for (size_t i = 0; i < seats->count; i++)
        if (seats->items[i].ship == ship) return &seats->items[i];
    return NULL;
}

bool seats_held(const seats *seats, int64_t ship) {
    return find_seat(seats, ship) != NULL;
}

seat_origin seats_origin(const seats *seats, int64_t ship) {
    const seat *seat = find_seat(seats, ship);
    return seat ? seat->origin : (seat_origin){0};
}

void seats_set_origin(seats *seats, int64_t ship, seat_origin origin) {
    seat *seat = find_seat(seats, ship);
    if (!seat || memcmp(&seat->origin, &origin, sizeof origin) == 0) return;
    seat->origin = origin;
    randombytes_buf(seat->sealed.nonce, sizeof seat->sealed.nonce);
    crypto_secretbox_easy(seat->sealed.box, (const uint8_t *)&origin, sizeof origin, seat->sealed.nonce,
                          seats->origin_key);
    seats->changed = true;
}

void seats_release(seats *seats, int64_t ship) {
    seat *seat = find_seat(seats, ship);
    if (!seat) return;
    *seat = seats->items[--seats->count];
    seats->changed = true;
}

void seats_keep_reason(seats *seats, int64_t ship, const wire_error *reason) {
    const seat *seat = find_seat(seats, ship);
    if (!seat) return;
    if (!seats->dismissals) seats->dismissals = mem_alloc(DISMISSALS_KEPT, sizeof *seats->dismissals);
    dismissal *kept = &seats->dismissals[seats->dismissal_total++ % DISMISSALS_KEPT];
    memcpy(kept->token, seat->token, sizeof kept->token);
    kept->reason = *reason;
}

bool seats_take_reason(seats *seats, const char *token, wire_error *reason) {
    for (size_t i = 0; seats->dismissals && strlen(token) == SEAT_TOKEN_SIZE - 1 && i < DISMISSALS_KEPT; i++) {
        dismissal *kept = &seats->dismissals[i];
        if (crypto_verify_64((const uint8_t *)kept->token, (const uint8_t *)token) != 0) continue;
        *reason = kept->reason;
        *kept = (dismissal){0};
        return true;
    }
    return false;
}

void seats_save(seats *seats) {
    if (!seats->changed || !seats->recorder) return;
    buffer text = {0};
    for (size_t i = 0; i < seats->count; i++) {
        const seat *seat = &seats->items[i];
        char origin[2 * sizeof seat->sealed + 1];
        buffer_format(&text, "%" PRId64 " %" PRId64 " %s %s\n", seat->ship, seat->tick, seat->nonce,
                      sodium_bin2hex(origin, sizeof origin, (const uint8_t *)&seat->sealed, sizeof seat->sealed));
    }
    for (size_t i = 0; i < seats->directed_count; i++) {
        const directed_ship *listed = &seats->directed[i];
        buffer_format(&text, DIRECTED "%" PRId64 " %" PRId64 " %" PRIx64 "\n", listed->ship, listed->tick,
                      listed->name_hash);
    }
    recorder_keep_memo(seats->recorder, MEMO_SEATS, buffer_text(&text));
    buffer_free(&text);
    seats->changed = false;
}
