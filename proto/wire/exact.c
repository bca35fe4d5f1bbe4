#include "proto/wire/exact.h"

#include "base/maths.h"

/* Beyond anything in a world. */
#define NUMBER_MAX 1e16

void exact_pack(buffer *out, double number) {
    if (fabs(number) < INT32_MAX && number == floor(number))
        pack_int(out, (int64_t)number);
    else
        pack_real(out, number);
}

bool exact_unpack(const msgpack_object *item, double *number) {
    return unpack_real(item, number) && fabs(*number) <= NUMBER_MAX;
}

double exact_load(const void *owner, const orr_wire_field *field) {
    const void *member = (const char *)owner + field->offset;
    if (field->form == ORR_WIRE_REAL) return *(const double *)member;
    if (field->form == ORR_WIRE_INT) return (double)*(const int64_t *)member;
    return field->form == ORR_WIRE_ENUM ? *(const uint32_t *)member : *(const bool *)member;
}

bool exact_store(void *owner, const orr_wire_field *field, const msgpack_object *item) {
    void *member = (char *)owner + field->offset;
    double number = 0;
    if (!exact_unpack(item, &number)) return false;
    if (field->form == ORR_WIRE_REAL)
        *(double *)member = number;
    else if (field->form == ORR_WIRE_INT)
        *(int64_t *)member = (int64_t)number;
    else if (field->form == ORR_WIRE_ENUM)
        *(uint32_t *)member = (uint32_t)clamp(number, 0, UINT32_MAX);
    else
        *(bool *)member = number != 0;
    return exact_load(owner, field) == number;
}
