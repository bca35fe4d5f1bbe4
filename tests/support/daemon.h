/* A real `orrery serve` for tests, on free loopback ports and a temporary data folder. */
#pragma once

#include "host/clock.h"
#include "proto/json/reader.h"
#include "tests/support/process.h"

/* How long any wait may take before the test fails. */
#define PATIENCE_S 30

typedef struct served {
    process process; /* For process_await and signals. */
    const char *data;
    const char *listen, *http, *metrics; /* HOST:PORT; NULL for one that is off. */
} served;

/* SERVE("--bots", "2"), or SERVE(NULL). Adds --listen, --http, --metrics and --data unless the words have them, and
 * returns once the server answers. To restart one, give its `data`, and its `listen` if clients are to come back. */
#define SERVE(...) serve_start(WORDS(ORRERY, "serve", __VA_ARGS__))
/* `words` is a whole command, so it can start with a wrapper such as prlimit or env. */
served serve_start(const char *const *given);
/* Those two keep empty rooms awake, so that ticks pass. These leave that setting alone. */
#define SERVE_PLAIN(...) serve_start_plain(WORDS(ORRERY, "serve", __VA_ARGS__))
served serve_start_plain(const char *const *given);
/* Sends SIGTERM, and expects exit code 0. */
outcome serve_stop(served *server);
/* The same, and expects every log in the data folder to verify. */
outcome serve_stop_and_verify(served *server);
/* The room's newest log. */
const char *serve_log(const served *server, const char *room);

/* Runs `orrery ctl`: CTL(&server, "--room", "b", "step", "5").out */
#define CTL(server, ...) RUN(ORRERY, "ctl", "--data", (server)->data, __VA_ARGS__)

/* A connection to the control socket. */
typedef struct console {
    int socket;
    buffer unread;
} console;

console console_open(const served *server);
/* Sends one line. Write ' for ", to spare the backslashes. */
void console_send(console *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The next reply or event, which lasts as long as the test; NULL if the server has hung up. */
const json_node *console_read(console *self);
void console_close(console *self);

/* One request on a connection of its own: ADMIN(&server, "{'cmd': 'step', 'ticks': %d}", 5). Expects "ok". */
#define ADMIN(server, ...) serve_expect_ok(serve_ask(server, text_of(__VA_ARGS__)))
/* The same, expecting a refusal. Returns its reason. */
#define REFUSAL(server, ...) text_at(serve_ask(server, text_of(__VA_ARGS__)), "error")
const json_node *serve_ask(const served *server, const char *request);
const json_node *serve_expect_ok(const json_node *reply);

/* Of the default room. */
int64_t serve_tick(const served *server);
/* Waits until the default room has run this many more ticks. */
void serve_await_ticks(const served *server, int64_t ticks);

/* A path has dots, and numbers for items: "dump.ships.0.x". The first gives NULL for what is missing; the rest fail. */
const json_node *node_at(const json_node *node, const char *path);
double number_at(const json_node *node, const char *path);
const char *text_at(const json_node *node, const char *path);
bool flag_at(const json_node *node, const char *path);
size_t count_at(const json_node *node, const char *path);

/* Tries the condition until it holds. */
#define AWAIT(condition) \
    for (double began_s_ = clock_now_s(); !(condition);) test_be_patient(began_s_, #condition)
/* Sleeps briefly, or fails the test if PATIENCE_S has passed. */
void test_be_patient(double began_s, const char *awaited);
