#include "tests/server/game/mode/played.h"

#include "base/error.h"
#include "proto/json/packed.h"
#include "server/game/mode/load.h"

static void hear(void *context, mode_message kind, const char *message) {
    played *self = context;
    if (kind == MODE_PRINTED) {
        buffer_format(&self->printed, "%s\n", message);
        return;
    }
    self->mistakes++;
    error_set(&self->last_mistake, "%s", message);
}

static mode_code *load(const char *body) {
    problems found = {0};
    orr_error error = {0};
    mode_code *code = mode_load(mode_file_with("game.lua", body), NULL, &found);
    cr_assert(problems_conclude(&found, &error), "%s", error.message);
    return code;
}

static void open_mode(played *self, mode_code *code, const buffer *saved) {
    orr_error error;
    mode *next = mode_open(code, self->match.world, saved, (mode_listener){hear, self}, &error);
    cr_assert_not_null(next, "%s", error.message);
    mode_close(self->mode);
    mode_attach(self->mode = next, &self->match);
    mode_code_release(code);
}

void played_open(played *self, const char *body) {
    mode_code *code = load(body);
    orr_config *config = orr_config_create();
    orr_error error;
    for (size_t i = 0; i < code->config.count; i++)
        cr_assert(orr_config_set(config, code->config.items[i].key, code->config.items[i].value, &error));
    *self = (played){.match.world = orr_world_create(config, &error)};
    orr_config_destroy(config);
    open_mode(self, code, NULL);
}

void played_close(played *self) {
    mode_close(self->mode);
    orr_world_destroy(self->match.world);
    match_free(&self->match);
    buffer_free(&self->printed);
}

void played_step(played *self, int ticks) {
    orr_error error;
    for (int i = 0; i < ticks; i++) cr_assert(match_step(&self->match, &error), "%s", error.message);
}

static const json_node *saved_tree(const played *self, arena *memory) {
    buffer saved = {0}, text = {0};
    problems none = {0};
    mode_save(self->mode, &saved);
    json_write_packed(&(json_writer){.out = &text}, NULL, &saved, PACKED_EXACT);
    const json_node *tree = json_parse(text_of("%s", buffer_text(&text)), text.size, "saved", memory, &none);
    buffer_free(&saved);
    buffer_free(&text);
    return tree;
}

void played_restart(played *self, const char *body) {
    arena memory = {0};
    buffer saved = {0};
    json_pack_node(&saved, saved_tree(self, &memory));
    open_mode(self, body ? load(body) : mode_code_hold(mode_code_of(self->mode)), &saved);
    buffer_free(&saved);
    arena_free(&memory);
}

const char *played_saved(const played *self, const char *member) {
    arena memory = {0};
    buffer text = {0};
    const json_node *tree = saved_tree(self, &memory);
    json_write_node(&(json_writer){.out = &text}, NULL, member ? json_member(tree, member) : tree);
    const char *kept = text_of("%s", buffer_text(&text));
    buffer_free(&text);
    arena_free(&memory);
    return kept;
}

const char *state_despite_restarts(const char *body, int ticks) {
    played unbroken, restarted;
    played_open(&unbroken, body);
    played_open(&restarted, body);
    for (int tick = 0; tick < ticks; tick++) {
        played_restart(&restarted, NULL);
        played_step(&unbroken, 1);
        played_step(&restarted, 1);
        cr_assert_eq(unbroken.mistakes + restarted.mistakes, 0, "%s %s", unbroken.last_mistake.message,
                     restarted.last_mistake.message);
        const char *wanted = played_saved(&unbroken, "state"), *got = played_saved(&restarted, "state");
        cr_assert_str_eq(got, wanted, "at tick %d: %s, not %s", tick, got, wanted);
    }
    const char *state = played_saved(&unbroken, "state");
    played_close(&unbroken);
    played_close(&restarted);
    return state;
}
