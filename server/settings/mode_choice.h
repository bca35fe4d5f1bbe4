/* The "mode" key, and the params that go with it. */
#pragma once

#include "proto/json/reader.h"
#include "server/mode/code.h"

/* Starts as {0}. An empty name chooses to have no mode, whatever a lower rank says. */
typedef struct mode_choice {
    bool made;
    mode_code *code;
    char *failed_name;    /* The first file of a mode that did not load; otherwise NULL. */
    size_t problem_count; /* That it reported. */
} mode_choice;

/* These load the mode, reading its files. A relative path starts from the folder of the file that names it. */
bool mode_choice_make(mode_choice *self, const char *given, const char *named_in, problems *problems);
bool mode_choice_read(mode_choice *self, const json_node *object, problems *problems);
void mode_choice_notes(const mode_choice *self, problems *notes);
void mode_choice_free(mode_choice *self);

bool mode_is_param(const char *key);
/* Whether the change is to anything but a param, or else suits the mode (which may be NULL). Reports why not. */
bool mode_check_param(const mode_code *code, const override *change, problems *problems);
/* The same for a command, which may be a `set`. */
bool mode_check_command(const mode_code *code, const orr_command *command, place place, problems *problems);
/* Adds the mode's config and then `given`, less any params that are not this mode's. */
void mode_lay_under(const mode_code *code, const overrides *given, overrides *list);
