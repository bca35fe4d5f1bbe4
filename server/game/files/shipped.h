/* Where the modes and the sounds that come with Orrery are. */
#pragma once

/* The caller frees it. */
char *mode_shipped_folder(void);
