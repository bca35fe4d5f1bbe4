#include "server/game/stream/screen.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "server/game/stream/stream.h"

#define BANNERS_KEPT 4096
#define BANNERS_SHOWN 3

typedef struct banner {
    audience to;
    int64_t end_tick;
    char text[ORR_TEXT_SIZE];
} banner;

static void add_banner(notices *self, const orr_event *event, int64_t end_tick) {
    self->banners = mem_grow(self->banners, &self->banner_capacity, self->banner_count + 1, sizeof *self->banners);
    banner *added = &self->banners[self->banner_count++];
    *added = (banner){{event->ship, event->team}, end_tick};
    snprintf(added->text, sizeof added->text, "%s", event->text);
    self->banner_edits++;
}

/* Its id may pass to somebody else. */
static void drop_banners_for(notices *self, int64_t ship) {
    size_t kept = 0;
    for (size_t i = 0; i < self->banner_count; i++)
        if (self->banners[i].to.ship != ship) self->banners[kept++] = self->banners[i];
    self->banner_count = kept;
}

static void drop_old_banners(notices *self, int64_t tick) {
    size_t over = self->banner_count > BANNERS_KEPT ? self->banner_count - BANNERS_KEPT : 0;
    while (over < self->banner_count && self->banners[over].end_tick <= tick) over++;
    if (over == 0) return;
    self->banner_count -= over;
    memmove(self->banners, self->banners + over, self->banner_count * sizeof *self->banners);
    self->banner_edits++;
}

const struct death *notices_death(const notices *self, int64_t ship) {
    for (size_t i = 0; i < self->death_count; i++)
        if (self->deaths[i].ship == ship) return &self->deaths[i];
    return NULL;
}

static void drop_death_of(notices *self, int64_t ship) {
    const struct death *earlier = notices_death(self, ship);
    if (earlier) self->deaths[earlier - self->deaths] = self->deaths[--self->death_count];
}

static void add_death(notices *self, const orr_event *event) {
    const char *cause = orr_event_get(event, orr_schema_find(orr_event_schema(ORR_EVENT_DEATH), "cause")).text;
    self->deaths = mem_grow(self->deaths, &self->death_capacity, self->death_count + 1, sizeof *self->deaths);
    self->deaths[self->death_count++] = (struct death){event->ship, event->other, cause};
}

void notices_update(notices *self, const orr_world *world, double tick_rate) {
    int64_t tick = orr_world_tick(world);
    orr_events events = orr_world_events(world);
    for (size_t i = 0; i < events.count; i++) {
        const orr_event *event = &events.items[i];
        if (event->type == ORR_EVENT_ANNOUNCE) add_banner(self, event, tick + (int64_t)(BANNER_S * tick_rate));
        if (event->type == ORR_EVENT_LEAVE) drop_banners_for(self, event->ship);
        if (event->type == ORR_EVENT_LEAVE || event->type == ORR_EVENT_DEATH) drop_death_of(self, event->ship);
        if (event->type == ORR_EVENT_DEATH) add_death(self, event);
    }
    drop_old_banners(self, tick);
}

void notices_clear(notices *self) {
    free(self->banners);
    free(self->deaths);
    *self = (notices){0};
}

static void list_labels(const orr_world *world, int64_t ship, pack_list *list) {
    orr_label label;
    for (size_t cursor = 0; orr_world_label(world, ship, &cursor, &label);) {
        buffer *out = pack_item(list);
        pack_array(out, 4);
        pack_text(out, label.key);
        pack_text(out, label.text);
        pack_real(out, label.value);
        pack_real(out, label.max);
    }
}

static void list_banners(const notices *notices, audience audience, pack_list *list) {
    size_t first = notices->banner_count;
    for (size_t found = 0; first > 0 && found < BANNERS_SHOWN;)
        found += audience_includes(notices->banners[--first].to, audience);
    for (size_t i = first; i < notices->banner_count; i++)
        if (audience_includes(notices->banners[i].to, audience)) pack_text(pack_item(list), notices->banners[i].text);
}

static void list_question(const orr_world *world, int64_t ship, pack_list *list) {
    orr_question question;
    if (!orr_world_question(world, ship, &question)) return;
    pack_int(pack_item(list), question.id);
    pack_text(pack_item(list), question.key);
    pack_text(pack_item(list), question.text);
    buffer *choices = pack_item(list);
    pack_array(choices, question.choices.count);
    for (size_t i = 0; i < question.choices.count; i++) pack_text(choices, question.choices.items[i]);
    pack_int(pack_item(list), question.deadline_tick);
    pack_int(pack_item(list), question.waiting);
}

/* Leaves `list` empty. */
static void tell_list(const char *key, pack_list *list, buffer *known, pack_list *state) {
    if (!buffer_equal(&list->bytes, known)) {
        known->size = 0;
        buffer_append(known, list->bytes.data, list->bytes.size);
        pack_list_as_array(pack_key(state, key), list);
    }
    list->count = list->bytes.size = 0;
}

void screen_tell(screen_known *known, const orr_world *world, uint64_t screen_edits, const notices *notices,
                 audience audience, pack_list *state) {
    uint64_t edits = screen_edits + notices->banner_edits;
    bool same_audience = known->audience.ship == audience.ship && known->audience.team == audience.team;
    if (known->anything && known->edits == edits && same_audience) return;
    known->anything = true;
    known->edits = edits;
    known->audience = audience;

    pack_list list = {0};
    list_labels(world, audience.ship, &list);
    tell_list("labels", &list, &known->labels, state);
    list_banners(notices, audience, &list);
    tell_list("banners", &list, &known->banners, state);
    list_question(world, audience.ship, &list);
    tell_list("question", &list, &known->question, state);
    pack_list_free(&list);
}

void screen_tell_death(screen_known *known, const struct death *death, pack_list *state) {
    pack_list list = {0};
    if (death) {
        pack_text(pack_item(&list), death->cause);
        pack_int(pack_item(&list), death->killer);
    }
    tell_list("death", &list, &known->death, state);
    pack_list_free(&list);
}

void screen_known_free(screen_known *known) {
    buffer_free(&known->death);
    buffer_free(&known->labels);
    buffer_free(&known->banners);
    buffer_free(&known->question);
}
