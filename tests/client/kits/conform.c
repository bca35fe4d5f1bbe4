/* Plays the lines of a conformance file, as libraries.test.mjs rewrites them, and prints each frame as JSON. */
#include <stdio.h>
#include <stdlib.h>

#include "client/core/orrery_client.h"

#define ROW(...) print_row((double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))
#define ROWS(type, list, count, ...)       \
    for (size_t i = 0; i < (count); i++) { \
        type one = (list)[i];              \
        if (i > 0) putchar(',');           \
        ROW(__VA_ARGS__);                  \
    }

static void print_row(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) printf("%c%.17g", i ? ',' : '[', values[i]);
    putchar(']');
}

static void print_frame(orrc_client *client, const orrc_view *view) {
    orrc_flight own = orrc_read_status(client).confirmed;
    orrc_bytes sent = orrc_output(client);
    printf("{\"sent\":\"");
    for (size_t i = 0; i < sent.size; i++) printf("%02x", sent.data[i]);
    orrc_sent(client, sent.size);
    printf("\",\"place\":");
    ROW(view->tick, view->centre_x, view->centre_y);
    printf(",\"own\":%s", view->predicted ? "" : "null");
    if (view->predicted) ROW(own.x, own.y, own.vx, own.vy, own.heading);
    printf(",\"view\":[");
    ROWS(orrc_entity, view->entities, view->entity_count, one.kind, (double)one.id, one.x, one.y, one.heading)
    printf("],\"uses\":[");
    ROWS(orrc_use, view->uses, view->use_count, (double)one.ship, one.x, one.y, one.heading, one.reach, one.progress)
    printf("],\"buttons\":[");
    ROWS(orrc_button, view->buttons, view->button_count, one.button, one.wait_s, (double)one.loaded, one.reload_wait_s)
    printf("]}\n");
}

/* A line is a time, and then "s" and an input, or "r" and bytes in decimal. */
int main(void) {
    static char line[1 << 20];
    static uint8_t bytes[sizeof line];
    orrc_client *client = orrc_create(&(orrc_options){0});
    orrc_connect(client);
    for (char *at; fgets(line, sizeof line, stdin);) {
        double now_s = strtod(line, &at), input[4];
        if (*at++ == 'r') {
            size_t size = 0;
            while (*at == ' ') bytes[size++] = (uint8_t)strtol(at, &at, 10);
            if (!orrc_receive(client, bytes, size, now_s)) return 1;
            continue;
        }
        for (size_t i = 0; i < 4; i++) input[i] = strtod(at, &at);
        orrc_steer(client, &(orrc_input){input[0], input[1], input[2], (uint32_t)input[3]}, now_s);
        print_frame(client, orrc_frame(client, now_s));
    }
    orrc_destroy(client);
    return 0;
}
