#include "proto/json/reader.h"

#include <stdlib.h>

#include "base/nearest.h"

static const json_node *find_member(const json_node *object, const char *key, size_t length) {
    if (!object || object->type != JSON_OBJECT) return NULL;
    for (const json_node *member = object->first; member; member = member->next)
        if (strncmp(member->key, key, length) == 0 && member->key[length] == '\0') return member;
    return NULL;
}

const json_node *json_member(const json_node *object, const char *key) {
    return find_member(object, key, strlen(key));
}

const json_node *json_path(const json_node *object, const char *path) {
    size_t length = strcspn(path, ".");
    const json_node *member = find_member(object, path, length);
    return path[length] ? json_path(member, path + length + 1) : member;
}

bool json_expect(const json_node *node, json_type type, const char *name, problems *problems) {
    static const char *const type_names[] = {
        [JSON_NULL] = "null", [JSON_BOOL] = "true or false", [JSON_NUMBER] = "a number",
        [JSON_TEXT] = "text", [JSON_ARRAY] = "a list",       [JSON_OBJECT] = "an object"};
    if (node->type == type) return true;
    if (node->type == JSON_BROKEN) return false;
    if (node->type != JSON_TEXT)
        return PROBLEM(problems, node->place, "%s must be %s, not %s", name, type_names[type], type_names[node->type]);
    char *end;
    strtod(node->text, &end);
    bool only_quoted = type == JSON_NUMBER
                           ? end != node->text && !*end
                           : type == JSON_BOOL && (!strcmp(node->text, "true") || !strcmp(node->text, "false"));
    return PROBLEM(problems, node->place, "%s must be %s, not the text \"%.40s\"%s", name, type_names[type], node->text,
                   only_quoted ? "; remove the quotes" : "");
}

bool json_key_listed(const char *key, const char *const *keys) {
    for (; keys && *keys; keys++)
        if (strcmp(*keys, key) == 0) return true;
    return false;
}

bool json_expect_keys(const json_node *object, const char *const *keys, problems *problems) {
    bool ok = true;
    for (const json_node *member = object->first; member; member = member->next) {
        if (json_key_listed(member->key, keys)) continue;
        nearest search = {.wanted = member->key};
        nearest_offer_all(&search, keys);
        ok = PROBLEM(problems, member->key_place, "unknown key '%.80s'%s", member->key, search.hint);
    }
    return ok;
}

static void write_number(json_writer *json, const char *key, const json_node *node) {
    const char *fraction = node->text + strspn(node->text, "-0123456789");
    if (!*fraction || strcmp(fraction, ".0") == 0)
        json_raw(json, key, node->text);
    else
        json_real(json, key, node->number);
}

void json_write_node(json_writer *json, const char *key, const json_node *node) {
    if (node->type == JSON_OBJECT || node->type == JSON_ARRAY) {
        (node->type == JSON_OBJECT ? json_begin_object : json_begin_array)(json, key);
        for (const json_node *item = node->first; item; item = item->next) json_write_node(json, item->key, item);
        (node->type == JSON_OBJECT ? json_end_object : json_end_array)(json);
    } else if (node->type == JSON_NUMBER) {
        write_number(json, key, node);
    } else if (node->type == JSON_BOOL) {
        json_bool(json, key, node->boolean);
    } else {
        json_text(json, key, node->text);
    }
}
