/* Says how a mode that played on differs from its copy that was restored a tick earlier. */
#pragma once

#include "server/mode/code.h"

void saved_diff_describe(const mode_code *code, const buffer *played_on, const buffer *restored, orr_error *error);
