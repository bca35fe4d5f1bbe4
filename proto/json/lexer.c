#include "proto/json/lexer.h"

#include <ctype.h>

#include "base/utf8.h"

enum { NO_BREAK_SPACE = 0xa0, ZERO_WIDTH_SPACE = 0x200b, BYTE_ORDER_MARK = 0xfeff, NOT_UTF8 = 0x110000 };

static size_t peek(const lexer *lexer, uint32_t *character) {
    size_t size = utf8_decode(lexer->next, (size_t)(lexer->end - lexer->next), character);
    if (size == 0) *character = NOT_UTF8;
    return size ? size : 1;
}

static bool looking_at(const lexer *lexer, const char *text) {
    size_t length = strlen(text);
    return (size_t)(lexer->end - lexer->next) >= length && memcmp(lexer->next, text, length) == 0;
}

static bool at_line_end(const lexer *lexer) {
    return lexer->next == lexer->end || *lexer->next == '\n' || *lexer->next == '\r';
}

static uint32_t advance(lexer *lexer) {
    uint32_t character;
    lexer->next += peek(lexer, &character);
    if (character == '\n' || (character == '\r' && !looking_at(lexer, "\n"))) {
        lexer->place.line++;
        lexer->place.column = 1;
    } else if (character != BYTE_ORDER_MARK) {
        lexer->place.column++;
    }
    return character;
}

/* Beside JSON's own: what comes along when text is pasted from a web page, or files are joined. */
static bool at_space(const lexer *lexer) {
    uint32_t character;
    peek(lexer, &character);
    return character == ' ' || (character >= '\t' && character <= '\r') || character == NO_BREAK_SPACE ||
           character == ZERO_WIDTH_SPACE || character == BYTE_ORDER_MARK;
}

static bool at_comment(const lexer *lexer) {
    return *lexer->next == '#' || (*lexer->next == '/' && (looking_at(lexer, "//") || looking_at(lexer, "/*")));
}

static bool at_punctuation(const lexer *lexer) {
    return *lexer->next && strchr("{}[]:,", *lexer->next);
}

static void skip_comment(lexer *lexer) {
    if (!looking_at(lexer, "/*")) {
        while (!at_line_end(lexer)) advance(lexer);
        return;
    }
    place start = lexer->place;
    advance(lexer);
    advance(lexer);
    while (lexer->next < lexer->end && !looking_at(lexer, "*/")) advance(lexer);
    if (lexer->next == lexer->end) {
        problems_add(lexer->problems, start, "this comment is never closed with */");
        return;
    }
    advance(lexer);
    advance(lexer);
}

/* Takes what follows a backslash. Returns what is wrong with it, or NULL. */
static const char *scan_escape(lexer *lexer) {
    if (at_line_end(lexer)) return NULL;
    if (looking_at(lexer, "u0000")) return "text cannot hold \\u0000";
    uint32_t letter = advance(lexer);
    if (letter != 'u')
        return letter && letter < 0x80 && strchr("\"\\/bfnrt", (int)letter)
                   ? NULL
                   : "unknown escape; write a backslash as \\\\";
    for (int i = 0; i < 4; i++) {
        if (lexer->next == lexer->end || !isxdigit((unsigned char)*lexer->next))
            return "\\u needs four hexadecimal digits";
        advance(lexer);
    }
    return NULL;
}

static const char *scan_character(lexer *lexer) {
    uint32_t character = advance(lexer);
    if (character == '\\') return scan_escape(lexer);
    if (character == NOT_UTF8) return "this is not UTF-8; save the file as UTF-8";
    return character < ' ' ? "text cannot hold a control character" : NULL;
}

static char scan_string(lexer *lexer) {
    place start = lexer->place;
    bool sound = true;
    advance(lexer);
    while (!at_line_end(lexer) && *lexer->next != '"') {
        place here = lexer->place;
        const char *fault = scan_character(lexer);
        if (fault && sound) sound = PROBLEM(lexer->problems, here, "%s", fault);
    }
    if (at_line_end(lexer))
        sound = PROBLEM(lexer->problems, start, "this text has no closing quote on its line");
    else
        advance(lexer);
    return sound ? TOKEN_STRING : TOKEN_BROKEN;
}

/* Takes text in single or typographic quotes whole, so that it makes one problem and not several. */
static bool scan_misquoted(lexer *lexer) {
    static const char *const quotes[][2] = {{"'", "'"}, {"\u201c", "\u201d"}, {"\u2018", "\u2019"}};
    for (size_t i = 0; i < sizeof quotes / sizeof *quotes; i++) {
        if (!looking_at(lexer, quotes[i][0])) continue;
        problems_add(lexer->problems, lexer->place, "text goes in straight double quotes (\"), not %s", quotes[i][0]);
        advance(lexer);
        while (!at_line_end(lexer) && !looking_at(lexer, quotes[i][1])) advance(lexer);
        if (!at_line_end(lexer)) advance(lexer);
        return true;
    }
    return false;
}

static char scan_token(lexer *lexer) {
    if (lexer->next == lexer->end) return TOKEN_END;
    if (at_punctuation(lexer)) return (char)advance(lexer);
    if (*lexer->next == '"') return scan_string(lexer);
    if (scan_misquoted(lexer)) return TOKEN_BROKEN;
    do advance(lexer);
    while (lexer->next < lexer->end && !at_punctuation(lexer) && *lexer->next != '"' && !at_space(lexer) &&
           !at_comment(lexer));
    return TOKEN_WORD;
}

token lexer_next(lexer *lexer) {
    while (lexer->next < lexer->end) {
        if (at_space(lexer))
            advance(lexer);
        else if (at_comment(lexer))
            skip_comment(lexer);
        else
            break;
    }
    token token = {.text = lexer->next, .place = lexer->place};
    token.kind = scan_token(lexer);
    token.length = (size_t)(lexer->next - token.text);
    return token;
}
