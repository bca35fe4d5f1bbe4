#include "tests/server/game/mode/person.h"

#include <sys/socket.h>

static void flush(person *self) {
    orrc_bytes output = orrc_output(self->client);
    if (output.size > 0) guest_send(self->line, output.data, output.size);
    orrc_sent(self->client, output.size);
}

bool person_update(person *self) {
    uint8_t bytes[4096];
    flush(self);
    for (ssize_t size; (size = recv(self->line->socket, bytes, sizeof bytes, MSG_DONTWAIT)) > 0;)
        orrc_receive(self->client, bytes, (size_t)size, clock_now_s());
    const orrc_view *view = self->view = orrc_frame(self->client, clock_now_s());
    for (size_t i = 0; view && i < view->line_count; i++) {
        const orrc_line *line = &view->lines[i];
        const char *scope = line->team ? "[team]" : line->whisper ? "[whisper]" : "";
        self->heard = text_of("%s%s%s: %s|", self->heard, scope, line->name, line->text);
    }
    for (size_t i = 0; view && i < view->notice_count; i++)
        self->heard = text_of("%s! %s|", self->heard, view->notices[i].text);
    return view && !*orrc_read_status(self->client).error_code;
}

person *person_arrive(const served *server, const orrc_options *options) {
    static person people[16];
    static size_t count;
    cr_assert_lt(count, COUNT_OF(people));
    person *self = &people[count++];
    *self = (person){guest_connect(server), orrc_create(options), .heard = ""};
    orrc_connect(self->client);
    AWAIT(person_update(self) || *orrc_read_status(self->client).error_code);
    return self;
}

void person_say(person *self, const char *text, bool to_team) {
    cr_assert(orrc_say(self->client, text, to_team));
    flush(self);
}

void person_await_words(person *self, const char *words) {
    AWAIT(person_update(self) && strstr(self->heard, words));
}

const orrc_entity *person_sees(const person *self, int64_t ship) {
    for (size_t i = 0; i < self->view->entity_count; i++)
        if (self->view->entities[i].kind == ORRC_SHIP && self->view->entities[i].id == ship)
            return &self->view->entities[i];
    return NULL;
}
