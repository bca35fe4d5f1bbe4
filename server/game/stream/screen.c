#include "server/game/stream/screen.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "server/game/stream/stream.h"

#define BANNERS_KEPT 4096
#define BANNERS_SHOWN 3

typedef struct banner_row {
    audience to;
    int64_t end_tick;
    char text[ORR_TEXT_SIZE];
} banner_row;

static void add_banner(banners *banners, const orr_event *event, int64_t end_tick) {
    banners->items = mem_grow(banners->items, &banners->capacity, banners->count + 1, sizeof *banners->items);
    banner_row *added = &banners->items[banners->count++];
    *added = (banner_row){{event->ship, event->team}, end_tick};
    snprintf(added->text, sizeof added->text, "%s", event->text);
    banners->edits++;
}

/* Its id may pass to somebody else. */
static void drop_banners_for(banners *banners, int64_t ship) {
    size_t kept = 0;
    for (size_t i = 0; i < banners->count; i++)
        if (banners->items[i].to.ship != ship) banners->items[kept++] = banners->items[i];
    banners->count = kept;
}

void banners_update(banners *banners, const orr_world *world, double tick_rate) {
    int64_t tick = orr_world_tick(world);
    orr_events events = orr_world_events(world);
    for (size_t i = 0; i < events.count; i++) {
        const orr_event *event = &events.items[i];
        if (event->type == ORR_EVENT_ANNOUNCE) add_banner(banners, event, tick + (int64_t)(BANNER_S * tick_rate));
        if (event->type == ORR_EVENT_LEAVE) drop_banners_for(banners, event->ship);
    }
    size_t over = banners->count > BANNERS_KEPT ? banners->count - BANNERS_KEPT : 0;
    while (over < banners->count && banners->items[over].end_tick <= tick) over++;
    if (over == 0) return;
    banners->count -= over;
    memmove(banners->items, banners->items + over, banners->count * sizeof *banners->items);
    banners->edits++;
}

void banners_clear(banners *banners) {
    free(banners->items);
    *banners = (struct banners){0};
}

const struct death *deaths_find(const deaths *deaths, int64_t ship) {
    for (size_t i = 0; i < deaths->count; i++)
        if (deaths->items[i].ship == ship) return &deaths->items[i];
    return NULL;
}

void deaths_update(deaths *deaths, const orr_world *world) {
    orr_events events = orr_world_events(world);
    for (size_t i = 0; i < events.count; i++) {
        const orr_event *event = &events.items[i];
        if (event->type != ORR_EVENT_DEATH && event->type != ORR_EVENT_LEAVE) continue;
        const struct death *earlier = deaths_find(deaths, event->ship);
        if (earlier) deaths->items[earlier - deaths->items] = deaths->items[--deaths->count];
        if (event->type == ORR_EVENT_LEAVE) continue;
        const char *cause = orr_event_get(event, orr_schema_find(orr_event_schema(ORR_EVENT_DEATH), "cause")).text;
        deaths->items = mem_grow(deaths->items, &deaths->capacity, deaths->count + 1, sizeof *deaths->items);
        deaths->items[deaths->count++] = (struct death){event->ship, event->other, cause};
    }
}

void deaths_clear(deaths *deaths) {
    free(deaths->items);
    *deaths = (struct deaths){0};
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

static void list_banners(const banners *banners, audience audience, pack_list *list) {
    size_t first = banners->count;
    for (size_t found = 0; first > 0 && found < BANNERS_SHOWN;)
        found += audience_includes(banners->items[--first].to, audience);
    for (size_t i = first; i < banners->count; i++)
        if (audience_includes(banners->items[i].to, audience)) pack_text(pack_item(list), banners->items[i].text);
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

void screen_tell(screen_known *known, const orr_world *world, uint64_t screen_edits, const banners *banners,
                 audience audience, pack_list *state) {
    uint64_t edits = screen_edits + banners->edits;
    bool same_audience = known->audience.ship == audience.ship && known->audience.team == audience.team;
    if (known->anything && known->edits == edits && same_audience) return;
    known->anything = true;
    known->edits = edits;
    known->audience = audience;

    pack_list list = {0};
    list_labels(world, audience.ship, &list);
    tell_list("labels", &list, &known->labels, state);
    list_banners(banners, audience, &list);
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
