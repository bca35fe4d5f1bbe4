/* Notes on input that is valid, but may not be what its author meant. */
#pragma once

#include "proto/json/overrides.h"

void notes_on_command(const orr_command *command, place place, problems *notes);
void notes_on_overrides(const overrides *list, problems *notes);
/* On one line for the control socket. Whatever is wrong with it is left for the server to say. */
void notes_on_request(const void *line, size_t size, problems *notes);
