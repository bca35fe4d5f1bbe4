/* Rays from every place that a ship could reach to every thing in its view would cost many times a snapshot. So light
 * is spread over a lattice instead, with a row of nodes in one wide word, and then a thing costs a few bits to look up.
 *
 * 1. Cover cuts each link between two nodes that one of its edges crosses, so no wall is too thin and no seam leaks.
 *    The cuts are found a chunk at a time, when first needed, and kept until the terrain changes.
 * 2. A flood along the links finds the nodes within reach. These are the source.
 * 3. For each of 256 directions, the whole source moves down or up row by row, and sideways as Bresenham's line does.
 *    A bit that meets a cut goes out. Directions nearer to the x axis do the same on a transposed copy.
 *
 * The answer is right to about one spacing, and a gap that is narrower than a cell's diagonal may count as shut. */
#include "server/game/stream/field_of_view.h"

#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/simd.h"
#include "base/vector.h"

enum { MIDDLE = FIELD_SIDE / 2, CHUNK_BITS = 6, CHUNK_SIDE = 1 << CHUNK_BITS, CHUNKS_ACROSS = 16 };
enum { SLOPES = 32, BALL_CORNERS = 32 };

/* Of node (0, 0), in spacings: near the middle of a tile, but on no line that a level is likely to have. */
static const vec2 first_node = {0.48713, 0.51397};

/* Each is held twice: with x along the bits and y down the rows, and transposed. A bit is set if the link is cut from
 * that node to the next in its row, or to the one in the next row. */
typedef struct chunk {
    uint64_t version;
    int64_t first[2];
    bool may_have_slit;
    uint64_t along[2][CHUNK_SIDE], down[2][CHUNK_SIDE];
} chunk;

/* A node_row, low half first. Shifting the halves is several times quicker than shifting the whole. */
typedef uint64_t row_halves __attribute__((vector_size(sizeof(node_row)), may_alias));

/* The same for a field, one way round, with a bit set for a link that is whole. */
typedef struct links {
    node_row along[FIELD_SIDE], down[FIELD_SIDE];
    bool may_have_slit;
} links;

void lattice_update(lattice *lattice, const orr_world *world, uint64_t terrain_edits, double spacing) {
    if (!lattice->chunks) lattice->chunks = mem_alloc((size_t)CHUNKS_ACROSS * CHUNKS_ACROSS, sizeof(chunk));
    lattice->version +=
        lattice->world != world || lattice->terrain_edits != terrain_edits || lattice->spacing != spacing;
    lattice->world = world;
    lattice->terrain_edits = terrain_edits;
    lattice->spacing = spacing;
    lattice->per_unit = 1 / spacing;
}

void lattice_free(lattice *lattice) {
    free(lattice->chunks);
    free(lattice->slots);
    free(lattice->boxes);
}

static vec2 in_nodes(const lattice *lattice, vec2 place) {
    return sub2(scale2(place, lattice->per_unit), first_node);
}

static vec2 node_place(const lattice *lattice, int64_t x, int64_t y) {
    return scale2(add2((vec2){(double)x, (double)y}, first_node), lattice->spacing);
}

/* ---- Cuts ---- */

/* The ends are in nodes from the chunk's first, with y down the rows of its copy number `way`. */
static void cut_rows(chunk *chunk, size_t way, vec2 a, vec2 b) {
    int end = (int)ceil(clamp(most(a.y, b.y), 0, CHUNK_SIDE));
    for (int row = (int)ceil(clamp(least(a.y, b.y), 0, CHUNK_SIDE)); row < end; row++) {
        double x = a.x + (b.x - a.x) * (row - a.y) / (b.y - a.y);
        if (x < 0 || x >= CHUNK_SIDE) continue;
        chunk->along[way][row] |= UINT64_C(1) << (int)x;
        chunk->down[!way][(int)x] |= UINT64_C(1) << row;
    }
}

static vec2 corner_of(const orr_entity *shape, size_t index) {
    orr_points verts = shape->terrain.verts;
    if (verts.count > 0) return add2(PLACE_OF(shape), verts.items[index % verts.count]);
    return add2(PLACE_OF(shape),
                scale2(direction_of(TAU * (double)(index % BALL_CORNERS) / BALL_CORNERS), shape->radius));
}

static void cut_by_shape(chunk *chunk, const lattice *lattice, const orr_entity *shape) {
    vec2 first = {(double)chunk->first[0], (double)chunk->first[1]};
    vec2 a = sub2(in_nodes(lattice, corner_of(shape, 0)), first);
    size_t corners = shape->terrain.verts.count > 0 ? shape->terrain.verts.count : BALL_CORNERS;
    for (size_t i = 1; i <= corners; i++) {
        vec2 b = sub2(in_nodes(lattice, corner_of(shape, i)), first);
        cut_rows(chunk, 0, a, b);
        cut_rows(chunk, 1, (vec2){a.y, a.x}, (vec2){b.y, b.x});
        a = b;
    }
}

/* Or a flood would go round the end of a wall that meets it. */
static void cut_by_world_edge(chunk *chunk, const lattice *lattice) {
    const orr_config *config = orr_world_config(lattice->world);
    double width = orr_config_number(config, "world.width"), height = orr_config_number(config, "world.height");
    vec2 corners[] = {{0, 0}, {width, 0}, {width, height}, {0, height}};
    cut_by_shape(chunk, lattice, &(orr_entity){.terrain.verts = {corners, COUNT_OF(corners)}});
}

/* Upright boxes that touch or are a spacing apart, as tiles are, leave none. Keeps its box as number `count`. */
static bool may_leave_slit(lattice *lattice, const orr_entity *shape, size_t count) {
    if (shape->terrain.verts.count != 4) return true;
    for (size_t i = 0; i < 4; i++)
        if (corner_of(shape, i).x != corner_of(shape, i + 1).x && corner_of(shape, i).y != corner_of(shape, i + 1).y)
            return true;
    lattice->boxes = mem_grow(lattice->boxes, &lattice->box_capacity, count + 1, sizeof *lattice->boxes);
    orr_box box = lattice->boxes[count] = box_spanning(corner_of(shape, 0), corner_of(shape, 2));
    for (const orr_box *other = lattice->boxes; other < lattice->boxes + count; other++)
        if (boxes_touch(box_grown(box, 0.999 * lattice->spacing), *other) && !boxes_touch(box, *other)) return true;
    return false;
}

/* The one that holds a node. Chunks that are CHUNKS_ACROSS apart share a place. */
static const chunk *chunk_at(lattice *lattice, int64_t x, int64_t y) {
    x &= -CHUNK_SIDE;
    y &= -CHUNK_SIDE;
    chunk *found = &lattice->chunks[((uint64_t)y >> CHUNK_BITS) % CHUNKS_ACROSS * CHUNKS_ACROSS +
                                    ((uint64_t)x >> CHUNK_BITS) % CHUNKS_ACROSS];
    if (found->version == lattice->version && found->first[0] == x && found->first[1] == y) return found;
    *found = (chunk){lattice->version, {x, y}};
    cut_by_world_edge(found, lattice);
    size_t needed = orr_world_slots(lattice->world, ORR_TERRAIN) + 1;
    lattice->slots = mem_grow(lattice->slots, &lattice->slot_capacity, needed, sizeof *lattice->slots);
    orr_box box = box_spanning(node_place(lattice, x - 1, y - 1), node_place(lattice, x + CHUNK_SIDE, y + CHUNK_SIDE));
    size_t count = orr_world_view(lattice->world, ORR_TERRAIN, box, lattice->slots), cover = 0;
    for (size_t i = 0; i < count; i++) {
        orr_entity shape;
        orr_world_entity(lattice->world, ORR_TERRAIN, lattice->slots[i], &shape);
        if (!shape.terrain.stops_bullets) continue;
        cut_by_shape(found, lattice, &shape);
        if (!found->may_have_slit) found->may_have_slit = may_leave_slit(lattice, &shape, cover++);
    }
    return found;
}

/* Joins the rows of three chunks that lie side by side, without their first `skipped` bits. */
WIDEST_VECTORS static void join_rows(row_halves *restrict whole, const uint64_t *first, const uint64_t *second,
                                     const uint64_t *third, int64_t skipped, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        whole[i][0] = ~(first[i] >> skipped | second[i] << 1 << (63 - skipped));
        whole[i][1] = ~(second[i] >> skipped | third[i] << 1 << (63 - skipped));
    }
}

static void read_links(links *out, lattice *lattice, size_t way, int64_t first_bit, int64_t first_row) {
    int64_t skipped = first_bit & (CHUNK_SIDE - 1);
    out->may_have_slit = false;
    for (int64_t i = 0, count; i < FIELD_SIDE; i += count) {
        int64_t row = (first_row + i) & (CHUNK_SIDE - 1);
        count = CHUNK_SIDE - (row > i - CHUNK_SIDE ? row : i - CHUNK_SIDE);
        const chunk *in[3];
        for (int64_t n = 0; n < 3; n++) {
            int64_t node[2] = {first_bit + n * CHUNK_SIDE, first_row + i};
            in[n] = chunk_at(lattice, node[way], node[!way]);
            out->may_have_slit |= in[n]->may_have_slit;
        }
        join_rows((row_halves *)out->along + i, in[0]->along[way] + row, in[1]->along[way] + row,
                  in[2]->along[way] + row, skipped, count);
        join_rows((row_halves *)out->down + i, in[0]->down[way] + row, in[1]->down[way] + row, in[2]->down[way] + row,
                  skipped, count);
    }
}

/* ---- Light ---- */

/* Every other step also goes diagonally, which makes an octagon that holds the circle. */
static void flood(node_row source[FIELD_SIDE], const links *links, int steps) {
    assert(steps < MIDDLE - 1);
    source[MIDDLE] = (node_row)1 << MIDDLE;
    for (int step = 1; step <= steps; step++) {
        node_row from_above = 0;
        for (int row = MIDDLE - step; row <= MIDDLE + step; row++) {
            node_row was = source[row];
            node_row wide = was | (was & links->along[row]) << 1 | (was >> 1 & links->along[row]);
            node_row leaving = step % 2 ? wide : was;
            source[row] = wide | from_above;
            source[row - 1] |= leaving & links->down[row - 1];
            from_above = leaving & links->down[row];
        }
    }
}

/* Lights the quarter turn about straight down, or with a `step` of -1 straight up. The beams that lean right and left
 * are held as halves of rows, so that the loop over slopes is vectorised. */
WIDEST_VECTORS static void shine(node_row *lit, const node_row *source, const links *links, int first, int step) {
    uint64_t right_low[SLOPES] = {0}, right_high[SLOPES] = {0}, left_low[SLOPES] = {0}, left_high[SLOPES] = {0};
    int64_t errors[SLOPES] = {0};
    for (int row = first; row > 0 && row < FIELD_SIDE; row += step) {
        node_row next = links->down[step > 0 ? row : row - 1];
        uint64_t new_low = (uint64_t)source[row], new_high = (uint64_t)(source[row] >> 64);
        uint64_t along_low = (uint64_t)links->along[row], along_high = (uint64_t)(links->along[row] >> 64);
        uint64_t next_low = (uint64_t)next, next_high = (uint64_t)(next >> 64), all_low = 0, all_high = 0;
        for (int64_t slope = 0; slope < SLOPES; slope++) {
            int64_t error = errors[slope] - slope;
            uint64_t aside = -((uint64_t)error >> 63);
            errors[slope] = error + (int64_t)(aside & (SLOPES - 1));
            uint64_t a = right_low[slope] | new_low, b = right_high[slope] | new_high;
            uint64_t c = left_low[slope] | new_low, d = left_high[slope] | new_high;
            all_low |= a | c;
            all_high |= b | d;
            right_low[slope] = next_low & ((a & ~aside) | (aside & (a & along_low) << 1));
            right_high[slope] = next_high & ((b & ~aside) | (aside & ((b & along_high) << 1 | (a & along_low) >> 63)));
            left_low[slope] = next_low & ((c & ~aside) | (aside & along_low & (c >> 1 | d << 63)));
            left_high[slope] = next_high & ((d & ~aside) | (aside & along_high & d >> 1));
        }
        lit[row] |= (node_row)all_high << 64 | all_low;
        if ((all_low | all_high) == 0 && (row - MIDDLE) * step > 0) return;
    }
}

/* Swaps the two off-diagonal blocks of each square, from the largest square to the smallest. */
static void transpose(row_halves rows[FIELD_SIDE]) {
    for (row_halves *row = rows; row < rows + MIDDLE; row++) {
        row_halves upper = row[0], lower = row[MIDDLE];
        row[0] = (row_halves){upper[0], lower[0]};
        row[MIDDLE] = (row_halves){upper[1], lower[1]};
    }
    uint64_t mask = UINT32_MAX;
#pragma GCC unroll 6
    for (int side = MIDDLE / 2; side > 0; side /= 2, mask ^= mask << side) {
        for (int row = 0; row < FIELD_SIDE; row = (row + side + 1) & ~side) {
            row_halves differ = (rows[row] >> side ^ rows[row + side]) & mask;
            rows[row] ^= differ << side;
            rows[row + side] ^= differ;
        }
    }
}

static orr_box bounds_of(const field_of_view *field, const lattice *lattice) {
    int top = 0, bottom = FIELD_SIDE - 1, left = 0, right = FIELD_SIDE - 1;
    node_row any = 0;
    while (!field->lit[top]) top++;
    while (!field->lit[bottom]) bottom--;
    for (int row = top; row <= bottom; row++) any |= field->lit[row];
    while (!(any >> left & 1)) left++;
    while (!(any >> right & 1)) right--;
    return box_spanning(node_place(lattice, field->left + left - 1, field->top + top - 1),
                        node_place(lattice, field->left + right + 1, field->top + bottom + 1));
}

static void mark_cells(field_of_view *field, const links *links) {
    field->may_miss = links->may_have_slit;
    for (int row = 1; row + 2 < FIELD_SIDE; row++) {
        node_row lit = field->lit[row] | field->lit[row + 1], down = links->down[row];
        node_row around = field->lit[row - 1] | lit | field->lit[row + 2];
        if (!around) continue;
        field->near[row / 4] |= around << 1 | around | around >> 1 | around >> 2;
        field->open[row] = (lit | lit >> 1) & links->along[row] & links->along[row + 1] & down & down >> 1;
    }
}

/* Puts the middle on the nearest node that is on the place's own side of every wall, if there is one. */
static void centre_on(field_of_view *field, const lattice *lattice, vec2 place) {
    vec2 at = in_nodes(lattice, place);
    int64_t x = round_int(at.x), y = round_int(at.y);
    for (int i = 0; i < 4; i++) {
        field->left = x + (i & 1) * (at.x < (double)x ? -1 : 1) - MIDDLE;
        field->top = y + (i >> 1) * (at.y < (double)y ? -1 : 1) - MIDDLE;
        field->middle = node_place(lattice, field->left + MIDDLE, field->top + MIDDLE);
        if (!orr_world_raycast(lattice->world, place, field->middle, NULL)) return;
    }
}

void field_update(field_of_view *field, lattice *lattice, vec2 place, double reach, double slack) {
    double spacing = lattice->spacing;
    mem_prefetch(field->near, 0, sizeof field->near);
    reach = least(reach, (MIDDLE - 8) * spacing);
    double spare = field->reach - reach - length2(sub2(place, field->middle));
    if (field->version == lattice->version && spare >= 0 && field->reach <= reach + 2 * (slack + spacing) &&
        field_shows(field, lattice, place.x, place.y, 0))
        return;
    int steps = (int)least(ceil((reach + slack) / spacing), MIDDLE - 2);
    *field = (field_of_view){lattice->version, .reach = steps * spacing};
    centre_on(field, lattice, place);
    int64_t first[2] = {field->left, field->top};
    links links;
    for (size_t way = 2; way-- > 0;) {
        node_row source[FIELD_SIDE] = {0};
        read_links(&links, lattice, way, first[way], first[!way]);
        flood(source, &links, steps);
        shine(field->lit, source, &links, MIDDLE - steps, 1);
        shine(field->lit, source, &links, MIDDLE + steps, -1);
        if (way == 1) transpose((row_halves *)field->lit);
    }
    field->bounds = bounds_of(field, lattice);
    mark_cells(field, &links);
}

/* Shifting a whole row is several times slower. */
static bool has_bit(const node_row *row, int x) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "The lowest bits must be in the first byte.");
    return ((const uint8_t *)row)[x >> 3] >> (x & 7) & 1;
}

/* Clamped as an integer, which takes no branch. No radius is large enough to overflow that. */
static int within_field(double coordinate) {
    int64_t node = (int64_t)coordinate;
    node = node < 1 ? 1 : node;
    return (int)(node > FIELD_SIDE - 3 ? FIELD_SIDE - 3 : node);
}

/* By a lit node inside it, or else by the nearest that is beside it, which may be across a wall. The line from that
 * stops short, since a hit is on a wall's face. */
static __attribute__((noinline)) bool edge_shows(const field_of_view *field, const lattice *lattice, vec2 at,
                                                 double radius) {
    double inside = radius * lattice->per_unit, reach = most(inside + 0.5, 1), best = INFINITY;
    vec2 nearest = {0};
    for (int y = within_field(at.y - reach + 1), bottom = within_field(at.y + reach); y <= bottom; y++) {
        for (int x = within_field(at.x - reach + 1), right = within_field(at.x + reach); x <= right; x++) {
            double distance = distance_squared(at, (vec2){x, y});
            if (!has_bit(&field->lit[y], x) || distance >= best) continue;
            best = distance;
            nearest = (vec2){x, y};
        }
    }
    if (best <= inside * inside) return true;
    if (best > most(reach * reach, 2)) return false;
    vec2 from = node_place(lattice, field->left + (int)nearest.x, field->top + (int)nearest.y);
    double gap = sqrt(best) * lattice->spacing - most(radius, 0.5);
    return gap <= 0 || !orr_world_raycast(lattice->world, from, add2(from, with_length2(sub2(at, nearest), gap)), NULL);
}

bool field_shows(const field_of_view *field, const lattice *lattice, double centre_x, double centre_y, double radius) {
    vec2 centre = {centre_x, centre_y};
    if (!box_holds(box_grown(field->bounds, radius), centre)) return false;
    vec2 at = sub2(in_nodes(lattice, centre), (vec2){(double)field->left, (double)field->top});
    int x = within_field(at.x), y = within_field(at.y);
    if (!has_bit(&field->near[y >> 2], x) && radius < 2 * lattice->spacing) return false;
    return has_bit(&field->open[y], x) || edge_shows(field, lattice, at, radius);
}
