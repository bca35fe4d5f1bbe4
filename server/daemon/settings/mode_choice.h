/* The "mode" key. */
#pragma once

#include "proto/json/reader.h"
#include "server/game/mode/params.h"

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
