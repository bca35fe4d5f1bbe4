/* A map's own picture, from the file that proto/wire/map_picture.h describes.
 *
 * Layers that hold still are merged, and painted once into square stamps of the screen's own pixels, so a frame is a
 * few dozen copies. Animated tiles and objects are drawn afresh between them. The map's corner is put on a whole pixel
 * and all else is worked out exactly from there, so an edge falls on the same pixel whichever way it is drawn.
 *
 * The file may hold anything: each read is checked, and a frame's work is bounded. */
#include "client/core/picture/frame.h"

#define STAMP_SIDE 256
/* In cells looked at. No stamp is begun after half, so a huge view fills in over several frames. */
#define WORK_MAX (8 << 20)
#define PIECE_WORK 16
#define STAMP_WORK 2048

static bool read_at(const frame *frame, uint32_t offset, uint32_t index, void *record, size_t size) {
    uint64_t start = offset + (uint64_t)index * size;
    if (!frame->map || start + size > frame->map->size) return false;
    memcpy(record, frame->map->data + start, size);
    return true;
}

#define READ(frame, offset, index, record) read_at(frame, offset, index, &(record), sizeof(record))

void find_map(frame *frame) {
    const orrc_view *view = frame->view;
    for (size_t i = 0; i < view->file_count; i++) {
        map_header *header = &frame->map_header;
        frame->map = view->files[i].data ? &view->files[i] : NULL;
        if (!READ(frame, 0, 0, *header) || header->magic != MAP_MAGIC || header->level_key != view->level_key) continue;
        uint32_t ready = 0, image;
        while (READ(frame, header->images.offset, ready, image) && ready < header->images.count &&
               asset_ready(frame, image, ORRC_IMAGE))
            ready++;
        frame->picture->map_work = 0;
        if (ready == header->images.count) return;
        break;
    }
    frame->map = NULL;
    frame->map_header = (map_header){0};
}

bool wall_has_art(const frame *frame, const orrc_entity *wall) {
    if (!frame->map || !wall->of_level) return false;
    if (!wall->door) return !frame->map_header.bare_walls;
    map_span doors = frame->map_header.bare_doors;
    orr_box box;
    for (uint32_t i = 0; i < doors.count && READ(frame, doors.offset, i, box); i++)
        if (box_holds(box, PLACE_OF(wall))) return false;
    return true;
}

static void draw_piece_of_map(const frame *frame, const pen *pen, const map_piece *piece, uint32_t tint) {
    uint32_t bit = piece->object - 1, index = 0;
    if (bit / 8 < frame->view->unseen_size && frame->view->unseen[bit / 8] >> bit % 8 & 1) return;
    double now_ms = piece->period_ms > 1 ? wrapped(frame->time_s * 1000, piece->period_ms) : 0;
    map_frame shown;
    do {
        frame->picture->map_work += PIECE_WORK;
        if (!READ(frame, piece->frames, index++, shown)) return;
    } while (shown.end_ms <= now_ms && shown.end_ms < piece->period_ms);
    if (!asset_ready(frame, shown.image, ORRC_IMAGE)) return;
    struct pen own = pen_moved(pen, PLACE_OF(piece), 1);
    own.heading = (vec2){piece->heading_x, piece->heading_y};
    pen_quad(&own,
             (orrc_quad){shown.image, false, pen->scale >= piece->smooth_below, shown.left, shown.top, shown.width,
                         shown.height, .tint = tint},
             (orr_box){piece->left, piece->top, piece->right, piece->bottom}, piece->diagonal);
}

/* The cells that may reach a list of that size, when the map's corner is at that pixel. */
static map_span cells_shown(const map_axis *axis, double corner, double scale, double size) {
    double a = (-corner / scale - axis->reach_max - axis->origin) / axis->step;
    double b = ((size - corner) / scale - axis->reach_min - axis->origin) / axis->step;
    double first = least(a, b), end = most(a, b) + 1;
    uint32_t from = first > 0 ? first < axis->count ? (uint32_t)ceil(first) : axis->count : 0;
    uint32_t to = end < axis->count ? end > from ? (uint32_t)end : from : axis->count;
    return (map_span){from, to - from};
}

static void draw_layer(const frame *frame, const pen *pen, const map_layer *layer) {
    map_span columns = cells_shown(&layer->x, pen->origin.x, pen->scale, pen->list->width);
    map_span rows = cells_shown(&layer->y, pen->origin.y, pen->scale, pen->list->height);
    for (uint32_t row = rows.offset; columns.count > 0 && row - rows.offset < rows.count; row++) {
        for (uint32_t column = columns.offset; column - columns.offset < columns.count; column++) {
            uint16_t cell;
            map_piece piece;
            if (++frame->picture->map_work > WORK_MAX ||
                !READ(frame, layer->cells + row * layer->y.stride + column * layer->x.stride, 0, cell))
                return;
            if (!cell || !READ(frame, layer->pieces, cell - 1U, piece) || !piece.live == !layer->run) continue;
            vec2 place = {layer->x.origin + column * layer->x.step, layer->y.origin + row * layer->y.step};
            struct pen at_cell = pen_moved(pen, place, 1);
            draw_piece_of_map(frame, &at_cell, &piece, layer->tint);
        }
    }
}

static void draw_run(const frame *frame, const pen *pen, uint32_t first, uint32_t count) {
    orrc_picture *picture = frame->picture;
    const map_header *header = &frame->map_header;
    vec2 start = {-wrapped(-pen->origin.x, STAMP_SIDE), -wrapped(-pen->origin.y, STAMP_SIDE)};
    for (int top = (int)start.y; top < pen->list->height; top += STAMP_SIDE) {
        for (int left = (int)start.x; left < pen->list->width && picture->map_work < WORK_MAX / 2; left += STAMP_SIDE) {
            double names[] = {first, pen->scale, pen->origin.x - left, pen->origin.y - top};
            uint64_t key, bits;
            memcpy(&key, frame->map->hash, sizeof key);
            for (size_t i = 0; i < COUNT_OF(names); i++) {
                memcpy(&bits, &names[i], sizeof bits);
                key = (key ^ bits) * 0x9e3779b97f4a7c15;
                key ^= key >> 32;
            }
            struct pen blank;
            uint32_t stamp = stamps_find(&picture->stamps, NULL, key, (vec2){STAMP_SIDE, STAMP_SIDE}, &blank);
            blank = (struct pen){blank.list, {names[2], names[3]}, {1, 0}, pen->scale};
            map_layer layer;
            for (uint32_t i = 0; blank.list && i < count && READ(frame, header->layers.offset, first + i, layer); i++) {
                picture->map_work++;
                draw_layer(frame, &blank, &layer);
            }
            picture->map_work += STAMP_WORK;
            if (stamps_read(&picture->stamps)[stamp].shape_count > 0)
                pen_quad(&frame->window, (orrc_quad){stamp, true, true, 0, 0, STAMP_SIDE, STAMP_SIDE, .tint = ~0U},
                         (orr_box){left, top, left + STAMP_SIDE, top + STAMP_SIDE}, false);
        }
    }
}

void draw_map(const frame *frame, bool above_players) {
    const map_header *header = &frame->map_header;
    map_layer layer;
    for (uint32_t i = 0; i < header->layers.count && READ(frame, header->layers.offset, i, layer);
         i += layer.run ? layer.run : 1U) {
        vec2 corner =
            pen_pixel(&frame->world, (vec2){frame->centre.x * layer.x.slide, frame->centre.y * layer.y.slide});
        double scale = frame->world.scale * header->scale;
        if (layer.above != above_players || !(fabs(corner.x) + fabs(corner.y) + fabs(scale) < 1e12)) continue;
        /* A float has so few digits that its products with the map's lengths are exact. */
        pen pen = {frame->window.list, nearest_pixel(corner), {1, 0}, (float)scale};
        if (layer.run)
            draw_run(frame, &pen, i, layer.run);
        else
            draw_layer(frame, &pen, &layer);
    }
}
