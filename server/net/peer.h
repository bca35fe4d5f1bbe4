/* What the kernel does and knows about a game client's TCP socket, whichever transport runs over it. */
#pragma once

/* For small frames that must be fresh. */
void peer_tune_socket(int descriptor);
/* For how long what was sent has been sent again in vain; 0 while it arrives, even if nobody reads it. */
double peer_unreachable_s(int descriptor);
