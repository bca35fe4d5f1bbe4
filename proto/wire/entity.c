#include "proto/wire/entity.h"

#include <math.h>

#include "base/error.h"

int64_t wire_quantise(double value, double scale) {
    double scaled = value * scale;
    if (!(fabs(scaled) < (double)ORR_INT_MAX / 2)) return scaled < 0 ? -ORR_INT_MAX : ORR_INT_MAX;
    return (int64_t)(scaled + copysign(0.5, scaled));
}

void wire_describe_field(buffer *out, const char *name, double scale) {
    pack_array(out, 2);
    pack_text(out, name);
    if (scale == trunc(scale)) {
        pack_int(out, (int64_t)scale);
    } else {
        pack_real(out, scale);
    }
}

static void encode_points(buffer *out, const orr_points *points, double scale) {
    pack_array(out, 2 * points->count);
    for (size_t i = 0; i < points->count; i++) {
        pack_int(out, wire_quantise(points->items[i].x, scale));
        pack_int(out, wire_quantise(points->items[i].y, scale));
    }
}

static void encode_ripples(buffer *out, const struct wire_ripples *ripples, double scale) {
    pack_array(out, ripples->count);
    for (size_t i = 0; i < ripples->count; i++) {
        const orr_ripple *ripple = &ripples->items[i];
        pack_array(out, 5);
        pack_int(out, ripple->tick);
        pack_int(out, wire_quantise(ripple->amplitude, scale));
        pack_int(out, wire_quantise(ripple->nx, scale));
        pack_int(out, wire_quantise(ripple->ny, scale));
        pack_int(out, wire_quantise(ripple->nz, scale));
    }
}

/* Returns false for a zero, or for empty text or an empty list. */
static bool encode_field(buffer *out, const orr_wire_field *field, const void *member) {
    int64_t number = 0;
    switch (field->form) {
    case ORR_WIRE_REAL:
        number = wire_quantise(*(const double *)member, field->scale);
        break;
    case ORR_WIRE_INT:
        number = *(const int64_t *)member;
        break;
    case ORR_WIRE_FLAG:
        number = *(const bool *)member;
        break;
    case ORR_WIRE_ENUM:
        number = *(const unsigned *)member;
        break;
    case ORR_WIRE_TEXT:
        pack_text(out, *(const char *const *)member);
        return **(const char *const *)member != '\0';
    case ORR_WIRE_POINTS:
        encode_points(out, member, field->scale);
        return ((const orr_points *)member)->count > 0;
    case ORR_WIRE_RIPPLES:
        encode_ripples(out, member, field->scale);
        return ((const struct wire_ripples *)member)->count > 0;
    }
    pack_int(out, number);
    return number != 0;
}

void wire_encode(const orr_wire_layout *layout, const void *record, pack_list *out) {
    size_t needed_size = 0;
    out->bytes.size = 0;
    out->count = 0;
    for (size_t i = 0; i < layout->count; i++) {
        if (!encode_field(&out->bytes, &layout->fields[i], (const char *)record + layout->fields[i].offset)) continue;
        needed_size = out->bytes.size;
        out->count = i + 1;
    }
    out->bytes.size = needed_size;
}

void wire_round(const orr_wire_layout *layout, void *record) {
    for (size_t i = 0; i < layout->count; i++) {
        const orr_wire_field *field = &layout->fields[i];
        if (field->form != ORR_WIRE_REAL) continue;
        double *real = (void *)((char *)record + field->offset);
        *real = (double)wire_quantise(*real, field->scale) / field->scale;
    }
}

/* In all these, nil is an item missing from the end. */
static bool decode_int(const msgpack_object *value, int64_t *number) {
    *number = 0;
    return unpack_int(value, -ORR_INT_MAX, ORR_INT_MAX, number) || unpack_is_nil(value);
}

static bool decode_real(const msgpack_object *value, double scale, double *real) {
    int64_t number = 0;
    bool valid = decode_int(value, &number);
    *real = (double)number / scale;
    return valid;
}

static bool decode_float(const msgpack_object *value, double scale, float *result) {
    double real = 0;
    bool valid = decode_real(value, scale, &real);
    *result = (float)real;
    return valid;
}

static bool is_list(const msgpack_object *value, size_t count_max) {
    return unpack_is_nil(value) || (value->type == MSGPACK_OBJECT_ARRAY && unpack_count(value) <= count_max);
}

static bool decode_points(const msgpack_object *list, double scale, orr_points *points, arena *storage) {
    if (!is_list(list, 2 * WIRE_VERTS_MAX) || unpack_count(list) % 2 != 0) return false;
    orr_point *items = arena_alloc(storage, unpack_count(list) / 2, sizeof *items);
    *points = (orr_points){items, unpack_count(list) / 2};
    for (size_t i = 0; i < points->count; i++) {
        if (!decode_real(unpack_item(list, 2 * i), scale, &items[i].x)) return false;
        if (!decode_real(unpack_item(list, 2 * i + 1), scale, &items[i].y)) return false;
    }
    return true;
}

static bool decode_ripples(const msgpack_object *list, double scale, struct wire_ripples *ripples, arena *storage) {
    if (!is_list(list, ORR_RIPPLES_MAX)) return false;
    orr_ripple *items = arena_alloc(storage, unpack_count(list), sizeof *items);
    *ripples = (struct wire_ripples){items, unpack_count(list)};
    for (size_t i = 0; i < ripples->count; i++) {
        const msgpack_object *row = unpack_item(list, i);
        bool valid = decode_int(unpack_item(row, 0), &items[i].tick) &&
                     decode_float(unpack_item(row, 1), scale, &items[i].amplitude) &&
                     decode_float(unpack_item(row, 2), scale, &items[i].nx) &&
                     decode_float(unpack_item(row, 3), scale, &items[i].ny) &&
                     decode_float(unpack_item(row, 4), scale, &items[i].nz);
        if (!valid) return false;
    }
    return true;
}

static bool decode_text(const msgpack_object *value, const char **text, arena *storage) {
    char *copy = arena_alloc(storage, ORR_NAME_SIZE, 1);
    *text = copy;
    return unpack_text(value, copy, ORR_NAME_SIZE) || unpack_is_nil(value);
}

static bool decode_field(const orr_wire_field *field, const msgpack_object *value, void *member, arena *storage) {
    int64_t number = 0;
    switch (field->form) {
    case ORR_WIRE_REAL:
        return decode_real(value, field->scale, member);
    case ORR_WIRE_INT:
        return decode_int(value, member);
    case ORR_WIRE_FLAG:
        if (!decode_int(value, &number)) return false;
        *(bool *)member = number != 0;
        return true;
    case ORR_WIRE_ENUM:
        if (!decode_int(value, &number)) return false;
        *(unsigned *)member = (unsigned)number;
        return true;
    case ORR_WIRE_TEXT:
        return decode_text(value, member, storage);
    case ORR_WIRE_POINTS:
        return decode_points(value, field->scale, member, storage);
    case ORR_WIRE_RIPPLES:
        return decode_ripples(value, field->scale, member, storage);
    }
    return false;
}

bool wire_decode(const orr_wire_layout *layout, const msgpack_object *array, size_t first, void *record, arena *storage,
                 orr_error *error) {
    if (array->type != MSGPACK_OBJECT_ARRAY) return FAIL(error, "a record is not an array");
    for (size_t i = 0; i < layout->count; i++) {
        const orr_wire_field *field = &layout->fields[i];
        if (field->offset == WIRE_SKIPPED) continue;
        if (!decode_field(field, unpack_item(array, first + i), (char *)record + field->offset, storage)) {
            return FAIL(error, "a record's %s is malformed", field->name);
        }
    }
    return true;
}

void wire_share(const orr_wire_layout *layout, const void *from, void *to) {
    static const size_t sizes[] = {[ORR_WIRE_TEXT] = sizeof(const char *),
                                   [ORR_WIRE_POINTS] = sizeof(orr_points),
                                   [ORR_WIRE_RIPPLES] = sizeof(struct wire_ripples)};
    for (size_t i = 0; i < layout->count; i++) {
        size_t offset = layout->fields[i].offset, size = sizes[layout->fields[i].form];
        if (size > 0) memcpy((char *)to + offset, (const char *)from + offset, size);
    }
}
