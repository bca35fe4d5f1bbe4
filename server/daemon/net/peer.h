/* What the kernel does and knows about a client's TCP socket. */
#pragma once

#define PEER_NAME_SIZE 64

/* HOST:PORT, or empty if the peer has already gone. */
void peer_name(int descriptor, char name[PEER_NAME_SIZE]);
/* For small frames that must be fresh. */
void peer_tune_socket(int descriptor);
/* For how long what was sent has been sent again in vain; 0 while it arrives, even if nobody reads it. */
double peer_unreachable_s(int descriptor);
/* How long ago a peer that has been sent nothing connected, which includes its wait to be accepted. */
double peer_waited_s(int descriptor);
