/* examples/conformance, through the public header. tests/client/web/unit/conformance.test.js reads the same files. */
#include "client/core/client.h"
#include "client/core/picture/rock_mesh.h"
#include "proto/wire/message.h"
#include "tests/support/daemon.h"
#include "tests/support/world.h"

TestSuite(conformance, .timeout = TIMEOUT_S);

static double item(const json_node *list, size_t index) {
    const json_node *node = list->first;
    while (index-- > 0) node = node->next;
    return node->number;
}

static void receive(orrc_client *client, const char *hex, double now_s) {
    buffer bytes = {0};
    for (; *hex; hex += 2) buffer_append(&bytes, &(uint8_t){(uint8_t)strtol((char[]){hex[0], hex[1], 0}, NULL, 16)}, 1);
    cr_assert(orrc_receive(client, bytes.data, bytes.size, now_s));
    buffer_free(&bytes);
}

static void check_sent(orrc_client *client, const json_node *expected) {
    unpacker unpacker = {0};
    orrc_bytes sent = orrc_output(client);
    for (byte_span frames = {sent.data, sent.size}, body; frame_next(&frames, &body);) {
        wire_request request;
        cr_assert(wire_read_request(&unpacker, body, &request, &(wire_error){0}));
        if (request.type != WIRE_INPUT) continue;
        const wire_input *in = &request.input;
        int64_t items[] = {in->seq,       in->input.move_x,         in->input.move_y,
                           in->input.aim, wire_buttons(&in->input), in->tick};
        cr_assert(expected && expected->count == 5U + in->stamped);
        for (size_t i = 0; i < expected->count; i++) cr_assert_eq((double)items[i], item(expected, i));
        expected = expected->next;
    }
    cr_assert_null(expected);
    orrc_sent(client, sent.size);
    unpacker_free(&unpacker);
}

static bool is_drawn(const orrc_view *view, const json_node *row) {
    for (const orrc_entity *one = view->entities; one < view->entities + view->entity_count; one++) {
        if (one->kind == item(row, 0) && (double)one->id == item(row, 1) && fabs(one->x - item(row, 2)) < 0.001 &&
            fabs(one->y - item(row, 3)) < 0.001 && fabs(remainder(one->heading - item(row, 4), TAU)) < 0.001)
            return true;
    }
    return false;
}

static void play_line(const json_node *line, void *context) {
    orrc_client *client = context;
    double now_s = number_at(line, "at");
    const json_node *steer = json_member(line, "steer"), *own = json_member(line, "own");
    const json_node *rows = json_member(line, "view");
    if (!steer) {
        receive(client, json_member(line, "receive")->text, now_s);
        return;
    }
    orrc_steer(client, &(orrc_input){item(steer, 0), item(steer, 1), item(steer, 2), (uint32_t)item(steer, 3)}, now_s);
    const orrc_view *view = orrc_frame(client, now_s);
    check_sent(client, json_member(line, "sent")->first);
    assert_near(view->tick, number_at(line, "tick"), 0.001);
    assert_near(view->centre_x, number_at(line, "centre.0"), 0.001);
    assert_near(view->centre_y, number_at(line, "centre.1"), 0.001);
    const orr_flight *ship = &client->predictor.own;
    double exact[] = {ship->x, ship->y, ship->vx, ship->vy, ship->heading};
    cr_assert_eq(view->predicted, own != NULL);
    for (size_t i = 0; own && i < own->count; i++) assert_near(exact[i], item(own, i), 0);
    if (!rows) return;
    const json_node *uses = json_member(line, "uses"), *buttons = json_member(line, "buttons");
    assert_int(view->use_count, uses ? uses->count : 0);
    const orrc_use *use = view->uses;
    for (const json_node *row = uses ? uses->first : NULL; row; row = row->next, use++) {
        double shown[] = {(double)use->ship, use->x, use->y, use->heading, use->reach, use->progress};
        for (size_t i = 0; i < COUNT_OF(shown); i++) assert_near(shown[i], item(row, i), 0.001);
    }
    const orrc_button *button = view->buttons;
    if (buttons) assert_int(view->button_count, buttons->count);
    for (const json_node *row = buttons ? buttons->first : NULL; row; row = row->next, button++) {
        double shown[] = {button->button, button->wait_s, (double)button->loaded, button->reload_wait_s};
        for (size_t i = 0; i < COUNT_OF(shown); i++) assert_near(shown[i], item(row, i), 0.001);
    }
    assert_int(view->entity_count, rows->count);
    for (const json_node *row = rows->first; row; row = row->next)
        if (!is_drawn(view, row)) cr_assert_fail("at %f: kind %g, id %g", now_s, item(row, 0), item(row, 1));
}

static void read_lines(const char *name, json_taker *take, void *context) {
    size_t size = 0;
    const char *text = file_contents(text_of(SOURCE_ROOT "/examples/conformance/%s.jsonl", name), &size);
    problems problems = {0};
    json_parse_each(text, size, name, take, context, &problems);
    cr_assert(size > 0 && problems.count == 0);
}

Test(conformance, the_recorded_streams_and_inputs_give_the_recorded_views) {
    const char *names[] = {"thin", "terrain", "battle", "abilities"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        orrc_client *client = orrc_create(&(orrc_options){0});
        orrc_connect(client);
        read_lines(names[i], play_line, client);
        orrc_destroy(client);
    }
}

static void check_rock(const json_node *line, void *context) {
    (void)context;
    const json_node *half = json_member(line, "half"), *wave = json_member(line, "ripple");
    orrc_ripple ripple = {(int64_t)item(wave, 0), (float)item(wave, 1), (float)item(wave, 2), (float)item(wave, 3),
                          (float)item(wave, 4)};
    orrc_entity rock = {
        .id = (int64_t)number_at(line, "id"), .hx = item(half, 0), item(half, 1), item(half, 2), .ripples = &ripple, 1};
    rock_mesh mesh;
    rock_mesh_build(&mesh, &rock, number_at(line, "tick"), 60);
    const json_node *vertex = json_member(line, "vertices")->first, *face = json_member(line, "faces")->first;
    for (size_t i = 0; i < ORRC_ROCK_VERTICES; i++, vertex = vertex->next) {
        vec3 at = mesh.vertices[i];
        vec3 expected = {item(vertex, 0) / item(half, 0), item(vertex, 1) / item(half, 1),
                         item(vertex, 2) / item(half, 2)};
        assert_near(length3(sub3(at, expected)), 0, 1e-4);
    }
    for (size_t i = 0; i < ORRC_ROCK_FACES; i++, face = face->next)
        for (size_t corner = 0; corner < 3; corner++) assert_int(mesh.faces[i][corner], item(face, corner));
}

Test(conformance, rocks_have_the_recorded_shapes) {
    read_lines("rocks", check_rock, NULL);
}

Test(conformance, over_a_websocket_messages_have_no_length_and_an_error_ends_the_connection) {
    orrc_client *client = orrc_create(&(orrc_options){.name = "Ada", .unframed = true});
    orrc_connect(client);
    orrc_bytes hello = orrc_output(client);
    unpacker unpacker = {0};
    wire_request request;
    cr_assert(wire_read_request(&unpacker, (byte_span){hello.data, hello.size}, &request, &(wire_error){0}));
    cr_assert(request.hello.predict && strcmp(request.hello.name, "Ada") == 0);
    orrc_sent(client, hello.size);
    assert_int(orrc_output(client).size, 0);

    buffer frame = {0};
    wire_error full = wire_error_new("room_full", "no place");
    wire_write_error(&frame, &full);
    cr_assert_not(orrc_receive(client, frame.data + FRAME_HEADER_SIZE, frame.size - FRAME_HEADER_SIZE, 0));
    orrc_status status = orrc_read_status(client);
    cr_assert(status.retry && strcmp(status.error_code, "room_full") == 0 && !orrc_frame(client, 0));
    buffer_free(&frame);
    unpacker_free(&unpacker);
    orrc_destroy(client);
}
