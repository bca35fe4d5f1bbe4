/* A rehearsal of the search, which backtracks in the same order as Lua and counts its steps. A bound from the pattern's
 * shape alone would refuse ordinary patterns. Where Lua would raise an error, such as for a malformed pattern, this
 * only has to stay within the bytes. */
#include "server/game/mode/pattern_cost.h"

#include <ctype.h>
#include <string.h>

enum { CAPTURES_MAX = 32, DEPTH_MAX = 220 }; /* Lua gives up before either is passed. */

typedef struct rehearsal {
    const char *text, *text_end, *pattern_end;
    int64_t steps_left;
    struct capture {
        const char *start, *end; /* `end` is NULL while it is open. */
    } captures[CAPTURES_MAX];
    int capture_count, depth;
} rehearsal;

/* ---- Items that match one character ---- */

static bool in_class(unsigned char character, unsigned char letter) {
    static const char letters[] = "acdglpsuwx";
    static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                        ispunct, isspace, isupper, isalnum, isxdigit};
    const char *found = letter ? strchr(letters, tolower(letter)) : NULL;
    if (!found) return character == letter;
    return (tests[found - letters](character) != 0) != (isupper(letter) != 0);
}

static bool in_set(unsigned char character, const char *set, const char *end) {
    bool inverted = set[1] == '^';
    const unsigned char *close = (const unsigned char *)end - 1;
    for (const unsigned char *at = (const unsigned char *)set + 1 + inverted; at < close; at++) {
        bool range = *at != '%' && at + 2 < close && at[1] == '-';
        if (*at == '%' ? in_class(character, at[1]) : *at <= character && character <= at[range ? 2 : 0])
            return !inverted;
        at += range ? 2 : *at == '%';
    }
    return inverted;
}

/* NULL if the item is not finished. */
static const char *item_end(const rehearsal *self, const char *item) {
    const char *at = item + 1 + (*item == '%');
    if (*item == '[') {
        at += *at == '^';
        do at += at < self->pattern_end && *at == '%' ? 2 : 1;
        while (at < self->pattern_end && *at != ']');
        at++;
    }
    return at <= self->pattern_end ? at : NULL;
}

static bool item_takes(rehearsal *self, const char *at, const char *item, const char *end) {
    self->steps_left -= 1 + (end - item) / 4;
    if (at == self->text_end || self->steps_left < 0) return false;
    if (*item == '[') return in_set((unsigned char)*at, item, end);
    return *item == '%' ? in_class((unsigned char)*at, (unsigned char)item[1]) : *item == '.' || *item == *at;
}

/* ---- Matching. Each function gives where its part of the text ends, or NULL. ---- */

static const char *match_rest(rehearsal *self, const char *at, const char *item);

static const char *match_repeat(rehearsal *self, const char *at, const char *item, const char *end) {
    const char *found = NULL;
    if (*end == '-') {
        while (!(found = match_rest(self, at, end + 1)) && item_takes(self, at, item, end)) at++;
        return found;
    }
    ptrdiff_t count = 0;
    while ((*end != '?' || count == 0) && item_takes(self, at + count, item, end)) count++;
    for (; !found && count >= (*end == '+'); count--) found = match_rest(self, at + count, end + 1);
    return found;
}

static const char *match_capture(rehearsal *self, const char *at, const char *item) {
    int count = self->capture_count, index = count;
    if (*item == ')') do
            index--;
        while (index >= 0 && self->captures[index].end);
    if (index < 0 || index == CAPTURES_MAX) return NULL;
    if (*item == '(') self->captures[self->capture_count++].start = at;
    self->captures[index].end = *item == ')' ? at : NULL;
    const char *found = match_rest(self, at, item + 1);
    self->captures[index].end = NULL;
    self->capture_count = count;
    return found;
}

static const char *match_balanced(rehearsal *self, const char *at, char open, char close) {
    if (at == self->text_end || *at != open) return NULL;
    for (int64_t depth = 1; ++at < self->text_end; self->steps_left--) {
        depth += *at == close ? -1 : *at == open;
        if (depth == 0) return at + 1;
    }
    return NULL;
}

static const char *match_again(rehearsal *self, const char *at, int index) {
    if (index < 0 || index >= self->capture_count || !self->captures[index].end) return NULL;
    ptrdiff_t size = self->captures[index].end - self->captures[index].start;
    self->steps_left -= size / 16;
    return size <= self->text_end - at && !memcmp(at, self->captures[index].start, (size_t)size) ? at + size : NULL;
}

static const char *match_frontier(const rehearsal *self, const char *at, const char *set, const char *end) {
    unsigned char before = at > self->text ? (unsigned char)at[-1] : 0;
    unsigned char after = at < self->text_end ? (unsigned char)*at : 0;
    return !in_set(before, set, end) && in_set(after, set, end) ? at : NULL;
}

static const char *match_items(rehearsal *self, const char *at, const char *item) {
    for (const char *end; at && item < self->pattern_end; item = end) {
        if (*item == '(' || *item == ')') return match_capture(self, at, item);
        if (*item == '$' && item + 1 == self->pattern_end) return at == self->text_end ? at : NULL;
        if (!(end = item_end(self, item)) || (self->steps_left -= 1 + (end - item) / 4) < 0) return NULL;
        int escaped = *item == '%' ? item[1] : 0;
        if (escaped == 'b') {
            if (self->pattern_end - end < 2) return NULL;
            at = match_balanced(self, at, end[0], end[1]);
            end += 2;
        } else if (escaped == 'f') {
            if (*end != '[' || !(end = item_end(self, end))) return NULL;
            self->steps_left -= end - item;
            at = match_frontier(self, at, item + 2, end);
        } else if (escaped >= '0' && escaped <= '9') {
            at = match_again(self, at, escaped - '1');
        } else if (!*end || !strchr("*+-?", *end)) {
            at = item_takes(self, at, item, end) ? at + 1 : NULL;
        } else if (item_takes(self, at, item, end)) {
            return match_repeat(self, at, item, end);
        } else if (*end++ == '+') {
            return NULL;
        }
    }
    return at;
}

static const char *match_rest(rehearsal *self, const char *at, const char *item) {
    if (self->depth == DEPTH_MAX) self->steps_left = -1;
    if (--self->steps_left < 0) return NULL;
    self->depth++;
    const char *found = match_items(self, at, item);
    self->depth--;
    return found;
}

int64_t pattern_cost(const pattern_search *search, int64_t limit) {
    rehearsal self = {search->text, search->text + search->text_size, search->pattern + search->pattern_size, limit};
    bool anchored = search->anchors && *search->pattern == '^';
    const char *last_end = NULL;
    int64_t matches = 0;
    for (size_t at = search->start; at <= search->text_size && matches < search->matches_max && self.steps_left >= 0;) {
        const char *end = match_rest(&self, self.text + at, search->pattern + anchored);
        if (anchored) break;
        bool found = end && end != last_end;
        matches += found;
        at = found ? (size_t)(end - self.text) : at + 1;
        if (found) last_end = end;
    }
    return limit - self.steps_left;
}
