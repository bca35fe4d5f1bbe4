/* A running mode: a source of commands for a match, which reacts to each step with commands for the next.
 * It belongs to one thread at a time, and reads no file. */
#pragma once

#include "proto/json/writer.h"
#include "server/game/match/match.h"
#include "server/game/mode/code.h"
#include "server/game/mode/data.h"
#include "server/game/mode/listener.h"

typedef struct mode mode;

/* Holds the code. With `saved` (NULL or empty for none) it carries on from there. Otherwise it starts with a round:
 * the first one of a new world, or a new one in a world that is under way. */
mode *mode_open(mode_code *code, const orr_world *world, const buffer *saved, mode_listener listener, orr_error *error);
/* The same with what other code saved. It refuses code that is unfit to follow that, and on.reload will be called. */
mode *mode_take_over(mode_code *code, const mode_code *old, const orr_world *world, const buffer *saved,
                     mode_listener listener, orr_error *error);
/* Accepts NULL. */
void mode_close(mode *self);

void mode_listen(mode *self, mode_listener listener);
/* From now on, checks every tick against a copy that is rebuilt from the saved bytes. */
void mode_be_paranoid(mode *self);

/* Becomes the match's first source, so that its commands lead each step. */
void mode_attach(mode *self, match *match);
/* Reacts to a step that it took no part in, as if its commands had been accepted. */
void mode_observe(mode *self, const orr_world *world);

mode_code *mode_code_of(const mode *self);
bool mode_handles(const mode *self, orr_event_type type);
/* Those of the latest step. */
const mode_commands *mode_commands_given(const mode *self);
bool mode_round_ended(const mode *self);
/* The report of the round that the latest step ended, or else of the round so far; packed, and empty for none. */
const buffer *mode_report(const mode *self);
/* Appends what mode_open takes as `saved`. */
void mode_save(const mode *self, buffer *out);
/* The same for a log. Accepts NULL. */
orrlog_mode_saver mode_saver(const mode *self);
/* The world's dump, with the mode in it. `self` may be NULL. */
void mode_write_dump(const mode *self, json_writer *json, const char *key, orr_world *world);
