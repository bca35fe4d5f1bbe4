/* The picture: a view as flat, ordered lists to paint. It is part of liborrery-client, reads nothing but the view, and
 * holds what lasts from one frame to the next, such as particles. docs/writing-a-client.md is the guide.
 *
 *     every frame:
 *         const orrc_draw_data *data = orrc_picture_draw(picture, orrc_frame(client, now_s), &window);
 *         paint(&data->world);
 *
 * Places and lengths are in pixels, from a list's top left corner. Colours are 0xAARRGGBB, and 0 paints nothing. */
#ifndef ORRERY_PICTURE_H
#define ORRERY_PICTURE_H

#ifndef ORRERY_CLIENT_H
#include <orrery_client.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct orrc_picture orrc_picture;

/* In one polygon or line. */
#define ORRC_POINTS_MAX 1024

enum {
    ORRC_POLYGON, /* `count` points from `first`. It may be concave. */
    ORRC_LINE,    /* The same points, left open and only stroked. */
    ORRC_CIRCLE,  /* Of radius `rx`. */
    ORRC_BOX,     /* With half extents `rx` and `ry`, and only filled. */
    ORRC_GLOW,    /* Adds its fill as light to the ellipse in that box, fading as (1 - distance) to the power 2.2. */
    ORRC_TEXT,    /* `count` bytes from `first`: one bold line of font size `ry`, centred, edged with its stroke. */
    ORRC_STAMP,   /* Stamp number `first`, turned and scaled so that the middle of its right side is at (rx, ry). */
    ORRC_QUADS    /* `count` quads from `first`. */
};

/* Fill it, then stroke it with round joins. */
typedef struct orrc_shape {
    uint32_t kind;
    uint32_t fill, stroke;
    float stroke_width;
    float x, y; /* The centre of any but a polygon or a line. */
    float rx, ry;
    uint32_t first, count;
} orrc_shape;

typedef struct orrc_vertex {
    float x, y;
} orrc_vertex;

/* A rectangle of an image, laid on a parallelogram. */
typedef struct orrc_quad {
    uint32_t image; /* The number of an asset that is ready, or of a stamp. */
    bool of_stamp;
    bool sharp;                        /* Take the nearest of the image's pixels, and do not blend them. */
    uint32_t left, top, width, height; /* In the image's pixels. */
    float x, y;                        /* Where its centre goes. */
    float right_x, right_y;            /* From there to the middle of its right side… */
    float down_x, down_y;              /* …and of its bottom. These turn, scale and flip it. */
    uint32_t tint;                     /* Multiplies its colours and its opacity. 0xffffffff changes nothing. */
    uint32_t flash;                    /* Then paint its silhouette over it in this colour. */
} orrc_quad;

/* Paint the shapes in order, and clip them to the list's size. */
typedef struct orrc_draw_list {
    uint32_t width, height;
    const orrc_shape *shapes;
    size_t shape_count;
    const orrc_vertex *points;
    size_t point_count;
    const uint8_t *text; /* UTF-8. */
    size_t text_size;
    const orrc_quad *quads;
    size_t quad_count;
} orrc_draw_list;

/* An image is a PNG, and a sound a WAV or an Ogg. A file that has not come is neither. */
enum { ORRC_NO_MEDIA, ORRC_IMAGE, ORRC_SOUND };

/* One of the game's files. The picture decodes none, and uses none until it is ready. */
typedef struct orrc_asset {
    uint32_t kind;
    const char *hash;
    const uint8_t *data; /* Borrowed from the view, and empty without one. */
    size_t size;
    bool ready;
} orrc_asset;

typedef struct orrc_voice {
    uint32_t asset;
    float gain; /* From 0 to 1. */
    float pan;  /* From -1 on the left to 1. */
    float rate; /* Multiplies its speed and its pitch. */
} orrc_voice;

/* What to draw for. Sizes are kept to between 1 and 16,384. */
typedef struct orrc_window {
    double width, height;
    double density;      /* Pixels to a point of a dense display, which keeps names readable; 0 for 1. */
    double minimap_size; /* Of its longer side; 0 for no minimap. */
    bool fixed;          /* Centre the picture on (x, y) of the world, and not where the view is. */
    double x, y;
    bool hitboxes;
    bool calm; /* Never shake, for those who ask for reduced motion. */
} orrc_window;

/* The window's middle shows (x, y) of the world, at `zoom` pixels to a unit. */
typedef struct orrc_camera {
    double x, y, zoom;
} orrc_camera;

typedef struct orrc_draw_data {
    orrc_camera camera;
    orrc_draw_list world;   /* It covers the window. */
    orrc_draw_list minimap; /* The whole world, to go over a panel of yours. */
    /* Drawings that are used many times, and hold no stamps. Paint each into an image at its first use, and keep the
     * images until `stamp_revision` changes. */
    const orrc_draw_list *stamps;
    size_t stamp_count;
    uint32_t stamp_revision;
    uint32_t particles; /* How many are alive. */
    /* When `asset_revision` changes, decode those that have come, and call orrc_picture_ready for each. Keep them by
     * their hashes while they are listed, because their numbers may change. */
    const orrc_asset *assets;
    size_t asset_count;
    uint32_t asset_revision;
    const orrc_voice *voices; /* Start each now. Together with those still playing, they are never too loud. */
    size_t voice_count;
    orrc_voice music; /* Loop it, unless its gain is 0. */
} orrc_draw_data;

ORRC_API orrc_picture *orrc_picture_create(void);
ORRC_API void orrc_picture_destroy(orrc_picture *picture);
/* Give it each view once, because it starts the view's effects. With NULL there is only the sky. The result
 * lasts until the next call, and only its assets' bytes need the view. */
ORRC_API const orrc_draw_data *orrc_picture_draw(orrc_picture *picture, const orrc_view *view,
                                                 const orrc_window *window);
/* Says that you have decoded an asset. Until then, whatever needs it is a shape, or is silent. */
ORRC_API void orrc_picture_ready(orrc_picture *picture, const char *hash);

/* The picture's colours as 0xRRGGBB, for a HUD to match. */
ORRC_API uint32_t orrc_team_rgb(int64_t team);
ORRC_API uint32_t orrc_ship_rgb(const orrc_view *view, int64_t ship);

#ifdef __cplusplus
}
#endif

#endif
