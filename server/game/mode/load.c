#include "server/game/mode/load.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "host/file.h"
#include "proto/json/config.h"
#include "proto/json/packed.h"
#include "server/game/art/art.h"
#include "server/game/mode/program.h"
#include "server/game/mode/values.h"

/* ---- Tunables ---- */

/* Lua has one kind of table, so an empty one is a list only where a tunable wants it. */
static void mend_empty_tables(json_node *node, const char *key) {
    if (node->type == JSON_ARRAY && node->count == 0 && !orr_tunable(key)) node->type = JSON_OBJECT;
    for (const json_node *member = node->first; member && member->key; member = member->next) {
        char inner[LONG_KEY_SIZE];
        snprintf(inner, sizeof inner, "%s%s%s", key, *key ? "." : "", member->key);
        mend_empty_tables((json_node *)member, inner);
    }
}

/* Reads the table on the stack as a config, or as the one `section` of a config. */
static void read_table(lua_State *lua, const char *section, uint32_t line, problems *found) {
    vm *self = vm_of(lua);
    place place = {self->code->path, line};
    msgpack_object table;
    orr_error error;
    if (!values_pack(lua, -1, &(value_rules){section ? section : "config", MODE_STATE_BYTES_MAX}, &self->packed,
                     &error) ||
        !unpack(&self->unpacker, self->packed.data, self->packed.size, &table, &error)) {
        problems_add(found, place, "%s", error.message);
        return;
    }
    arena memory = {0};
    json_node *node = json_from_packed(&table, PACKED_PLAIN, place, &memory);
    json_node outer = {JSON_OBJECT, .count = 1, .first = node, .place = place};
    node->key = section;
    mend_empty_tables(section ? &outer : node, "");
    if (node->count > 0) json_read_config(section ? &outer : node, NULL, &self->code->config, found);
    arena_free(&memory);
}

static void read_tunables(lua_State *lua, void *found) {
    const vm *self = vm_of(lua);
    lua_getglobal(lua, "config");
    read_table(lua, NULL, self->config_line, found);
    vm_push(lua, VM_DEFAULTS);
    read_table(lua, "params", self->params_line, found);
}

static bool is_beside(const char *named_in, const char *written) {
    char *path = art_find(named_in, written);
    bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

static bool spells(mode_file *file, const char *text) {
    return strstr(buffer_text(&file->text), text) != NULL;
}

/* A path starts from the file that names it, and a Lua value does not say where it was made. So it goes to a required
 * file that it lies beside, if only that file spells it out, or if it is not beside the first. */
static void trace_path(mode_code *code, override *item) {
    bool is_list = strcmp(item->key, "map.files") == 0 && item->value.count > 0;
    if (!is_list && !art_key_is_path(item->key) && strcmp(item->key, "map.file") != 0) return;
    const char *written = is_list ? item->value.texts[0] : item->value.text;
    for (mode_file *file = code->files + 1; *written && file < code->files + code->file_count; file++) {
        char *source = mem_format("%s%s", code->folder, file->name);
        bool spelt = spells(file, written) && !spells(code->files, written);
        if (is_beside(source, written) && (spelt || !is_beside(item->place.source, written)))
            item->place = (place){arena_text(&code->config.arena, source, strlen(source))};
        free(source);
    }
}

static bool check(mode_code *code, bool reads_files, problems *found) {
    size_t known = found->count;
    orr_error error;
    vm *trial = vm_create(code);
    trial->reads_files = reads_files;
    if (!program_load(trial, &error) || !vm_call_unlimited(trial, read_tunables, found, &error))
        problems_add(found, (place){0}, "%s", error.message);
    vm_destroy(trial);
    for (size_t i = 0; reads_files && i < code->config.count; i++) trace_path(code, &code->config.items[i]);
    return found->count == known;
}

/* ---- Finding ---- */

bool mode_is_name(const char *given) {
    return !strpbrk(given, "/.");
}

static void refuse_name(const char *name, const char *folder, problems *found) {
    char *pattern = mem_format("%s/*.lua", folder);
    glob_t files = {0};
    buffer names = {0};
    glob(pattern, 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *file = strrchr(files.gl_pathv[i], '/') + 1;
        buffer_format(&names, "%s%.*s", i ? ", " : "", (int)(strlen(file) - strlen(".lua")), file);
    }
    problems_add(found, (place){0}, "no shipped mode is called '%.80s' (there are: %s); name a file as %.80s.lua", name,
                 names.size ? buffer_text(&names) : "none", name);
    buffer_free(&names);
    globfree(&files);
    free(pattern);
}

static mode_code *locate(const char *given, const char *named_in, problems *found) {
    mode_code *code = NULL;
    char *path;
    if (mode_is_name(given)) {
        char *folder = mode_shipped_folder();
        path = mem_format("%s/%s.lua", folder, given);
        if (access(path, F_OK) == 0) code = mode_code_create(given, path);
        if (!code) refuse_name(given, folder, found);
        free(folder);
    } else {
        char *named = path_expand_home(given);
        path = path_beside(named_in, named);
        free(named);
        code = mode_code_create(path, path);
    }
    free(path);
    return code;
}

mode_code *mode_load(const char *given, const char *named_in, problems *problems) {
    mode_code *code = locate(given, named_in, problems);
    orr_error error;
    if (!code) return NULL;
    if (!mode_code_read(code, code->path + strlen(code->folder), &error))
        problems_add(problems, (place){0}, "%s", error.message);
    else if (mode_file_is_blank(&code->files[0]))
        problems_add(problems, (place){code->path}, "the file is empty, as it may be while it is being saved");
    else if (check(code, true, problems))
        return code;
    mode_code_release(code);
    return NULL;
}

mode_code *mode_load_packed(const buffer *packed, orr_error *error) {
    mode_code *code = mode_code_unpack(packed, error);
    problems found = {0};
    if (!code || check(code, false, &found)) return code;
    problems_conclude(&found, error);
    mode_code_release(code);
    return NULL;
}
