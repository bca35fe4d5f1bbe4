#include "sim/state/hash.h"

#include <stdlib.h>
#include <xxhash.h>

#include "sim/base/alloc.h"
#include "sim/base/random.h"
#include "sim/state/fields.h"

typedef struct table_keys {
    uint64_t *fields;
    uint64_t legacy; /* What a row of legacy values sums to. */
} table_keys;

struct hasher {
    uint64_t config;
    bool config_known;
    table_keys tables[];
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
        if (value.type == ORR_SHAPES) word = chain(word, shape_word(&value.shapes[i]));
    }
    return word;
}

struct hasher *hasher_create(void) {
    struct hasher *hasher = sim_alloc(1, sizeof *hasher + state_table_count * sizeof *hasher->tables);
    for (size_t t = 0; t < state_table_count; t++) {
        const schema *form = &state_tables[t].schema;
        table_keys *keys = &hasher->tables[t];
        keys->fields = sim_alloc(form->info.field_count, sizeof *keys->fields);
        for (size_t f = 0; f < form->info.field_count; f++) {
            const orr_field *row = &form->fields[f].info;
            keys->fields[f] = XXH3_64bits_withSeed(row->name, strlen(row->name), text_word(form->info.name));
            keys->legacy += mix(value_word(field_value(row, row->legacy)), keys->fields[f]);
        }
    }
    return hasher;
}

void hasher_destroy(struct hasher *hasher) {
    for (size_t t = 0; t < state_table_count; t++) free(hasher->tables[t].fields);
    free(hasher);
}

void hasher_forget_config(struct hasher *hasher) {
    hasher->config_known = false;
}

static uint64_t hash_config(const orr_config *config) {
    uint64_t sum = config->revision;
    for (const field *row = tunables; row < tunables + tunable_count; row++)
        if (!row->info.cosmetic) sum += named_word(&row->info, field_load(row, (const char *)config + row->offset));
    return scramble(sum);
}

static void mix_field(uint64_t *restrict sums, const field *field, const char *first, size_t count, uint64_t key) {
    size_t stride = field->stride;
    bool whole = field->info.type == ORR_INT || field->info.type == ORR_BITS, real = field->info.type == ORR_REAL;
    if (real && stride == sizeof(double))
        for (size_t i = 0; i < count; i++) sums[i] += mix(real_word(((const double *)first)[i]), key);
    else if (whole && stride == sizeof(uint64_t))
        for (size_t i = 0; i < count; i++) sums[i] += mix(((const uint64_t *)first)[i], key);
    else if (real)
        for (size_t i = 0; i < count; i++) sums[i] += mix(real_word(*(const double *)(first + i * stride)), key);
    else if (whole)
        for (size_t i = 0; i < count; i++) sums[i] += mix(*(const uint64_t *)(first + i * stride), key);
    else
        for (size_t i = 0; i < count; i++) sums[i] += mix(value_word(field_load(field, first + i * stride)), key);
}

static uint64_t hash_block(const orr_world *world, const table *table, size_t block) {
    size_t first = block * HASH_BLOCK_SLOTS, slots = table_slots(world, table);
    if (first >= slots) return 0;
    size_t count = slots - first < HASH_BLOCK_SLOTS ? slots - first : HASH_BLOCK_SLOTS;

    const table_keys *keys = &world->hasher->tables[table - state_tables];
    uint64_t sums[HASH_BLOCK_SLOTS] = {0}, total = 0;
    for (size_t f = 0; f < table->schema.info.field_count; f++) {
        const field *row = &table->schema.fields[f];
        mix_field(sums, row, field_address(world, row, first), count, keys->fields[f]);
    }
    for (size_t i = 0; i < count; i++)
        if (!table->cached || table_id(world, table, first + i) != 0) total += scramble(sums[i] - keys->legacy);
    return total;
}

static uint64_t hash_stale_blocks(const orr_world *world, const table *table) {
    pool *pool = table_pool(world, table);
    for (size_t word = 0; pool->stale && word < pool_stale_words(pool->capacity); word++) {
        for (uint64_t *bits = &pool->stale_blocks[word]; *bits; *bits &= *bits - 1) {
            size_t block = word * 64 + (size_t)__builtin_ctzll(*bits);
            pool->hash -= pool->block_hashes[block];
            pool->block_hashes[block] = hash_block(world, table, block);
            pool->hash += pool->block_hashes[block];
        }
    }
    pool->stale = false;
    return pool->hash;
}

static uint64_t hash_table(const orr_world *world, const table *table) {
    if (table->cached) return hash_stale_blocks(world, table);
    uint64_t total = 0;
    for (size_t block = 0; block * HASH_BLOCK_SLOTS < table_slots(world, table); block++)
        total += hash_block(world, table, block);
    return total;
}

orr_hash orr_world_hash(orr_world *world) {
    struct hasher *hasher = world->hasher;
    if (!hasher->config_known) hasher->config = hash_config(world->config);
    hasher->config_known = true;

    orr_hash hash = {.systems[SYSTEM_CONFIG] = hasher->config};
    for (const table *table = state_tables; table < state_tables + state_table_count; table++)
        hash.systems[table->schema.info.system] += hash_table(world, table);
    for (size_t system = 0; system < SYSTEM_COUNT; system++) hash.total += hash.systems[system];
    return hash;
}
