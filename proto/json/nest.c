#include "proto/json/nest.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

void dotted_add(dotted_names *names, const char *section, const char *name) {
    names->items = mem_grow(names->items, &names->capacity, names->count + 1, sizeof *names->items);
    snprintf(names->items[names->count++], ORR_KEY_SIZE, "%s%s%s", section, *section ? "." : "", name);
}

const char *dotted_within(const char *name, const char *section) {
    size_t length = strlen(section);
    if (length == 0) return name;
    return strncmp(name, section, length) == 0 && name[length] == '.' ? name + length + 1 : NULL;
}

typedef struct nesting {
    const dotted_names *names;
    bool *written;
    leaf_writer *write_leaf;
    const void *context;
} nesting;

static void write_section(json_writer *json, const nesting *nesting, const char *section) {
    for (size_t i = 0; i < nesting->names->count; i++) {
        const char *name = nesting->names->items[i];
        const char *rest = nesting->written[i] ? NULL : dotted_within(name, section);
        if (!rest) continue;
        const char *dot = strchr(rest, '.');
        if (dot) {
            char inner[ORR_KEY_SIZE];
            snprintf(inner, sizeof inner, "%.*s", (int)(dot - name), name);
            json_begin_object(json, inner + (rest - name));
            write_section(json, nesting, inner);
            json_end_object(json);
        } else {
            nesting->write_leaf(json, rest, i, nesting->context);
            nesting->written[i] = true;
        }
    }
}

void json_write_nested(json_writer *json, const dotted_names *names, leaf_writer *write_leaf, const void *context) {
    nesting nesting = {names, mem_alloc(names->count, sizeof(bool)), write_leaf, context};
    write_section(json, &nesting, "");
    free(nesting.written);
}
