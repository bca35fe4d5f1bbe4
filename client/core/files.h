/* A game's files in a client: which it wants, which it has, and their download over the game's connection. */
#pragma once

#include "client/core/orrery_client.h"
#include "proto/wire/file.h"

/* A client has none until a server names a manifest. Every function here accepts NULL. */
typedef struct file_store file_store;

/* `hash` is empty for a game with no files. */
void files_want_manifest(file_store **store, const char *hash);
const orrc_file *files_next_wanted(file_store *self);
bool files_give(file_store *self, const char *hash, const uint8_t *bytes, size_t size);
void files_download(file_store *self, const char *hash);
/* Asks for the next piece, if one is due. */
void files_ask(file_store *self, double now_s, buffer *out);
void files_take_piece(file_store *self, const msgpack_object *message, double now_s);
/* For a new connection, on which nothing has been asked or refused. */
void files_reconnect(file_store *self);
/* For each frame. */
void files_show(file_store *self, double now_s, orrc_view *view);
void files_destroy(file_store *self);
