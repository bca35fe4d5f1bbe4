/* The orders that only look. */
#pragma once

#include "server/daemon/orders.h"

bool report_status(request *request);
bool report_rooms(request *request);
bool report_players(request *request);
bool report_dump(request *request);
bool report_config(request *request);
