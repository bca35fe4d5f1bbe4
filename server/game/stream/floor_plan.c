/* Each wall adds what it covers to a grid over the world, and a long one that is thinner than a cell fills the cells
 * along its middle. The cells that are covered enough become runs, and a run that is the same as the one above makes
 * that taller. So the size has a bound, however many walls there are. */
#include "server/game/stream/floor_plan.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/vector.h"

#define CELLS 128
#define COVERED 0.3F

static bool holds(const orr_entity *wall, vec2 point) {
    orr_points corners = wall->terrain.verts;
    point = sub2(point, PLACE_OF(wall));
    bool inside = corners.count == 0 && length2(point) <= wall->radius;
    for (size_t i = 0; i < corners.count; i++) {
        vec2 a = sub2(corners.items[i], point), b = sub2(corners.items[(i + 1) % corners.count], point);
        inside ^= (a.y > 0) != (b.y > 0) && (cross2(a, b) > 0) == (b.y > 0);
    }
    return inside;
}

static orr_box bounds_of(const orr_entity *wall) {
    orr_box bounds = box_around(PLACE_OF(wall), wall->radius, wall->radius);
    for (size_t i = 0; i < wall->terrain.verts.count; i++) {
        orr_box corner = box_around(add2(PLACE_OF(wall), wall->terrain.verts.items[i]), 0, 0);
        bounds = i ? box_joined(bounds, corner) : corner;
    }
    return bounds;
}

/* Counts the part of a cell within the wall's bounds, if the wall has the middle of that part. */
static void cover(float cells[CELLS][CELLS], vec2 cell, const orr_entity *wall) {
    orr_box bounds = bounds_of(wall);
    for (int row = (int)clamp(bounds.min_y / cell.y, 0, CELLS); row < CELLS && row * cell.y < bounds.max_y; row++) {
        for (int column = (int)clamp(bounds.min_x / cell.x, 0, CELLS); column < CELLS && column * cell.x < bounds.max_x;
             column++) {
            vec2 min = box_clamp(bounds, (vec2){column * cell.x, row * cell.y});
            vec2 max = box_clamp(bounds, (vec2){(column + 1) * cell.x, (row + 1) * cell.y});
            if (holds(wall, scale2(add2(min, max), 0.5)))
                cells[row][column] += (float)((max.x - min.x) * (max.y - min.y) / (cell.x * cell.y));
        }
    }
}

static vec2 corner_in_cells(const orr_entity *wall, size_t index, vec2 cell) {
    vec2 corner = add2(PLACE_OF(wall), wall->terrain.verts.items[index % wall->terrain.verts.count]);
    return (vec2){corner.x / cell.x, corner.y / cell.y};
}

/* Area over perimeter is about half a thin wall's thickness, so each long side moves in by that much. */
static void trace_if_thin(float cells[CELLS][CELLS], vec2 cell, const orr_entity *wall) {
    double area = 0, perimeter = 0;
    for (size_t i = 0; i < wall->terrain.verts.count; i++) {
        vec2 from = corner_in_cells(wall, i, cell), side = sub2(corner_in_cells(wall, i + 1, cell), from);
        area += cross2(from, side) / 2;
        perimeter += length2(side);
    }
    for (size_t i = 0; i < wall->terrain.verts.count && fabs(area) < COVERED * perimeter; i++) {
        vec2 from = corner_in_cells(wall, i, cell), side = sub2(corner_in_cells(wall, i + 1, cell), from);
        if (length2(side) < 1) continue;
        from = add2(from, scale2(unit2((vec2){-side.y, side.x}), area / perimeter));
        int steps = (int)least(2 * length2(side), 4 * CELLS);
        for (int step = 0; step < steps; step++) {
            vec2 at = add2(from, scale2(side, (step + 0.5) / steps));
            if (at.x >= 0 && at.x < CELLS && at.y >= 0 && at.y < CELLS) cells[(int)at.y][(int)at.x] = 1;
        }
    }
}

static uint8_t edge(int cell) {
    return (uint8_t)((cell * UINT8_MAX + CELLS / 2) / CELLS);
}

static void add_runs(buffer *boxes, const float cells[CELLS], int row, size_t above[CELLS]) {
    for (int left = 0, right; left < CELLS; left = right + 1) {
        for (right = left; right < CELLS && cells[right] >= COVERED;) right++;
        if (right == left) continue;
        uint8_t *last = above[left] ? boxes->data + above[left] - 4 : NULL;
        if (last && last[2] == edge(right) && last[3] == edge(row)) {
            last[3] = edge(row + 1);
        } else {
            buffer_append(boxes, (uint8_t[]){edge(left), edge(row), edge(right), edge(row + 1)}, 4);
            above[left] = boxes->size;
        }
    }
}

void floor_plan_refresh(floor_plan *plan, const orr_world *world, const orr_status *status) {
    if (plan->terrain_edits == status->terrain_edits) return;
    plan->terrain_edits = status->terrain_edits;
    plan->boxes.size = 0;
    if (status->level_walls == 0) return;
    const orr_config *config = orr_world_config(world);
    vec2 cell = {orr_config_number(config, "world.width") / CELLS, orr_config_number(config, "world.height") / CELLS};
    float(*cells)[CELLS] = mem_alloc(CELLS, sizeof *cells);
    orr_entity wall;
    for (size_t slot = 0; orr_world_entity(world, ORR_TERRAIN, slot, &wall); slot++) {
        if (!wall.terrain.of_level || wall.terrain.hidden) continue;
        cover(cells, cell, &wall);
        trace_if_thin(cells, cell, &wall);
    }
    size_t above[CELLS] = {0}; /* The end of the last box that starts in each column. */
    for (int row = 0; row < CELLS; row++) add_runs(&plan->boxes, cells[row], row, above);
    free(cells);
}
