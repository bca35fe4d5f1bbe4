#include "client/godot/engine.h"

#include <string.h>

struct engine engine;

bool engine_load(engine_function *(*find)(const char *name)) {
    bool found = true;
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define FIND(result, name, parameters) found &= (engine.name = (result(*) parameters)find(#name)) != NULL;
    ENGINE_FUNCTIONS(FIND)
    return found;
}

engine_text name_new(const char *text) {
    engine_text name;
    engine.string_name_new_with_utf8_chars(&name, text);
    return name;
}

void name_free(engine_text *name) {
    engine.variant_get_ptr_destructor(VARIANT_NAME)(name);
}

variant variant_empty(variant_type type) {
    variant made;
    engine.variant_construct(type, &made, NULL, 0, &(call_error){0});
    return made;
}

variant variant_of(variant_type type, const void *value) {
    variant made;
    engine.get_variant_from_type_constructor(type)(&made, value);
    return made;
}

variant variant_text(const char *text, size_t size) {
    engine_text string;
    engine.string_new_with_utf8_chars_and_len2(&string, text, (int64_t)size);
    variant made = variant_of(VARIANT_STRING, &string);
    engine.variant_get_ptr_destructor(VARIANT_STRING)(&string);
    return made;
}

variant variant_name(const char *text) {
    engine_text name = name_new(text);
    variant made = variant_of(VARIANT_NAME, &name);
    name_free(&name);
    return made;
}

variant variant_share(const variant *value) {
    variant copy;
    engine.variant_new_copy(&copy, value);
    return copy;
}

/* For methods whose result holds no memory. */
static variant call(variant *self, const char *method, const variant *argument) {
    engine_text name = name_new(method);
    variant result;
    engine.variant_call(self, &name, &argument, argument != NULL, &result, &(call_error){0});
    name_free(&name);
    return result;
}

variant variant_packed(variant_type type, const void *items, size_t size) {
    variant made = variant_empty(type);
    if (size == 0) return made;
    size_t each = type == VARIANT_BYTES ? 1 : type == VARIANT_VECTORS ? 8 : 16;
    variant count = variant_of(VARIANT_INT, &(int64_t){(int64_t)(size / each)});
    call(&made, "resize", &count);
    void *(*item)(void *, int64_t) = type == VARIANT_BYTES     ? engine.packed_byte_array_operator_index
                                     : type == VARIANT_VECTORS ? engine.packed_vector2_array_operator_index
                                                               : engine.packed_color_array_operator_index;
    memcpy(item(engine.variant_get_ptr_internal_getter(type)(&made), 0), items, size);
    return made;
}

void *variant_as(variant_type type, const variant *value, variant *converted) {
    call_error error = {0};
    engine.variant_construct(type, converted, &value, 1, &error);
    return error.error ? NULL : engine.variant_get_ptr_internal_getter(type)(converted);
}

size_t variant_size(variant *list) {
    variant size = call(list, "size", NULL);
    return (size_t)((int64_t *)engine.variant_get_ptr_internal_getter(VARIANT_INT)(&size))[0];
}

void variant_append(variant *array, variant item) {
    call(array, "append", &item);
    engine.variant_destroy(&item);
}

void variant_put(variant *dictionary, const variant *key, variant value) {
    engine.variant_set_keyed(dictionary, key, &value, &(bool){0});
    engine.variant_destroy(&value);
}

void variant_put_named(variant *dictionary, const char *key, variant value) {
    variant name = variant_name(key);
    variant_put(dictionary, &name, value);
    engine.variant_destroy(&name);
}
