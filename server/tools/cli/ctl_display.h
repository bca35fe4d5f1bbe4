/* Shows a reply from the control socket to a person. */
#pragma once

#include "proto/json/reader.h"

/* Plain members as "key: value", lists as tables, and a dump or a config as the JSON that other commands read. */
void ctl_display(const json_node *reply, buffer *out);
