#include "sim/tables/named.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"
#include "base/nearest.h"
#include "sim/support/refusal.h"

bool named_holds(const named_section *section, const char *key) {
    size_t length = strlen(section->schema.info.name);
    return strncmp(key, section->schema.info.name, length) == 0 && key[length] == '.';
}

size_t named_find(const orr_config *config, const named_section *section, const char *name) {
    size_t index = 0, count = named_list_of(config, section)->count;
    while (index < count && strcmp(named_entry(config, section, index), name) != 0) index++;
    return index;
}

bool named_check(const orr_config *config, const named_section *section, const char *place, const char *name,
                 orr_error *error) {
    size_t count = named_list_of(config, section)->count;
    if (named_find(config, section, name) < count) return true;
    nearest search = {.wanted = name};
    for (size_t i = 0; i < count; i++) nearest_offer(&search, named_entry(config, section, i));
    return REFUSE(error, place, "%s is \"%s\", which is not in the config's %s%s", place, name,
                  section->schema.info.name, search.hint);
}

/* Kept in order of name, so that the order in which they were set leaves no trace. */
char *named_add(orr_config *config, const named_section *section, const char *name) {
    named_list *list = named_list_of(config, section);
    assert(list->count < section->limit && strlen(name) < ORR_NAME_SIZE);
    size_t index = list->count++;
    list->items = mem_resize(list->items, list->count, section->entry_size);
    for (; index > section->built_in_count && strcmp(named_entry(config, section, index - 1), name) > 0; index--)
        memcpy(named_entry(config, section, index), named_entry(config, section, index - 1), section->entry_size);

    char *entry = memset(named_entry(config, section, index), 0, section->entry_size);
    if (section->blank) memcpy(entry, section->blank, section->entry_size);
    memcpy(entry, name, strlen(name) + 1);
    fields_store_defaults(&section->schema, entry, config->revision);
    return entry;
}

void named_remove(orr_config *config, const named_section *section, const char *name) {
    size_t index = named_find(config, section, name), after = --named_list_of(config, section)->count - index;
    memmove(named_entry(config, section, index), named_entry(config, section, index + 1), after * section->entry_size);
}
