
#include "proto/json/packed.h"
#include "proto/json/value.h"

static void write_command_fields(json_writer *json, const orr_command *command) {
    const orr_schema *schema = orr_command_schema(command->type);
    for (size_t i = 0; i < schema->field_count; i++) {
        const orr_field *field = orr_schema_field(schema, i);
        orr_value value = orr_command_get(command, field);
        if (value.type != ORR_NONE) json_write_value(json, field->name, value);
    }
}

static void write_item(json_writer *json, orr_value list, size_t index) {
    if (list.type == ORR_INTS) {
        json_int(json, NULL, list.integers[index]);
    } else if (list.type == ORR_POINTS) {
        json_begin_array(json, NULL);
        json_real(json, NULL, list.points[index].x);
        json_real(json, NULL, list.points[index].y);
        json_end_array(json);
    } else if (list.type == ORR_TEXTS) {
        json_text(json, NULL, list.texts[index]);
    } else if (list.type == ORR_SHAPES) {
        json_begin_object(json, NULL);
        write_command_fields(json, &list.shapes[index]);
        json_end_object(json);
    } else {
        json_begin_object(json, NULL);
        json_int(json, "ship", list.scores[index].ship);
        json_int(json, "score", list.scores[index].score);
        json_end_object(json);
    }
}

void json_write_value(json_writer *json, const char *key, orr_value value) {
    switch (value.type) {
    case ORR_NONE:
    case ORR_ANY:
        json_null(json, key);
        break;
    case ORR_BOOL:
        json_bool(json, key, value.boolean);
        break;
    case ORR_INT:
        json_int(json, key, value.integer);
        break;
    case ORR_REAL:
        json_real(json, key, value.real);
        break;
    case ORR_BITS:
        json_bits(json, key, value.bits);
        break;
    case ORR_TEXT:
        json_text(json, key, value.text);
        break;
    case ORR_TABLE:
        if (value.count == 0)
            json_raw(json, key, "{}");
        else
            json_write_packed(json, key, &(buffer){(uint8_t *)value.bytes, value.count}, PACKED_EXACT);
        break;
    case ORR_INTS:
    case ORR_POINTS:
    case ORR_SHAPES:
    case ORR_SCORES:
    case ORR_TEXTS:
        json_begin_array(json, key);
        for (size_t i = 0; i < value.count; i++) write_item(json, value, i);
        json_end_array(json);
    }
}

void json_write_command(json_writer *json, const orr_command *command) {
    json_text(json, "cmd", orr_command_schema(command->type)->name);
    write_command_fields(json, command);
}

void json_write_event(json_writer *json, const orr_event *event) {
    const orr_schema *schema = orr_event_schema(event->type);
    json_int(json, "tick", event->tick);
    json_text(json, "event", schema->name);
    for (size_t i = 0; i < schema->field_count; i++) {
        const orr_field *field = orr_schema_field(schema, i);
        json_write_value(json, field->name, orr_event_get(event, field));
    }
}
