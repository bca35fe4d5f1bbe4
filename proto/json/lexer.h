/* Cuts UTF-8 text into JSON's tokens, passing over comments, and knows the line and column of each. */
#pragma once

#include "proto/json/problems.h"

/* A mark of punctuation is its own kind: '{', '}', '[', ']', ':' or ','. */
enum {
    TOKEN_END,
    TOKEN_STRING,
    TOKEN_WORD,  /* A number, a literal, or any other run of characters outside quotes. */
    TOKEN_BROKEN /* A faulty string, already reported. */
};

typedef struct token {
    char kind;
    const char *text;
    size_t length;
    place place;
} token;

typedef struct lexer {
    const char *next, *end;
    place place; /* Of `next`. */
    problems *problems;
} lexer;

token lexer_next(lexer *lexer);
