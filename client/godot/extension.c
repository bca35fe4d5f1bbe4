/* The class OrreryCore, which holds one client and one picture. Each orrc_ function is a method without that prefix.
 * Most are derived from the headers, and those here move bytes or keep what lasts between calls. */
#include <fcntl.h>
#include <stdlib.h>
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <share.h>
#include <sys/stat.h>
#include <windows.h>
#else
#include <sys/file.h>
#include <unistd.h>
#endif

#include "client/godot/mesh.h"
#include "client/godot/records.h"

enum { SCENE_LEVEL = 2, METHOD_VARARG = 16, USAGE_ANY_VARIANT = 1 << 17, PARAMETERS_MAX = 4 };

typedef struct core {
    orrc_client *client;
    orrc_picture *picture;
    const orrc_view *view;      /* NULL once it has ended. */
    const orrc_draw_data *data; /* Or NULL. */
    bool drawn;                 /* `data` is of `view`. */
    live_record live_view;
    roster roster;
    int lock;
} core;

/* A parameter without a type is a PackedByteArray, and arrives as orrc_bytes. */
typedef struct method {
    const char *name;
    int32_t parameter_count;
    variant (*by_hand)(core *self, void **in);
    void (*derived)(core *self, void **in, void *out);
    member result, parameters[PARAMETERS_MAX];
} method;

typedef struct constant {
    const char *name;
    int64_t value;
} constant;

#include <godot_api.inc>

static variant truth(bool value) {
    return variant_of(VARIANT_BOOL, &value);
}

static variant create(core *self, void **in) {
    orrc_client *client = orrc_create(in[0]);
    if (!client) return truth(false);
    orrc_destroy(self->client);
    live_record_free(&self->live_view);
    roster_free(&self->roster);
    self->client = client;
    self->view = NULL;
    return truth(true);
}

static variant receive(core *self, void **in) {
    const orrc_bytes *bytes = in[0];
    self->view = NULL;
    return truth(orrc_receive(self->client, bytes->data, bytes->size, *(double *)in[1]));
}

static variant give_file(core *self, void **in) {
    const orrc_bytes *bytes = in[1];
    self->view = NULL;
    return truth(orrc_give_file(self->client, *(char **)in[0], bytes->data, bytes->size));
}

static variant output(core *self, void **in) {
    (void)in;
    orrc_bytes bytes = orrc_output(self->client);
    return variant_packed(VARIANT_BYTES, bytes.data, bytes.size);
}

/* In place of `entities`, the view has those that `entered` and `left`. */
static variant frame(core *self, void **in) {
    self->view = orrc_frame(self->client, *(double *)in[0]);
    self->drawn = false;
    if (!self->view) return (variant){0};
    variant entered = variant_empty(VARIANT_ARRAY), left = variant_empty(VARIANT_ARRAY);
    roster_update(&self->roster, self->view, &entered, &left);
    live_record_update(&self->live_view, &type_orrc_view, self->view);
    variant_put_named(&self->live_view.dictionary, "entered", entered);
    variant_put_named(&self->live_view.dictionary, "left", left);
    return variant_share(&self->live_view.dictionary);
}

static variant picture_draw(core *self, void **in) {
    const orrc_draw_data *data = self->data = orrc_picture_draw(self->picture, self->view, in[0]);
    self->drawn = true;
    variant result = value_read(&type_orrc_draw_data, data);
    variant_put_named(&result, "world", mesh_of(data, &data->world));
    variant_put_named(&result, "minimap", mesh_of(data, &data->minimap));
    return result;
}

/* Null past the last. */
static variant picture_stamp(core *self, void **in) {
    size_t number = *(size_t *)in[0];
    if (!self->data || number >= self->data->stamp_count) return (variant){0};
    return mesh_of(self->data, &self->data->stamps[number]);
}

static variant picture_asset(core *self, void **in) {
    size_t number = *(size_t *)in[0];
    bool there = self->view && self->drawn && number < self->data->asset_count;
    orrc_asset asset = there ? self->data->assets[number] : (orrc_asset){0};
    return variant_packed(VARIANT_BYTES, asset.data, asset.size);
}

/* Lets go of the last file, and holds this one against all others for as long as we run. Godot has no such call. */
static variant lock(core *self, void **in) {
    if (self->lock >= 0) close(self->lock);
#ifdef _WIN32
    wchar_t path[4096] = {0};
    MultiByteToWideChar(CP_UTF8, 0, *(char **)in[0], -1, path, COUNT_OF(path) - 1);
    self->lock = _wsopen(path, O_RDWR | O_CREAT | O_NOINHERIT, SH_DENYRW, S_IREAD | S_IWRITE);
#else
    self->lock = open(*(char **)in[0], O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (self->lock >= 0 && flock(self->lock, LOCK_EX | LOCK_NB) != 0) {
        close(self->lock);
        self->lock = -1;
    }
#endif
    return truth(self->lock >= 0);
}

static method methods[] = {
    {"create", 1, create, .parameters = {{"options", &type_orrc_options}}},
    {"receive", 2, receive, .parameters = {{"bytes"}, {"now_s", &type_double}}},
    {"give_file", 2, give_file, .parameters = {{"hash", &type_text}, {"bytes"}}},
    {"output", 0, output},
    {"frame", 1, frame, .parameters = {{"now_s", &type_double}}},
    {"picture_draw", 1, picture_draw, .parameters = {{"window", &type_orrc_window}}},
    {"picture_stamp", 1, picture_stamp, .parameters = {{"number", &type_size_t}}},
    {"picture_asset", 1, picture_asset, .parameters = {{"number", &type_size_t}}},
    {"lock", 1, lock, .parameters = {{"path", &type_text}}},
};

/* ---- What the engine calls ---- */

static void *library;
static engine_text class_name, parent_name;

static void *take_bytes(const variant *given, arena *memory) {
    variant converted;
    void *array = variant_as(VARIANT_BYTES, given, &converted);
    size_t size = array ? variant_size(&converted) : 0;
    orrc_bytes *bytes = array ? arena_alloc(memory, 1, sizeof *bytes) : NULL;
    if (size > 0)
        *bytes =
            (orrc_bytes){(uint8_t *)arena_text(memory, engine.packed_byte_array_operator_index(array, 0), size), size};
    engine.variant_destroy(&converted);
    return bytes;
}

static void *take(const type *type, const variant *given, arena *memory) {
    if (!type) return take_bytes(given, memory);
    void *value = arena_alloc(memory, 1, type->size);
    return value_write(type, given, value, memory) ? value : NULL;
}

static void call(void *data, void *self, const variant **given, int64_t count, variant *result, call_error *error) {
    const method *method = data;
    *error = (call_error){0, 0, method->parameter_count};
    if (count != method->parameter_count) error->error = count < method->parameter_count ? CALL_TOO_FEW : CALL_TOO_MANY;
    arena memory = {0};
    void *in[PARAMETERS_MAX];
    for (int32_t i = 0; i < count && !error->error; i++) {
        const type *type = method->parameters[i].type;
        in[i] = take(type, given[i], &memory);
        if (!in[i])
            *error = (call_error){CALL_BAD_ARGUMENT, i, (int32_t)(type ? variant_type_of(type) : VARIANT_BYTES)};
    }
    if (!error->error && method->by_hand) {
        *result = method->by_hand(self, in);
    } else if (!error->error) {
        const type *type = method->result.type;
        void *out = type ? arena_alloc(&memory, 1, type->size + sizeof(void *)) : NULL;
        method->derived(self, in, out);
        if (type) *result = member_read(&method->result, out);
    }
    arena_free(&memory);
}

static void *core_create(void *data, bool notify) {
    (void)data, (void)notify;
    core *self = mem_alloc(1, sizeof *self);
    *self = (core){orrc_create(&(orrc_options){0}), orrc_picture_create(), .lock = -1};
    void *object = engine.classdb_construct_object2(&parent_name);
    engine.object_set_instance(object, &class_name, self);
    return object;
}

static void core_free(void *data, void *instance) {
    (void)data;
    core *self = instance;
    orrc_destroy(self->client);
    orrc_picture_destroy(self->picture);
    live_record_free(&self->live_view);
    roster_free(&self->roster);
    if (self->lock >= 0) close(self->lock);
    free(self);
}

static void add_methods(method *list, size_t count) {
    engine_text none = {0};
    property_info any = {0, &none, &none, 0, &none, USAGE_ANY_VARIANT};
    for (size_t i = 0; i < count; i++) {
        engine_text name = name_new(list[i].name);
        method_info info = {&name, &list[i], call, NULL, METHOD_VARARG, true, &any};
        engine.classdb_register_extension_class_method(library, &class_name, &info);
        name_free(&name);
    }
}

static void start(void *data, int32_t level) {
    (void)data;
    if (level != SCENE_LEVEL) return;
    class_name = name_new("OrreryCore");
    parent_name = name_new("RefCounted");
    class_info info = {.is_exposed = true, .create = core_create, .free = core_free};
    engine.classdb_register_extension_class4(library, &class_name, &parent_name, &info);
    add_methods(methods, COUNT_OF(methods));
    add_methods(derived_methods, COUNT_OF(derived_methods));
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        engine_text name = name_new(constants[i].name);
        engine.classdb_register_extension_class_integer_constant(library, &class_name, &(engine_text){0}, &name,
                                                                 constants[i].value, false);
        name_free(&name);
    }
    for (size_t i = 0; i < COUNT_OF(records); i++)
        for (member *member = records[i]->members; member->name; member++) member->key = variant_name(member->name);
}

static void stop(void *data, int32_t level) {
    (void)data;
    if (level != SCENE_LEVEL) return;
    for (size_t i = 0; i < COUNT_OF(records); i++)
        for (member *member = records[i]->members; member->name; member++) engine.variant_destroy(&member->key);
    engine.classdb_unregister_extension_class(library, &class_name);
    name_free(&class_name);
    name_free(&parent_name);
}

#ifdef _WIN32
__declspec(dllexport)
#else
__attribute__((visibility("default")))
#endif
    bool orrery_godot_init(engine_function *(*find)(const char *name), void *handle, extension_info *info);

bool orrery_godot_init(engine_function *(*find)(const char *name), void *handle, extension_info *info) {
    library = handle;
    *info = (extension_info){SCENE_LEVEL, NULL, start, stop};
    return engine_load(find);
}
