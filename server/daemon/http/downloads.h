/* The answers that a browser may keep: the page's own files, and a game's. */
#pragma once

#include "server/daemon/http/request.h"

/* False, with nothing answered, if the path is neither. */
bool downloads_answer(http_request *request);
