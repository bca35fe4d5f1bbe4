/* Notices when a file that the program has read is saved again. It compares what stat says of each path, which holds
 * however an editor saves: in place, by a rename, or by deleting first; and across links and mounted folders. */
#pragma once

#include <stdbool.h>

/* Until this is called, the others do nothing. */
void watch_start(void);
bool watch_is_on(void);
/* Call it just before reading the file, from any thread. A file that is missing is watched for. */
void watch_file(const char *path);
/* True once for each save, at the first call that finds the files as the call before did. It waits for the disk. */
bool watch_poll(void);
