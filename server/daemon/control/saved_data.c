#include "server/daemon/control/saved_data.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"

typedef struct errand errand;
typedef bool errand_work(errand *self, orr_error *error);

/* A request that is with the thread that uses the database. */
struct errand {
    worker_job job;
    uv_async_t done;
    request *asked;
    leases *leases;
    save_key key;
    errand_work *work;
};

static void run(worker_job *job) {
    errand *self = (errand *)job;
    orr_error error;
    if (!self->work(self, &error)) (void)request_fail(self->asked, "%s", error.message);
    uv_async_send(&self->done);
}

static void free_errand(uv_handle_t *done) {
    free(done->data);
}

static void reply(uv_async_t *done) {
    request_resume(((errand *)done->data)->asked);
    uv_close((uv_handle_t *)done, free_errand);
}

static const char *text_of(const request *asked, const char *field) {
    return request_text(asked, field) ? request_text(asked, field) : "";
}

static bool begin(request *asked, errand_work *work, bool changes) {
    const char *user = text_of(asked, "user"), *guest = text_of(asked, "guest");
    if (asked->room_name) return request_fail(asked, "saved data belongs to a game, so give its game and no room");
    if (changes && asked->rooms->replay_only) return request_fail(asked, "a replay cannot be changed");
    if (*user && *guest) return request_fail(asked, "give a user or a guest, not both");
    if (changes && !*user && !*guest) return request_fail(asked, "give a user or a guest");
    errand *self = mem_alloc(1, sizeof *self);
    *self = (errand){{run}, {.data = self}, asked, store_leases(asked->rooms->store), {.guest = *guest != '\0'}, work};
    snprintf(self->key.game, sizeof self->key.game, "%s", text_of(asked, "game"));
    snprintf(self->key.user, sizeof self->key.user, "%s", *guest ? guest : user);
    uv_async_init(asked->rooms->inbox.poll.loop, &self->done, reply);
    asked->run = request_conclude;
    asked->away = asked->deferred = true;
    leases_submit(self->leases, &self->job);
    return true;
}

static bool list(errand *self, orr_error *error) {
    json_writer *json = &self->asked->json;
    int64_t cursor = request_integer(self->asked, "after", 0);
    save_records found = {0};
    bool read = leases_list(self->leases, &self->key, &cursor, &found, error);
    json_begin_array(json, "saves");
    for (size_t i = 0; i < found.count; i++) {
        json_begin_object(json, NULL);
        save_record_show(json, &found.items[i]);
        json_end_object(json);
    }
    json_end_array(json);
    if (cursor) json_int(json, "next", cursor);
    save_records_free(&found);
    return read;
}

static bool set(errand *self, orr_error *error) {
    orr_value data = request_value(self->asked, "data");
    save_record record = {self->key, .version = request_integer(self->asked, "version", 0),
                          .data = {(uint8_t *)data.bytes, data.count}};
    if (!leases_set(self->leases, &record, error)) return false;
    json_bool(&self->asked->json, "changed", record.has_data);
    json_int(&self->asked->json, "version", record.version);
    return true;
}

static bool erase(errand *self, orr_error *error) {
    int64_t count;
    if (!leases_erase(self->leases, &self->key, &count, error))
        return count > 0 ? FAIL_AT(error, "erased, but traces may stay until this command succeeds") : false;
    json_int(&self->asked->json, "erased", count);
    return true;
}

bool saved_data_list(request *asked) {
    return begin(asked, list, false);
}

bool saved_data_set(request *asked) {
    return begin(asked, set, true);
}

bool saved_data_erase(request *asked) {
    return begin(asked, erase, true);
}
