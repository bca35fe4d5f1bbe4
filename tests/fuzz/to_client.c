/* Bytes from a server, through the whole client core. Whatever they are, its view and its picture stay safe to read,
 * and finite. An error would end the stream, so the client connects again and the rest is still tried. */
#include <assert.h>
#include <math.h>

#include "client/core/orrery_client.h"
#include "client/core/picture/orrery_picture.h"
#include "proto/wire/message.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_text(const char *text) {
    assert(strlen(text) < WIRE_TEXT_SIZE);
}

static void check_entity(const orrc_entity *entity) {
    assert(entity->kind <= ORRC_UNKNOWN);
    assert(isfinite(entity->x + entity->y + entity->heading + entity->qw + entity->health));
    check_text(entity->name);
    check_text(entity->shape);
    check_text(entity->body);
    check_text(entity->ability);
    for (size_t i = 0; i < 2 * entity->corner_count; i++) assert(isfinite(entity->corners[i]));
    for (size_t i = 0; i < entity->ripple_count; i++) assert(isfinite(entity->ripples[i].nz));
}

static void check_event(const orrc_event *event) {
    check_text(event->name);
    for (size_t i = 0; i < event->field_count; i++) check_text(orrc_event_text(event, event->fields[i].key));
    for (size_t i = 0; i < event->score_count; i++) assert(event->scores[i].score <= ORR_INT_MAX);
    for (size_t i = 0; i < event->orb_count; i++) assert(isfinite(event->orbs[i].y));
}

static void check_abilities(const orrc_view *view) {
    for (size_t i = 0; i < view->button_count; i++) {
        const orrc_button *button = &view->buttons[i];
        assert(isfinite(button->cooldown_s + button->wait_s + button->reload_s + button->reload_wait_s));
        check_text(button->ability);
        check_text(button->label);
        check_text(button->pool);
    }
    for (size_t i = 0; i < view->effect_count; i++) {
        assert(isfinite(view->effects[i].left_s));
        check_text(view->effects[i].name);
    }
    for (size_t i = 0; i < view->use_count; i++) {
        const orrc_use *use = &view->uses[i];
        assert(isfinite(use->x + use->y + use->heading + use->reach) && use->progress >= 0 && use->progress < 1);
        check_text(use->ability);
    }
}

static void check_view(const orrc_view *view) {
    check_abilities(view);
    assert(isfinite(view->tick + view->playhead_tick + view->centre_x + view->centre_y + view->ring.offset));
    for (size_t i = 0; i < view->entity_count; i++) check_entity(&view->entities[i]);
    for (size_t i = 0; i < view->event_count; i++) check_event(&view->events[i]);
    for (size_t i = 0; i < view->notice_count; i++) check_text(view->notices[i].text);
    for (size_t i = 0; i < view->label_count; i++) check_text(view->labels[i].text);
    for (size_t i = 0; i < view->banner_count; i++) check_text(view->banners[i]);
    for (size_t i = 0; i < view->choice_count; i++) check_text(view->choices[i]);
    for (size_t i = 0; i < view->tunable_count; i++) check_text(view->tunables[i].key);
    for (size_t i = 0; i < view->team_count; i++) assert(view->teams[i].score <= ORR_INT_MAX);
    for (size_t i = 0; i < view->ranking_count; i++) {
        const orrc_player *player = &view->players[view->ranking[i]];
        assert(orrc_find_player(view, player->ship) == player);
    }
}

static void check_list(const orrc_draw_list *list, size_t stamp_count) {
    for (const orrc_shape *shape = list->shapes; list->shapes && shape < list->shapes + list->shape_count; shape++) {
        assert(isfinite(shape->x) && isfinite(shape->y) && isfinite(shape->rx) && isfinite(shape->ry));
        if (shape->kind == ORRC_POLYGON || shape->kind == ORRC_LINE)
            assert(shape->count <= ORRC_POINTS_MAX && shape->first + shape->count <= list->point_count);
        assert(shape->kind != ORRC_TEXT || shape->first + shape->count <= list->text_size);
        assert(shape->kind != ORRC_STAMP || shape->first < stamp_count);
    }
    for (size_t i = 0; i < list->point_count; i++) assert(isfinite(list->points[i].x) && isfinite(list->points[i].y));
}

static void play_frame(orrc_client *client, orrc_picture *picture, double now_s) {
    uint32_t buttons = ORRC_FIRE | (uint32_t)(now_s * 1000);
    orrc_steer(client, &(orrc_input){cos(now_s), sin(now_s), now_s, buttons}, now_s);
    for (const orrc_file *file; (file = orrc_wanted_file(client));) orrc_download_file(client, file->hash);
    const orrc_view *view = orrc_frame(client, now_s);
    if (view) check_view(view);
    orrc_window window = {320, 180, .minimap_size = 64, .hitboxes = true};
    const orrc_draw_data *data = orrc_picture_draw(picture, view, &window);
    check_list(&data->world, data->stamp_count);
    check_list(&data->minimap, data->stamp_count);
    for (size_t i = 0; i < data->stamp_count; i++) check_list(&data->stamps[i], 0);
    orrc_choose(client, 1);
    orrc_step(client, -1);
    orrc_sent(client, orrc_output(client).size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    orrc_client *client = orrc_create(&(orrc_options){.unframed = true});
    orrc_picture *picture = orrc_picture_create();
    orrc_connect(client);
    frame_reader reader = {.body_max = FRAME_TO_CLIENT_MAX};
    double now_s = 0;
    for (byte_span input = {data, size}, body; frame_read(&reader, &input, &body, &(orr_error){0}) == FRAME_READY;) {
        now_s += 1.0 / 60;
        bool going = orrc_receive(client, body.data, body.size, now_s);
        assert(going || *orrc_read_status(client).error_message);
        if (body.size % 4 != 0) play_frame(client, picture, now_s); /* Some come together. */
        if (!going) orrc_connect(client);
    }
    frame_reader_free(&reader);
    play_frame(client, picture, now_s + 0.2);
    orrc_picture_destroy(picture);
    orrc_destroy(client);
    return 0;
}
