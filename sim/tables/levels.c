#include "sim/tables/levels.h"

#include "base/memory.h"
#include "base/vector.h"

#define DIGITS_MAX 15

static void fail(level_reader *reader, const char *fault) {
    if (!reader->fault) reader->fault = fault;
    reader->end = reader->at;
}

static bool take(level_reader *reader, char wanted) {
    bool taken = reader->at < reader->end && *reader->at == wanted;
    reader->at += taken;
    return taken;
}

static void end_word(level_reader *reader) {
    if (reader->at < reader->end && !take(reader, ' ')) fail(reader, "a space is missing");
}

static bool take_word(level_reader *reader, char letter) {
    if (!take(reader, letter)) return false;
    end_word(reader);
    return true;
}

/* Appends digits to `value`, and returns ten to the power of how many there were. */
static double read_digits(level_reader *reader, double *value) {
    double scale = 1;
    for (int i = 0; i < DIGITS_MAX && reader->at < reader->end && *reader->at >= '0' && *reader->at <= '9'; i++) {
        *value = *value * 10 + (*reader->at++ - '0');
        scale *= 10;
    }
    if (scale == 1) fail(reader, "a number is missing");
    return scale;
}

static double read_number(level_reader *reader, double low, double high) {
    double sign = take(reader, '-') ? -1 : 1, value = 0;
    read_digits(reader, &value);
    double scale = take(reader, '.') ? read_digits(reader, &value) : 1;
    end_word(reader);
    value = sign * value / scale;
    if (value < low || value > high) fail(reader, "a number is out of range");
    return reader->fault ? 0 : value;
}

static int64_t read_whole(level_reader *reader, double low, double high) {
    return (int64_t)read_number(reader, low, high);
}

static vec2 read_point(level_reader *reader) {
    double x = read_number(reader, -PLACE_MAX, PLACE_MAX);
    return (vec2){x, read_number(reader, -PLACE_MAX, PLACE_MAX)};
}

static const char *read_text(level_reader *reader, size_t *length) {
    double bytes = 0;
    read_digits(reader, &bytes);
    if (!take(reader, ':') || bytes > (double)(reader->end - reader->at)) fail(reader, "a text is cut short");
    const char *text = reader->at;
    reader->at += *length = reader->fault ? 0 : (size_t)bytes;
    end_word(reader);
    return text;
}

level_reader level_open(const char *text, level_header *header) {
    level_reader reader = {text, text + strlen(text)};
    header->name = read_text(&reader, &header->name_length);
    if (header->name_length > MAP_NAME_BYTES_MAX) fail(&reader, "its name is too long");
    header->body = reader.at;
    header->width = read_whole(&reader, ORR_WORLD_SIZE_MIN, WORLD_SIZE_MAX);
    header->height = read_whole(&reader, ORR_WORLD_SIZE_MIN, WORLD_SIZE_MAX);
    header->zones = read_whole(&reader, 0, ZONES_MAX);
    return reader;
}

static void read_box(level_reader *reader, orr_wall *wall) {
    vec2 min = read_point(reader), max = read_point(reader);
    *wall = (orr_wall){(min.x + max.x) / 2, (min.y + max.y) / 2, (max.x - min.x) / 2, (max.y - min.y) / 2};
    if (wall->hx < 0.001 || wall->hy < 0.001) fail(reader, "a box has no area");
}

static void read_outline(level_reader *reader, orr_wall *wall, vec2 *corners) {
    size_t count = (size_t)read_whole(reader, 3, VERTS_MAX);
    orr_box bounds = {0};
    for (size_t i = 0; i < count; i++) {
        corners[i] = read_point(reader);
        bounds = i ? box_joined(bounds, box_around(corners[i], 0, 0)) : box_around(corners[i], 0, 0);
    }
    /* A whole centre leaves the corners where they are on the lattice, so that neighbours still meet. */
    vec2 centre = {floor((bounds.min_x + bounds.max_x) / 2), floor((bounds.min_y + bounds.max_y) / 2)};
    if (!box_covers(box_around(centre, VERT_RANGE, VERT_RANGE), bounds)) fail(reader, "a polygon is too large");
    for (size_t i = 0; i < count; i++) corners[i] = sub2(corners[i], centre);
    *wall = (orr_wall){centre.x, centre.y, .outline = {corners, count}};
}

bool level_read_wall(level_reader *reader, orr_wall *wall, vec2 corners[VERTS_MAX]) {
    bool low = take_word(reader, 'l');
    if (take_word(reader, 'b')) {
        read_box(reader, wall);
    } else if (take_word(reader, 'p')) {
        read_outline(reader, wall, corners);
    } else if (take_word(reader, 'c')) {
        vec2 centre = read_point(reader);
        *wall = (orr_wall){centre.x, centre.y, .radius = read_number(reader, 0.001, VERT_RANGE)};
    } else {
        if (low) fail(reader, "a wall is missing");
        return false;
    }
    wall->low = low;
    return !reader->fault;
}

void *level_read_object(level_reader *reader, orr_object *object) {
    if (!take_word(reader, 'o')) return NULL;
    *object = (orr_object){.id = read_whole(reader, 1, OBJECT_ID_MAX)};
    const char **texts[] = {&object->name, &object->class_name, &object->properties};
    size_t lengths[COUNT_OF(texts)], bytes = COUNT_OF(texts);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = read_text(reader, &lengths[i]);
        bytes += lengths[i];
    }
    vec2 centre = read_point(reader);
    object->x = centre.x;
    object->y = centre.y;
    object->width = read_number(reader, 0, PLACE_MAX);
    object->height = read_number(reader, 0, PLACE_MAX);
    object->rotation = read_number(reader, -PLACE_MAX, PLACE_MAX);
    object->team = read_whole(reader, 0, ORR_TEAM_MAX);
    object->tag = read_whole(reader, 0, OBJECT_ID_MAX);
    object->round = read_whole(reader, 0, 1);
    object->solid = read_whole(reader, 0, 1);
    object->visible = read_whole(reader, 0, 1);
    object->actors = read_whole(reader, 0, 1);
    object->conceals = read_whole(reader, 0, 1);

    size_t count = (size_t)read_whole(reader, 0, (double)(reader->end - reader->at) / 4);
    vec2 *points = mem_alloc(count * sizeof *points + bytes, 1);
    for (size_t i = 0; i < count; i++) points[i] = read_point(reader);
    object->points = (orr_points){points, count};
    char *next = (char *)(points + count);
    for (size_t i = 0; i < COUNT_OF(texts); next += lengths[i++] + 1) *texts[i] = memcpy(next, *texts[i], lengths[i]);
    return points;
}

size_t level_named(const orr_config *config, const char *name) {
    size_t index = 0;
    for (level_header header; index < config->map.levels.count; index++) {
        level_open(config->map.levels.items[index], &header);
        if (header.name_length == strlen(name) && strncmp(header.name, name, header.name_length) == 0) break;
    }
    return index;
}

size_t level_of_round(const orr_config *config, int64_t round) {
    size_t count = config->map.levels.count;
    return config->map.file[0] || count == 0 ? level_named(config, config->map.file) : (size_t)(round - 1) % count;
}
