/* The admin commands that only look. */
#pragma once

#include "server/daemon/control/request.h"

bool report_status(request *asked);
bool report_rooms(request *asked);
bool report_players(request *asked);
bool report_dump(request *asked);
bool report_config(request *asked);
