#include "server/daemon/access/bans.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "host/file.h"
#include "proto/json/reader.h"

#define FILE_BYTES_MAX ((size_t)32 << 20)
#define TIME_FORMAT "%Y-%m-%dT%H:%M:%SZ"
#define TIME_SIZE 32

static bool in_force(const ban *self) {
    return self->expires == 0 || time(NULL) < self->expires;
}

static const char *format_expiry(const ban *self, char text[TIME_SIZE]) {
    time_t when = (time_t)self->expires;
    return self->expires && strftime(text, TIME_SIZE, TIME_FORMAT, gmtime_r(&when, &(struct tm){0})) ? text : NULL;
}

bool ban_covers(const ban *self, const char *user, ip_address address) {
    return self->user[0] ? !self->guest && strcmp(self->user, user) == 0 : ip_range_holds(self->addresses, address);
}

orr_error ban_explain(const ban *self, const char *state) {
    char text[TIME_SIZE];
    const char *until = format_expiry(self, text);
    orr_error words;
    error_set(&words, "you are %s%s%s%s%s", state, until ? " until " : "", until ? until : "",
              self->reason[0] ? ": " : "", self->reason);
    return words;
}

const ban *bans_find(const ban_list *self, const char *user, ip_address address) {
    for (size_t i = 0; i < self->count; i++)
        if (ban_covers(&self->items[i], user, address) && in_force(&self->items[i])) return &self->items[i];
    return NULL;
}

const ban *bans_find_guest(const ban_list *self, const char *id) {
    for (size_t i = 0; i < self->count; i++)
        if (self->items[i].guest && strcmp(self->items[i].user, id) == 0 && in_force(&self->items[i]))
            return &self->items[i];
    return NULL;
}

void bans_note_sighting(ban_list *self, const char *user, ip_address address) {
    for (size_t i = 0; i < self->count && user[0]; i++) {
        if (strcmp(self->items[i].user, user) != 0) continue;
        self->items[i].addresses = ip_customer(address);
        self->items[i].sighted = true;
    }
}

const ban *bans_find_sighting(const ban_list *self, ip_address address) {
    for (size_t i = 0; i < self->count; i++) {
        const ban *item = &self->items[i];
        if (item->sighted && ip_range_holds(item->addresses, address) && in_force(item)) return item;
    }
    return NULL;
}

static bool same_target(const ban *a, const ban *b) {
    if (a->user[0] || b->user[0]) return a->guest == b->guest && strcmp(a->user, b->user) == 0;
    return a->addresses.bits == b->addresses.bits && ip_range_holds(a->addresses, b->addresses.first);
}

static void drop_expired(ban_list *self) {
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++)
        if (in_force(&self->items[i])) self->items[kept++] = self->items[i];
    self->count = kept;
}

bool bans_remove(ban_list *self, const ban *like) {
    drop_expired(self);
    for (size_t i = 0; i < self->count; i++) {
        ban *item = &self->items[i];
        if (!same_target(item, like)) continue;
        memmove(item, item + 1, (--self->count - i) * sizeof *item);
        return true;
    }
    return false;
}

static bool append(ban_list *self, const ban *added, orr_error *error) {
    if (self->count >= BANS_MAX) return FAIL(error, "there are %d %s, which is the limit", BANS_MAX, self->name);
    self->items = mem_grow(self->items, &self->capacity, self->count + 1, sizeof *self->items);
    self->items[self->count++] = *added;
    return true;
}

bool bans_add(ban_list *self, const ban *added, orr_error *error) {
    bans_remove(self, added);
    return append(self, added, error);
}

void bans_write(ban_list *self, json_writer *json) {
    drop_expired(self);
    json_begin_array(json, self->name);
    for (size_t i = 0; i < self->count; i++) {
        const ban *item = &self->items[i];
        char addresses[IP_TEXT_SIZE], expires[TIME_SIZE];
        json_begin_object(json, NULL);
        json_text(json, "user", item->user[0] && !item->guest ? item->user : NULL);
        if (item->guest) json_text(json, "guest", item->user);
        json_text(json, "address", item->user[0] ? NULL : ip_range_format(item->addresses, addresses));
        json_text(json, "expires", format_expiry(item, expires));
        json_text(json, "reason", item->reason);
        json_text(json, "seen_at", item->sighted ? ip_range_format(item->addresses, addresses) : NULL);
        json_end_object(json);
    }
    json_end_array(json);
}

bool bans_save(ban_list *self, orr_error *error) {
    buffer text = {0};
    json_writer json = {.out = &text, .spread = 2};
    json_begin_object(&json, NULL);
    bans_write(self, &json);
    json_end_object(&json);
    json_end_line(&json);
    bool saved = file_replace(self->path, text.data, text.size, 0600, error);
    buffer_free(&text);
    return saved;
}

/* Leaves `text` empty for a member that is null or missing. */
static bool read_text(const json_node *entry, const char *key, char *text, size_t size, orr_error *error) {
    const json_node *node = json_member(entry, key);
    if (!node || node->type == JSON_NULL) return true;
    return (node->type == JSON_TEXT && (size_t)snprintf(text, size, "%s", node->text) < size) ||
           FAIL(error, "%s must be text of at most %zu bytes", key, size - 1);
}

static bool read_ban(const json_node *entry, ban *item, orr_error *error) {
    char addresses[IP_TEXT_SIZE] = "", seen_at[IP_TEXT_SIZE] = "", expires[TIME_SIZE] = "";
    item->guest = json_member(entry, "guest") != NULL;
    if (!read_text(entry, item->guest ? "guest" : "user", item->user, sizeof item->user, error) ||
        !read_text(entry, "address", addresses, sizeof addresses, error) ||
        !read_text(entry, "seen_at", seen_at, sizeof seen_at, error) ||
        !read_text(entry, "expires", expires, sizeof expires, error) ||
        !read_text(entry, "reason", item->reason, sizeof item->reason, error))
        return false;
    if (!item->user[0] == !addresses[0]) return FAIL(error, "a ban has either a user or an address");
    item->guest &= item->user[0] != '\0';
    item->sighted = item->user[0] && seen_at[0];
    const char *range = item->sighted ? seen_at : addresses;
    if (range[0] && !ip_range_parse(range, &item->addresses, error)) return false;
    if (!expires[0]) return true;
    struct tm when = {0};
    if (!strptime(expires, TIME_FORMAT, &when)) return FAIL(error, "expires must be like 2030-01-31T12:00:00Z");
    item->expires = timegm(&when);
    return true;
}

static void read_bans(ban_list *self, const json_node *root, problems *found) {
    const json_node *list = json_member(root, self->name);
    if (!list) problems_add(found, root->place, "\"%s\" is missing", self->name);
    if (!list || !json_expect(list, JSON_ARRAY, self->name, found)) return;
    for (const json_node *entry = list->first; entry; entry = entry->next) {
        ban item = {0};
        orr_error error;
        if (read_ban(entry, &item, &error) && append(self, &item, &error)) continue;
        problems_add(found, entry->place, "%s", error.message);
        return;
    }
}

/* A damaged file stops the server, which would otherwise let everybody in and then overwrite it. */
bool bans_load(ban_list *self, const char *data_folder, const char *name, orr_error *error) {
    self->name = name;
    self->path = mem_format("%s/%s.json", data_folder, name);
    if (access(self->path, F_OK) != 0) return true;
    buffer text = {0};
    arena memory = {0};
    problems found = {0};
    bool read = file_read(self->path, FILE_BYTES_MAX, &text, error);
    const json_node *root = read ? json_parse(text.data, text.size, self->path, &memory, &found) : NULL;
    if (root) read_bans(self, root, &found);
    if (!problems_conclude(&found, error))
        read = FAIL_AT(error, "mend the list of %s, or delete it to lift them all", name);
    arena_free(&memory);
    buffer_free(&text);
    return read;
}

ban_list bans_copy(const ban_list *self) {
    return (ban_list){.items = self->count ? mem_copy(self->items, self->count, sizeof *self->items) : NULL,
                      .count = self->count};
}

void bans_free(ban_list *self) {
    free(self->items);
    free(self->path);
    *self = (ban_list){0};
}
