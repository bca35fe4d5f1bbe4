#include "base/nearest.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Unlike tolower, it does not depend on the locale. */
static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool same_letter(char a, char b) {
    return lower(a) == lower(b);
}

/* Insertions, deletions, replacements and swaps of neighbours, whatever the case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t a_length = strnlen(a, ORR_KEY_SIZE), b_length = strnlen(b, ORR_KEY_SIZE);
    size_t rows[3][ORR_KEY_SIZE + 1];
    for (size_t j = 0; j <= b_length; j++) rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            row[j] = least(least(row[j - 1], above[j]) + 1, above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

static const char *last_part(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

void nearest_offer(nearest *search, const char *name) {
    /* The right name in the wrong section counts as two and a half slips. */
    size_t misplaced = 2 * edit_distance(last_part(search->wanted), last_part(name)) + 5;
    size_t half_slips = least(2 * edit_distance(search->wanted, name), misplaced);
    size_t length = strlen(last_part(search->wanted));
    bool close = half_slips <= length || half_slips <= 2 || (misplaced == 5 && length > 0);
    if (!close || (search->hint[0] && half_slips >= search->distance)) return;
    search->distance = half_slips;
    snprintf(search->hint, sizeof search->hint, "; did you mean '%s'?", name);
}

void nearest_offer_all(nearest *search, const char *const *names) {
    for (; names && *names; names++) nearest_offer(search, *names);
}
