/* The admin commands for saved data. */
#pragma once

#include "server/daemon/control/request.h"

bool saved_data_list(request *asked);
bool saved_data_set(request *asked);
bool saved_data_erase(request *asked);
