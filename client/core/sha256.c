#include "client/core/sha256.h"

enum { BLOCK = 64, ROUNDS = 64, WORDS = 8 };

/* The first 32 bits of the fractions of the square or cube roots of the first primes, by Newton's method. */
static void find_constants(uint32_t *words, size_t count, int degree) {
    for (int number = 2; count > 0; number++) {
        int divisor = 2;
        while (number % divisor != 0) divisor++;
        if (divisor < number) continue;
        double root = 2;
        for (int i = 0; i < 32; i++) root += (number / (degree == 2 ? root : root * root) - root) / degree;
        *words++ = (uint32_t)(uint64_t)(root * 0x1p32);
        count--;
    }
}

#define ROTATE(word, by) ((word) >> (by) | (word) << (32 - (by)))

static void compress(uint32_t state[WORDS], const uint32_t constants[ROUNDS], const uint8_t *block) {
    uint32_t w[ROUNDS];
    for (size_t i = 0; i < 16; i++, block += 4)
        w[i] = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 | (uint32_t)block[2] << 8 | block[3];
    for (size_t i = 16; i < ROUNDS; i++) {
        uint32_t far = w[i - 15], near = w[i - 2];
        w[i] = w[i - 16] + (ROTATE(far, 7) ^ ROTATE(far, 18) ^ far >> 3) + w[i - 7] +
               (ROTATE(near, 17) ^ ROTATE(near, 19) ^ near >> 10);
    }
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    for (size_t i = 0; i < ROUNDS; i++) {
        uint32_t first =
            h + (ROTATE(e, 6) ^ ROTATE(e, 11) ^ ROTATE(e, 25)) + ((e & f) ^ (~e & g)) + constants[i] + w[i];
        uint32_t second = (ROTATE(a, 2) ^ ROTATE(a, 13) ^ ROTATE(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + first;
        d = c, c = b, b = a, a = first + second;
    }
    uint32_t mixed[WORDS] = {a, b, c, d, e, f, g, h};
    for (size_t i = 0; i < WORDS; i++) state[i] += mixed[i];
}

void sha256_text(const uint8_t *bytes, size_t size, char hash[WIRE_HASH_SIZE]) {
    uint32_t state[WORDS], constants[ROUNDS];
    find_constants(state, WORDS, 2);
    find_constants(constants, ROUNDS, 3);
    size_t rest = size % BLOCK, whole = size - rest;
    for (size_t at = 0; at < whole; at += BLOCK) compress(state, constants, bytes + at);

    uint8_t tail[2 * BLOCK] = {0};
    size_t tail_size = rest + 1 + 8 <= BLOCK ? BLOCK : 2 * BLOCK;
    if (rest > 0) memcpy(tail, bytes + whole, rest);
    tail[rest] = 0x80;
    for (size_t i = 0; i < 8; i++) tail[tail_size - 1 - i] = (uint8_t)((uint64_t)size * 8 >> 8 * i);
    for (size_t at = 0; at < tail_size; at += BLOCK) compress(state, constants, tail + at);

    for (size_t i = 0; i < WIRE_HASH_SIZE - 1; i++) hash[i] = "0123456789abcdef"[state[i / 8] >> (28 - i % 8 * 4) & 15];
    hash[WIRE_HASH_SIZE - 1] = '\0';
}
