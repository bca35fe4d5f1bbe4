#pragma once

/* One value for every suite here: Criterion 2.4 leaks when a shorter timeout starts while a longer one is running. */
#define TIMEOUT_S 300
