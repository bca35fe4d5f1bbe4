#include "server/game/mode/code.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "base/utf8.h"
#include "host/file.h"
#include "host/watch.h"
#include "proto/pack/pack.h"
#include "proto/pack/unpack.h"

mode_code *mode_code_create(const char *given, const char *path) {
    mode_code *code = mem_alloc(1, sizeof *code);
    const char *slash = strrchr(path, '/');
    atomic_init(&code->holders, 1);
    code->given = mem_text(given);
    code->path = mem_text(path);
    code->folder = mem_format("%.*s", slash ? (int)(slash + 1 - path) : 0, path);
    return code;
}

mode_code *mode_code_hold(mode_code *code) {
    if (code) code->holders++;
    return code;
}

void mode_code_release(mode_code *code) {
    if (!code || --code->holders > 0) return;
    for (size_t i = 0; i < code->file_count; i++) buffer_free(&code->files[i].text);
    overrides_free(&code->config);
    free(code->given);
    free(code->folder);
    free(code->path);
    free(code);
}

const char *mode_code_name(const mode_code *code) {
    return code->files[0].name;
}

const mode_file *mode_code_file(const mode_code *code, const char *name) {
    for (size_t i = 0; i < code->file_count; i++)
        if (strcmp(code->files[i].name, name) == 0) return &code->files[i];
    return NULL;
}

static const mode_file *add_file(mode_code *code, const char *name, const void *text, size_t size, orr_error *error) {
    size_t total = size;
    for (size_t i = 0; i < code->file_count; i++) total += code->files[i].text.size;
    if (code->file_count == MODE_FILES_MAX || total > MODE_SOURCE_BYTES_MAX) {
        error_set(error, "%s%s: a mode may have %d files, of %zu bytes in all", code->folder, name, MODE_FILES_MAX,
                  MODE_SOURCE_BYTES_MAX);
        return NULL;
    }
    if (strlen(name) >= MODE_FILE_NAME_SIZE || !utf8_is_printable(name)) {
        error_set(error, "the name of a mode's file must be text of up to %d bytes", MODE_FILE_NAME_SIZE - 1);
        return NULL;
    }
    mode_file *file = &code->files[code->file_count++];
    snprintf(file->name, sizeof file->name, "%s", name);
    buffer_append(&file->text, text, size);
    return file;
}

/* Lua itself reads any line ending. The newline after "#!…" stays, so that lines keep their numbers. */
static void drop_shebang(buffer *text) {
    if (text->size > 0 && text->data[0] == '#') buffer_consume(text, strcspn(buffer_text(text), "\r\n"));
}

bool mode_code_can_read(const mode_code *code, const char *name) {
    char *path = mem_format("%s%s", code->folder, name);
    watch_file(path);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

const mode_file *mode_code_read(mode_code *code, const char *name, orr_error *error) {
    enum { UTF16_GROWTH = 2 };
    char *path = mem_format("%s%s", code->folder, name);
    buffer bytes = {0}, text = {0};
    const mode_file *file = NULL;
    watch_file(path);
    /* A reload reads it again, and must not wait on a pipe. */
    if (!file_check_rereadable(path, error)) {
        error_set(error, "%s: not a regular file; name the mode's .lua file", path);
    } else if (file_read_text(path, UTF16_GROWTH * MODE_SOURCE_BYTES_MAX + 2, &bytes, error) &&
               (text_decode(bytes.data, bytes.size, &text, error) || FAIL_AT(error, "%s", path))) {
        drop_shebang(&text);
        file = add_file(code, name, text.data, text.size, error);
    }
    buffer_free(&bytes);
    buffer_free(&text);
    free(path);
    return file;
}

bool mode_file_is_blank(const mode_file *file) {
    for (size_t i = 0; i < file->text.size; i++)
        if (!isspace(file->text.data[i])) return false;
    return true;
}

bool mode_code_spells(const mode_code *code, const char *text) {
    for (const mode_file *file = code->files; file < code->files + code->file_count; file++)
        if (file->text.size > 0 && memmem(file->text.data, file->text.size, text, strlen(text))) return true;
    return false;
}

bool mode_code_saves(const mode_code *code) {
    return mode_code_spells(code, "cmd.save");
}

bool mode_code_equal(const mode_code *a, const mode_code *b) {
    if (!a || !b || a == b) return a == b;
    bool equal = a->file_count == b->file_count;
    for (size_t i = 0; equal && i < a->file_count; i++)
        equal = strcmp(a->files[i].name, b->files[i].name) == 0 && buffer_equal(&a->files[i].text, &b->files[i].text);
    return equal;
}

void mode_code_pack(const mode_code *code, buffer *out) {
    pack_array(out, code->file_count);
    for (size_t i = 0; i < code->file_count; i++) {
        pack_array(out, 2);
        pack_text(out, code->files[i].name);
        pack_bytes(out, code->files[i].text.data, code->files[i].text.size);
    }
}

static bool unpack_file(const msgpack_object *pair, mode_code **code, orr_error *error) {
    char name[MODE_FILE_NAME_SIZE];
    const msgpack_object *text = unpack_item(pair, 1);
    if (!unpack_text(unpack_item(pair, 0), name, sizeof name) || text->type != MSGPACK_OBJECT_BIN)
        return FAIL(error, "a file of its mode lacks a name or its text");
    if (!*code) *code = mode_code_create(name, name);
    return add_file(*code, name, text->via.bin.ptr, text->via.bin.size, error);
}

mode_code *mode_code_unpack(const buffer *packed, orr_error *error) {
    unpacker unpacker = {0};
    msgpack_object files;
    mode_code *code = NULL;
    bool read = unpack(&unpacker, packed->data, packed->size, &files, error) &&
                unpack_file(unpack_item(&files, 0), &code, error);
    for (size_t i = 1; read && i < unpack_count(&files); i++) read = unpack_file(unpack_item(&files, i), &code, error);
    unpacker_free(&unpacker);
    if (read) return code;
    mode_code_release(code);
    return NULL;
}
