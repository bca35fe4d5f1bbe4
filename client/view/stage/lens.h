/* From the world to the window, in perspective. The eye is straight above the centre of the view. */
#pragma once

#include "client/view/stage/maths.h"

typedef struct lens {
    orr_point centre;     /* In the world. */
    double width, height; /* In pixels. */
    double zoom;          /* Pixels to a unit, in the plane z = 0. */
    double eye_z;
} lens;

typedef struct spot {
    orr_point pixel;
    double zoom; /* Pixels to a unit at its depth; 0 if it is at or behind the eye. */
} spot;

/* Fills the window with the view, cropping what does not fit: no shape of window shows more than the server streams. */
lens lens_fit(orr_point centre, double view_width, double view_height, double width, double height);
spot lens_project(const lens *lens, vec3 place);
/* Whether any of a ball at that spot is in the window. */
bool lens_shows(const lens *lens, spot spot, double radius);
/* To and from the plane z = 0. */
orr_point lens_pixel(const lens *lens, double x, double y);
orr_point lens_place(const lens *lens, orr_point pixel);
