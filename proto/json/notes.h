/* Notes on input that is valid, but may not be what its author meant. */
#pragma once

#include "proto/json/overrides.h"

void notes_on_command(const orr_command *command, place place, problems *notes);
void notes_on_overrides(const overrides *list, problems *notes);
