/* A view made by hand, and its picture. A unit is a pixel, the eye is at z = 1200, and the window's middle is MIDDLE.
 */
#pragma once

#include <criterion/criterion.h>

#include "client/core/picture/frame.h"

#define MIDDLE 3000

extern orrc_view view;
extern orrc_window window;
extern const orrc_draw_data *drawn;

/* A suite's `.init` and `.fini`. */
void scene_open(void);
void scene_close(void);
/* Its place is from the middle of the window. */
orrc_entity *scene_add(orrc_entity entity);
/* Draws the view at this tick, and then takes its events and bursts away. */
void scene_draw(double tick);
/* Says that every asset of the last picture is ready. */
void scene_decode(void);

/* How many shapes of a kind have this colour, whatever its alpha, as their fill or their stroke. */
size_t count_shapes(const orrc_draw_list *list, uint32_t kind, uint32_t rgb);
/* One of those in the world's list, from 0. */
const orrc_shape *nth_shape(uint32_t kind, uint32_t rgb, size_t index);
bool says(const char *text);
