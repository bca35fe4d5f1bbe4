#include "sim/hash.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/memory.h"
#include "base/simd.h"
#include "base/validation.h"
#include "sim/registry.h"
#include "sim/support/random.h"

#define RUN_SLOTS 64
#define ROW_WORDS 24
#define SHORT_TEXT 32 /* Bytes that are compared at once. */
/* Hashing a config takes about as long as validating this many slots. */
#define CONFIG_SLOTS 2048

/* Where rows are structs that open with many numbers, those are mixed together, as the words of one vector. Each word
 * has its key, and a mask for its type. A word that is no field has none, and mixes to 0. */
typedef struct row_keys {
    uint64_t words[ROW_WORDS], reals[ROW_WORDS], integers[ROW_WORDS];
} row_keys;

typedef struct table_keys {
    uint64_t *fields;
    uint64_t legacy;  /* What a row of legacy values sums to. */
    row_keys *by_row; /* Or NULL. */
} table_keys;

struct hasher {
    uint64_t config;
    uint64_t config_edits; /* The world's, when the config was last hashed. */
    table_keys tables[TABLE_NUMBERS];
};

/* XXH3's accumulation step: one 32-bit multiply, which vectorises everywhere. */
static inline uint64_t mix(uint64_t word, uint64_t key) {
    uint64_t keyed = word ^ key;
    return (keyed & UINT32_MAX) * (keyed >> 32) + (word << 32 | word >> 32);
}

static inline uint64_t real_word(double real) {
    real += 0.0; /* Makes -0 into 0. */
    uint64_t word;
    memcpy(&word, &real, sizeof word);
    return word;
}

static uint64_t text_word(const char *text) {
    return *text ? XXH3_64bits(text, strlen(text)) : 0;
}

static uint64_t chain(uint64_t so_far, uint64_t word) {
    return scramble(so_far + 1) ^ word;
}

static uint64_t value_word(orr_value value);

static uint64_t named_word(const orr_field *field, orr_value value) {
    uint64_t key = text_word(field->name);
    return mix(value_word(value), key) - mix(value_word(field_value(field, field->legacy)), key);
}

static uint64_t shape_word(const orr_command *shape) {
    uint64_t sum = 0;
    const orr_field *field;
    for (size_t i = 0; (field = orr_schema_field(orr_command_schema(shape->type), i)); i++) {
        if (field->cosmetic) continue;
        orr_value value = orr_command_get(shape, field);
        sum += named_word(field, value.type == ORR_NONE ? field_value(field, ORR_AUTO) : value);
    }
    return sum;
}

static uint64_t value_word(orr_value value) {
    switch (value.type) {
    case ORR_BOOL:
        return value.boolean;
    case ORR_INT:
        return (uint64_t)value.integer;
    case ORR_REAL:
        return real_word(value.real);
    case ORR_BITS:
        return value.bits;
    case ORR_TEXT:
        return text_word(value.text);
    default:
        break;
    }
    uint64_t word = 0;
    for (size_t i = 0; i < value.count; i++) {
        if (value.type == ORR_INTS) word = chain(word, (uint64_t)value.integers[i]);
        if (value.type == ORR_POINTS)
            word = chain(chain(word, real_word(value.points[i].x)), real_word(value.points[i].y));
        if (value.type == ORR_TEXTS) word = chain(word, text_word(value.texts[i]));
        if (value.type == ORR_SHAPES) word = chain(word, shape_word(&value.shapes[i]));
    }
    return word;
}

static bool is_row_word(const schema *form, const field *field) {
    bool number = field->info.type == ORR_REAL || field->info.type == ORR_INT;
    return number && field->array == form->fields[0].array && field->stride >= sizeof(uint64_t[ROW_WORDS]) &&
           field->offset < sizeof(uint64_t[ROW_WORDS]);
}

static void key_row_words(table_keys *keys, const schema *form) {
    row_keys made = {0};
    size_t found = 0;
    for (size_t f = 0; f < form->info.field_count; f++) {
        const field *row = &form->fields[f];
        if (!is_row_word(form, row)) continue;
        size_t word = row->offset / sizeof(uint64_t);
        made.words[word] = keys->fields[f];
        (row->info.type == ORR_REAL ? made.reals : made.integers)[word] = UINT64_MAX;
        found++;
    }
    if (found >= ROW_WORDS / 2) keys->by_row = mem_copy(&made, 1, sizeof made);
}

struct hasher *hasher_create(void) {
    struct hasher *hasher = mem_alloc(1, sizeof *hasher);
    FOR_EACH_TABLE (table) {
        const schema *form = &table->schema;
        table_keys *keys = &hasher->tables[table_number(table)];
        keys->fields = mem_alloc(form->info.field_count, sizeof *keys->fields);
        for (size_t f = 0; f < form->info.field_count; f++) {
            const orr_field *row = &form->fields[f].info;
            keys->fields[f] = XXH3_64bits_withSeed(row->name, strlen(row->name), text_word(form->info.name));
            keys->legacy += mix(value_word(field_value(row, row->legacy)), keys->fields[f]);
        }
        key_row_words(keys, form);
    }
    return hasher;
}

void hasher_destroy(struct hasher *hasher) {
    for (size_t t = 0; t < TABLE_NUMBERS; t++) {
        free(hasher->tables[t].fields);
        free(hasher->tables[t].by_row);
    }
    free(hasher);
}

static uint64_t hash_named(const orr_config *config, const named_section *section) {
    uint64_t total = 0;
    for (size_t i = 0; !section->cosmetic && i < named_list_of(config, section)->count; i++) {
        const char *entry = named_entry(config, section, i);
        uint64_t sum = chain(text_word(section->schema.info.name), text_word(entry));
        for (size_t f = 0; f < section->schema.info.field_count; f++) {
            const field *row = &section->schema.fields[f];
            if (!row->info.cosmetic) sum += named_word(&row->info, field_load(row, entry + row->offset));
        }
        total += scramble(sum);
    }
    return total;
}

/* What they are and which is chosen, but not what they are called. */
static uint64_t hash_levels(const orr_config *config) {
    uint64_t word = config->map.levels.count > 1 && config->map.file[0] ? 1 + level_named(config, config->map.file) : 0;
    for (size_t i = 0; i < config->map.levels.count; i++) {
        level_header header;
        level_open(config->map.levels.items[i], &header);
        word = chain(word, text_word(header.body));
    }
    return word;
}

static uint64_t hash_config(const orr_config *config) {
    uint64_t sum = config->revision + hash_levels(config);
    FOR_EACH_TUNABLE (row)
        if (!row->info.cosmetic) sum += named_word(&row->info, field_load(row, (const char *)config + row->offset));
    for (const named_section *const *section = all_named_sections; *section; section++)
        sum += hash_named(config, *section);
    return scramble(sum);
}

/* value_word, without the detour for the types that nearly all state has. */
static inline uint64_t member_word(const field *field, const char *member) {
    switch (field->info.type) {
    case ORR_REAL:
        return real_word(*(const double *)member);
    case ORR_INT:
    case ORR_BITS:
        return *(const uint64_t *)member;
    case ORR_BOOL:
        return *(const bool *)member;
    default:
        return value_word(field_load(field, member));
    }
}

/* Many rows hold one of a few short texts, such as an actor's type, so the last with each initial is remembered. */
static inline void mix_texts(uint64_t *restrict sums, const field *field, const char *text, size_t count,
                             uint64_t key) {
    enum { INITIALS = 32 };
    const char *known[INITIALS] = {0};
    uint64_t mixed[INITIALS];
    for (size_t i = 0; i < count; i++, text += field->stride) {
        size_t initial = (uint8_t)*text % INITIALS;
        if (!known[initial] || memcmp(text, known[initial], SHORT_TEXT) != 0) {
            mixed[initial] = mix(text_word(text), key);
            known[initial] = field->info.length_max >= SHORT_TEXT && strlen(text) < SHORT_TEXT ? text : NULL;
        }
        sums[i] += mixed[initial];
    }
}

static inline void mix_rows(uint64_t *restrict sums, const row_keys *keys, const char *row, size_t stride,
                            size_t count) {
    for (size_t i = 0; i < count; i++, row += stride) {
        mem_prefetch(row, RUN_SLOTS * stride, sizeof(uint64_t[ROW_WORDS]) + SHORT_TEXT);
        uint64_t sum = 0;
        for (size_t w = 0; w < ROW_WORDS; w++) {
            uint64_t word, bits;
            double real;
            memcpy(&word, row + w * sizeof word, sizeof word);
            bits = word & keys->reals[w];
            memcpy(&real, &bits, sizeof real);
            sum += mix(real_word(real) | (word & keys->integers[w]), keys->words[w]);
        }
        sums[i] += sum;
    }
}

static inline void mix_field(uint64_t *restrict sums, const field *field, const char *first, size_t count,
                             uint64_t key) {
    size_t stride = field->stride;
    if (field->info.type == ORR_REAL && stride == sizeof(double))
        for (size_t i = 0; i < count; i++) sums[i] += mix(real_word(((const double *)first)[i]), key);
    else if (field->info.type == ORR_INT && stride == sizeof(int64_t))
        for (size_t i = 0; i < count; i++) sums[i] += mix(((const uint64_t *)first)[i], key);
    else if (field->info.type == ORR_REAL)
        for (size_t i = 0; i < count; i++) sums[i] += mix(real_word(*(const double *)(first + i * stride)), key);
    else if (field->info.type == ORR_INT)
        for (size_t i = 0; i < count; i++) sums[i] += mix(*(const uint64_t *)(first + i * stride), key);
    else if (field->info.type == ORR_TEXT && !field->info.choices)
        mix_texts(sums, field, first, count, key);
    else
        for (size_t i = 0; i < count; i++) sums[i] += mix(member_word(field, first + i * stride), key);
}

/* Of at most RUN_SLOTS slots. */
WIDEST_VECTORS static uint64_t hash_run(const orr_world *world, const table *table, size_t first, size_t wanted) {
    size_t slots = table_pool(world, table)->count;
    if (first >= slots) return 0;
    size_t count = slots - first < wanted ? slots - first : wanted;

    const table_keys *keys = &world->hasher->tables[table_number(table)];
    uint64_t sums[RUN_SLOTS], total = 0;
    for (size_t i = 0; i < count; i++) sums[i] = -keys->legacy;
    const field *fields = table->schema.fields;
    if (keys->by_row)
        mix_rows(sums, keys->by_row, field_address(world, fields, first) - fields->offset, fields->stride, count);
    for (size_t f = 0; f < table->schema.info.field_count; f++)
        if (!keys->by_row || !is_row_word(&table->schema, &fields[f]))
            mix_field(sums, &fields[f], field_address(world, &fields[f], first), count, keys->fields[f]);
    for (size_t i = 0; table->cached && i < count; i++)
        if (table_id(world, table, first + i) == 0) sums[i] = 0;
    for (size_t i = 0; i < count; i++) total += scramble(sums[i]);
    return total;
}

static uint64_t hash_single(const orr_world *world, const table *table) {
    const table_keys *keys = &world->hasher->tables[table_number(table)];
    uint64_t sum = -keys->legacy;
    for (size_t f = 0; f < table->schema.info.field_count; f++) {
        const field *row = &table->schema.fields[f];
        sum += mix(member_word(row, (const char *)world + row->offset), keys->fields[f]);
    }
    return scramble(sum);
}

static uint64_t hash_stale_blocks(const orr_world *world, const table *table) {
    pool *pool = table_pool(world, table);
    for (size_t word = 0; pool->stale && word < pool_stale_words(pool->capacity); word++) {
        for (uint64_t *bits = &pool->stale_blocks[word]; *bits; *bits &= *bits - 1) {
            size_t block = word * 64 + (size_t)__builtin_ctzll(*bits);
            pool->hash -= pool->block_hashes[block];
            pool->block_hashes[block] = hash_run(world, table, block * HASH_BLOCK_SLOTS, HASH_BLOCK_SLOTS);
            pool->hash += pool->block_hashes[block];
        }
    }
    pool->stale = false;
    return pool->hash;
}

static uint64_t hash_table(const orr_world *world, const table *table) {
    if (table->schema.fields->info.cosmetic) return 0;
    if (table->schema.info.single) return hash_single(world, table);
    if (table->cached) return hash_stale_blocks(world, table);
    uint64_t total = 0;
    for (size_t first = 0; first < table_slots(world, table); first += RUN_SLOTS)
        total += hash_run(world, table, first, RUN_SLOTS);
    return total;
}

orr_hash orr_world_hash(orr_world *world) {
    struct hasher *hasher = world->hasher;
    if (hasher->config_edits != world->config_edits) hasher->config = hash_config(world->config);
    hasher->config_edits = world->config_edits;

    orr_hash hash = {.systems[SYSTEM_CONFIG] = hasher->config};
    FOR_EACH_TABLE (table) hash.systems[table->schema.info.system] += hash_table(world, table);
    for (size_t system = 0; system < SYSTEM_COUNT; system++) hash.total += hash.systems[system];
    return hash;
}

static void validate_blocks(const orr_world *world, const table *table) {
    const pool *pool = table_pool(world, table);
    uint64_t total = 0;
    for (size_t block = 0; pool->block_hashes && block <= pool->capacity / HASH_BLOCK_SLOTS; block++) {
        total += pool->block_hashes[block];
        if (pool->stale_blocks[block / 64] >> block % 64 & 1)
            assert(pool->stale);
        else
            assert(pool->block_hashes[block] == hash_run(world, table, block * HASH_BLOCK_SLOTS, HASH_BLOCK_SLOTS));
    }
    assert(total == pool->hash);
}

void hasher_validate(const orr_world *world) {
    const struct hasher *hasher = world->hasher;
    if (hasher->config_edits == world->config_edits && validation_due(world->tick, CONFIG_SLOTS))
        assert(hasher->config == hash_config(world->config));
    FOR_EACH_TABLE (table) {
        if (!table->cached) continue;
        const pool *pool = table_pool(world, table);
        if (validation_due(world->tick, pool->count + pool->capacity / HASH_BLOCK_SLOTS)) validate_blocks(world, table);
    }
}
