/* As much of Godot's extension interface as we use, as of 4.4, and its Variants. Later versions of 4 keep to it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zeros is null. An engine that was built with double precision has larger ones, and is not supported. */
typedef struct variant {
    uint64_t opaque[3];
} variant;

typedef enum variant_type {
    VARIANT_BOOL = 1,
    VARIANT_INT = 2,
    VARIANT_FLOAT = 3,
    VARIANT_STRING = 4,
    VARIANT_NAME = 21,
    VARIANT_DICTIONARY = 27,
    VARIANT_ARRAY = 28,
    VARIANT_BYTES = 29,
    VARIANT_VECTORS = 35,
    VARIANT_COLORS = 37
} variant_type;

enum { CALL_BAD_ARGUMENT = 2, CALL_TOO_MANY = 3, CALL_TOO_FEW = 4 };

typedef struct call_error {
    int32_t error, argument, expected;
} call_error;

/* A String or a StringName. */
typedef struct engine_text {
    void *opaque;
} engine_text;

typedef struct class_info {
    bool is_virtual, is_abstract, is_exposed, is_runtime;
    void *unused_before[12];
    void *(*create)(void *data, bool notify);
    void (*free)(void *data, void *instance);
    void *unused_after[5];
} class_info;

typedef struct property_info {
    int32_t type;
    const engine_text *name, *class_name;
    uint32_t hint;
    const engine_text *hint_string;
    uint32_t usage;
} property_info;

typedef struct method_info {
    const engine_text *name;
    void *data;
    void (*call)(void *data, void *instance, const variant **arguments, int64_t count, variant *result, call_error *);
    void *typed_call;
    uint32_t flags;
    bool returns;
    const property_info *result;
    void *unused[6];
} method_info;

typedef struct extension_info {
    int32_t first_level;
    void *data;
    void (*start)(void *data, int32_t level), (*stop)(void *data, int32_t level);
} extension_info;

typedef void engine_function(void);
typedef void engine_converter(void *to, const void *from);
typedef void engine_destructor(void *value);
typedef void *engine_opener(const variant *value);

#define ENGINE_FUNCTIONS(X)                                                                                            \
    X(void, variant_construct, (variant_type, variant *, const variant **, int32_t, call_error *))                     \
    X(void, variant_new_copy, (variant *, const variant *))                                                            \
    X(void, variant_destroy, (variant *))                                                                              \
    X(void, variant_call, (variant *, const engine_text *, const variant **, int64_t, variant *, call_error *))        \
    X(void, variant_set_keyed, (variant *, const variant *, const variant *, bool *))                                  \
    X(void, variant_get_keyed, (const variant *, const variant *, variant *, bool *))                                  \
    X(engine_converter *, get_variant_from_type_constructor, (variant_type))                                           \
    X(engine_destructor *, variant_get_ptr_destructor, (variant_type))                                                 \
    X(engine_opener *, variant_get_ptr_internal_getter, (variant_type))                                                \
    X(int64_t, string_new_with_utf8_chars_and_len2, (engine_text *, const char *, int64_t))                            \
    X(int64_t, string_to_utf8_chars, (const engine_text *, char *, int64_t))                                           \
    X(void, string_name_new_with_utf8_chars, (engine_text *, const char *))                                            \
    X(void *, packed_byte_array_operator_index, (void *, int64_t))                                                     \
    X(void *, packed_vector2_array_operator_index, (void *, int64_t))                                                  \
    X(void *, packed_color_array_operator_index, (void *, int64_t))                                                    \
    X(void *, classdb_construct_object2, (const engine_text *))                                                        \
    X(void, object_set_instance, (void *, const engine_text *, void *))                                                \
    X(void, classdb_register_extension_class4, (void *, const engine_text *, const engine_text *, const class_info *)) \
    X(void, classdb_register_extension_class_method, (void *, const engine_text *, const method_info *))               \
    X(void, classdb_register_extension_class_integer_constant,                                                         \
      (void *, const engine_text *, const engine_text *, const engine_text *, int64_t, bool))                          \
    X(void, classdb_unregister_extension_class, (void *, const engine_text *))

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define ENGINE_DECLARE(result, name, parameters) result(*name) parameters;
extern struct engine { ENGINE_FUNCTIONS(ENGINE_DECLARE) } engine;

/* False if the engine lacks one of them. */
bool engine_load(engine_function *(*find)(const char *name));
engine_text name_new(const char *text);
void name_free(engine_text *name);

/* The caller owns each variant that is returned. A function takes over each that it is given by value. */
variant variant_empty(variant_type type);
/* From a bool, an int64_t or a double. */
variant variant_of(variant_type type, const void *value);
variant variant_text(const char *text, size_t size);
variant variant_name(const char *text);
variant variant_share(const variant *value);
/* Of bytes, vectors or colours, which take `size` bytes in all. */
variant variant_packed(variant_type type, const void *items, size_t size);
/* Converts it as a script's constructor would. Returns the value inside `converted`, or NULL. */
void *variant_as(variant_type type, const variant *value, variant *converted);
size_t variant_size(variant *list);
void variant_append(variant *array, variant item);
void variant_put(variant *dictionary, const variant *key, variant value);
void variant_put_named(variant *dictionary, const char *key, variant value);
