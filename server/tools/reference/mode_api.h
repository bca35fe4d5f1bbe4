/* What a mode sees, printed from the schemas. */
#pragma once

#define GENERATED_BY "Made by scripts/generate-docs from the tables in the source. Edit those, not this page."

/* docs/mode-reference.md. */
void print_mode_page(void);
/* modes/library/orrery.lua, for the Lua language server. */
void print_mode_definitions(void);
