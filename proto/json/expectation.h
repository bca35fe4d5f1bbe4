/* A script's `expect` line. */
#pragma once

typedef struct expectation expectation;
