/* --config, --set, --seed, --bots and --mode, for every subcommand that makes a world. */
#pragma once

#include "host/flags.h"
#include "server/daemon/settings/settings.h"

/* For a command's `shared_flags`. */
extern const flag world_options[];
#define WORLD_FLAG_ROOM \
    { "room", "NAME", "Use this room's entry in the config file." }

/* Reads the file, lays the flags over it and checks the result. Prints nothing, so a reload can call it again.
 * Call settings_free whatever the outcome. */
bool world_options_read(const arguments *arguments, settings *settings, problems *problems);
/* The same without the check of the whole, for settings that will be laid over some other config. */
bool world_options_gather(const arguments *arguments, settings *settings, problems *problems);
/* The same with this file, which may be NULL, in place of --config. */
bool world_options_gather_from(const arguments *arguments, const char *path, settings *settings, problems *problems);
/* For a command with WORLD_FLAG_ROOM. */
bool world_options_check_room(const arguments *arguments, const settings *settings, problems *problems);
/* Only the tunables that the options name, to lay over some other config with overrides_apply, which checks the
 * result. Prints any problems. */
bool world_options_overrides(const arguments *arguments, overrides *list);
/* Only --mode, which gives NULL if it is absent. Prints any problems. */
bool world_options_mode(const arguments *arguments, mode_code **code);

/* Prints the problems on stderr, one a line, frees them and returns EXIT_BAD_INPUT. */
exit_code cli_report(const arguments *arguments, problems *problems);
/* Writes out what is in `text`, and empties it. */
void cli_print(buffer *text);
