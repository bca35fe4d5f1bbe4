/* Allocation that aborts rather than fails, as Chipmunk's does. Every size has been checked against a limit. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Zeroed, and never NULL. */
void *sim_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *sim_resize(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
void *sim_copy(const void *items, size_t count, size_t size) __attribute__((returns_nonnull));
