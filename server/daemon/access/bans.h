/* The users and addresses that may not come in, or in a second list may not chat, kept in the data folder. For the main
 * thread. */
#pragma once

#include "host/ip.h"
#include "proto/json/writer.h"

#define BANS_MAX 10000
#define BAN_REASON_SIZE 257

typedef struct ban {
    char user[ORR_USER_SIZE]; /* If this is empty, it is of `addresses`. */
    bool guest;               /* `user` is a guest's id. Only a mute has this. */
    ip_range addresses;
    bool sighted;    /* The user has been seen at `addresses`, from which nobody then gets in without a ticket. */
    int64_t expires; /* In seconds since 1970; 0 for never. */
    char reason[BAN_REASON_SIZE];
} ban;

/* Starts as {0}, which bans nobody. */
typedef struct ban_list {
    const char *name; /* "bans" or "mutes". */
    char *path;
    ban *items;
    size_t count, capacity;
} ban_list;

bool bans_load(ban_list *self, const char *data_folder, const char *name, orr_error *error);
bool bans_save(ban_list *self, orr_error *error);
/* For another thread to search. */
ban_list bans_copy(const ban_list *self);
void bans_free(ban_list *self);

/* Replaces any ban of the same user or addresses. Neither of these saves. */
bool bans_add(ban_list *self, const ban *added, orr_error *error);
/* False if there was no ban of just that user, or those addresses. */
bool bans_remove(ban_list *self, const ban *like);
/* The ban in force against a client, or NULL. `user` may be empty. */
const ban *bans_find(const ban_list *self, const char *user, ip_address address);
const ban *bans_find_guest(const ban_list *self, const char *id);
/* A banned user could come back with no ticket wherever none is needed. So the last address of each is kept, and saved
 * with the next change, and a client there that does not say who it is counts as that user. */
void bans_note_sighting(ban_list *self, const char *user, ip_address address);
const ban *bans_find_sighting(const ban_list *self, ip_address address);
/* The member of its name, with those in force. */
void bans_write(ban_list *self, json_writer *json);

bool ban_covers(const ban *self, const char *user, ip_address address);
/* What they are told, with a `state` such as "banned from this server". */
orr_error ban_explain(const ban *self, const char *state);
