/* To set a key of a Dictionary costs far more than to compare a member, and few members change in a frame. So the view
 * and each entity keep one Dictionary, beside a digest of each member, and only what differs is made again. */
#include "client/godot/records.h"

#include <stdlib.h>
#include <string.h>

static const uint8_t *items_of(const member *member, const uint8_t *record, size_t *count) {
    const uint8_t *items = record + member->offset;
    if (member->pointer) items = *(const uint8_t *const *)(const void *)items;
    *count = member->each ? member->each * *(const size_t *)(const void *)(record + member->count_offset) : 1;
    if (!items) *count = 0;
    return items;
}

/* Of a scalar. Every machine that Godot runs on is little-endian. */
static uint64_t bits_of(const type *type, const void *value) {
    if (type->size == 8) return *(const uint64_t *)value;
    return type->size == 4   ? *(const uint32_t *)value
           : type->size == 2 ? *(const uint16_t *)value
                             : *(const uint8_t *)value;
}

variant value_read(const type *type, const void *value) {
    switch (type->kind) {
    case TYPE_BOOL:
        return variant_of(VARIANT_BOOL, value);
    case TYPE_SIGNED:
        return variant_of(VARIANT_INT, type->size == 8 ? value : &(int64_t){*(const int32_t *)value});
    case TYPE_UNSIGNED:
        return variant_of(VARIANT_INT, &(uint64_t){bits_of(type, value)});
    case TYPE_REAL:
        return variant_of(VARIANT_FLOAT, type->size == 8 ? value : &(double){*(const float *)value});
    case TYPE_TEXT:
        return variant_text(*(char *const *)value, *(char *const *)value ? strlen(*(char *const *)value) : 0);
    case TYPE_RECORD:
        break;
    }
    variant dictionary = variant_empty(VARIANT_DICTIONARY);
    for (const member *member = type->members; member->name; member++)
        variant_put(&dictionary, &member->key, member_read(member, value));
    return dictionary;
}

variant member_read(const member *member, const void *record) {
    size_t count;
    const uint8_t *items = items_of(member, record, &count);
    if (!member->each) return items ? value_read(member->type, items) : (variant){0};
    if (member->type->size == 1) return variant_packed(VARIANT_BYTES, items, count);
    variant array = variant_empty(VARIANT_ARRAY);
    for (size_t i = 0; i < count; i++) variant_append(&array, value_read(member->type, items + i * member->type->size));
    return array;
}

variant_type variant_type_of(const type *type) {
    static const variant_type wanted[] = {VARIANT_BOOL,  VARIANT_INT,    VARIANT_INT,
                                          VARIANT_FLOAT, VARIANT_STRING, VARIANT_DICTIONARY};
    return wanted[type->kind];
}

bool value_write(const type *type, const variant *given, void *value, arena *memory) {
    variant converted;
    const void *inside = variant_as(variant_type_of(type), given, &converted);
    bool good = inside != NULL;
    if (good && type->kind == TYPE_RECORD) {
        for (const member *member = type->members; member->name; member++) {
            variant part;
            bool present;
            engine.variant_get_keyed(&converted, &member->key, &part, &present);
            if (present) good &= value_write(member->type, &part, (uint8_t *)value + member->offset, memory);
            engine.variant_destroy(&part);
        }
    } else if (good && type->kind == TYPE_TEXT) {
        int64_t size = engine.string_to_utf8_chars(inside, NULL, 0);
        engine.string_to_utf8_chars(inside, *(char **)value = arena_alloc(memory, (size_t)size + 1, 1), size);
    } else if (good) {
        bool narrow = type->kind == TYPE_REAL && type->size == 4;
        memcpy(value, narrow ? &(float){(float)*(const double *)inside} : inside, type->size);
    }
    engine.variant_destroy(&converted);
    return good;
}

static uint64_t mix(uint64_t digest, uint64_t bits) {
    digest = (digest ^ bits) * 0x9e3779b97f4a7c15;
    return digest ^ digest >> 32;
}

static uint64_t mix_text(uint64_t digest, const char *text) {
    for (; text && *text; text++) digest = mix(digest, (uint8_t)*text);
    return mix(digest, 256);
}

static uint64_t mix_member(uint64_t digest, const member *member, const void *record) {
    const type *type = member->type;
    size_t count;
    const uint8_t *items = items_of(member, record, &count);
    digest = mix(digest, count);
    for (size_t i = 0; i < count; i++) {
        const void *item = items + i * type->size;
        if (type->kind == TYPE_TEXT) digest = mix_text(digest, *(char *const *)item);
        if (type->kind < TYPE_TEXT) digest = mix(digest, bits_of(type, item));
        for (size_t j = 0; j < type->member_count; j++) digest = mix_member(digest, &type->members[j], item);
    }
    return digest;
}

void live_record_update(live_record *live, const type *type, const void *record) {
    bool first = !live->digests;
    if (first)
        *live = (live_record){variant_empty(VARIANT_DICTIONARY), mem_alloc(type->member_count, sizeof(uint64_t))};
    for (size_t i = 0; i < type->member_count; i++) {
        const member *member = &type->members[i];
        uint64_t digest = mix_member(UINT64_MAX, member, record);
        if (first || digest != live->digests[i])
            variant_put(&live->dictionary, &member->key, member_read(member, record));
        live->digests[i] = digest;
    }
}

void live_record_free(live_record *live) {
    engine.variant_destroy(&live->dictionary);
    free(live->digests);
    *live = (live_record){0};
}

/* Entries are in the order of their keys. Unconfirmed shots share a key, and are matched in the view's order. */
typedef struct roster_entry {
    uint64_t key;
    size_t index;
    live_record record;
} roster_entry;

/* An entity whose type changes leaves and enters again, since a game would show another scene for it. */
static const char *type_name(const orrc_entity *entity) {
    return entity->kind == ORRC_SHIP ? entity->body : entity->kind == ORRC_BULLET ? entity->ability : entity->name;
}

static int by_key(const void *first, const void *second) {
    const roster_entry *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (a->index > b->index) - (a->index < b->index);
}

void roster_update(roster *roster, const orrc_view *view, variant *entered, variant *left) {
    size_t count = view->entity_count, old = 0;
    roster_entry *entries = mem_alloc(count, sizeof *entries);
    for (size_t i = 0; i < count; i++) {
        const orrc_entity *entity = &view->entities[i];
        entries[i] = (roster_entry){mix_text(mix(mix(0, entity->kind), (uint64_t)entity->id), type_name(entity)), i};
    }
    qsort(entries, count, sizeof *entries, by_key);
    for (roster_entry *entry = entries; entry < entries + count; entry++) {
        while (old < roster->count && roster->entries[old].key < entry->key) old++;
        bool stays = old < roster->count && roster->entries[old].key == entry->key;
        if (stays) {
            entry->record = roster->entries[old].record;
            roster->entries[old++].record = (live_record){0};
        }
        const orrc_entity *entity = &view->entities[entry->index];
        live_record_update(&entry->record, &type_orrc_entity, entity);
        if (stays) continue;
        variant_put_named(&entry->record.dictionary, "type",
                          variant_text(type_name(entity), strlen(type_name(entity))));
        roster->serial++;
        variant_put_named(&entry->record.dictionary, "serial", variant_of(VARIANT_INT, &roster->serial));
        variant_append(entered, variant_share(&entry->record.dictionary));
    }
    for (size_t i = 0; i < roster->count; i++)
        if (roster->entries[i].record.digests)
            variant_append(left, variant_share(&roster->entries[i].record.dictionary));
    roster_free(roster);
    *roster = (struct roster){entries, count, roster->serial};
}

void roster_free(roster *roster) {
    for (size_t i = 0; i < roster->count; i++) live_record_free(&roster->entries[i].record);
    free(roster->entries);
    *roster = (struct roster){.serial = roster->serial};
}
