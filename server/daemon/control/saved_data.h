/* The admin commands for saved data. Their fields begin with the user, the guest and the game. */
#pragma once

#include "server/daemon/control/request.h"

bool saved_data_list(request *asked);
bool saved_data_set(request *asked);
bool saved_data_erase(request *asked);
