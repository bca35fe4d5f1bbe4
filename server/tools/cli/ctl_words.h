/* Turns the words of `orrery ctl COMMAND key=value…` into lines for the control socket. */
#pragma once

#include "host/flags.h"
#include "proto/json/problems.h"

/* `room` may be NULL. Appends one request; or for `set a.b=1 c.d=2`, one for each tunable. */
bool ctl_words_to_requests(char *const *words, size_t count, const char *room_name, buffer *out, problems *found);
/* Every command with its fields. */
void ctl_words_help(buffer *out);
void ctl_words_suggest(const suggestions *offer);
