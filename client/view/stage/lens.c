#include "client/view/stage/lens.h"

#define EYE_HEIGHT_IN_VIEW_WIDTHS 0.75
/* Nearer to the eye than this share of its height, a speck would fill the window. */
#define NEAREST 0.1

lens lens_fit(orr_point centre, double view_width, double view_height, double width, double height) {
    double zoom = fmax(width / view_width, height / view_height);
    return (lens){centre, width, height, zoom, EYE_HEIGHT_IN_VIEW_WIDTHS * view_width};
}

spot lens_project(const lens *lens, vec3 place) {
    double distance = (lens->eye_z - place.z) / lens->eye_z;
    double zoom = distance < NEAREST ? 0 : lens->zoom / distance;
    orr_point middle = {lens->width / 2, lens->height / 2};
    return (spot){shifted(middle, (place.x - lens->centre.x) * zoom, (place.y - lens->centre.y) * zoom), zoom};
}

bool lens_shows(const lens *lens, spot spot, double radius) {
    double reach = radius * spot.zoom;
    return spot.zoom > 0 && box_holds((orr_box){-reach, -reach, lens->width + reach, lens->height + reach}, spot.pixel);
}

orr_point lens_pixel(const lens *lens, double x, double y) {
    return lens_project(lens, (vec3){x, y, 0}).pixel;
}

orr_point lens_place(const lens *lens, orr_point pixel) {
    return shifted(lens->centre, (pixel.x - lens->width / 2) / lens->zoom, (pixel.y - lens->height / 2) / lens->zoom);
}
