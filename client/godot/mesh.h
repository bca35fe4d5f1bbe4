#pragma once

#include "client/core/orrery_client.h"
#include "client/core/picture/orrery_picture.h"
#include "client/godot/engine.h"

/* A draw list as {width, height, batches}. A batch is {points, colors, uvs, image, of_stamp}, which are triangles for
 * paint.gdshader; or {text, x, y, size, fill, stroke, stroke_width}. `image` is -1 for none. */
variant mesh_of(const orrc_draw_data *data, const orrc_draw_list *list);
