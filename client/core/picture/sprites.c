/* Things that are drawn with the game's own sprites. Ships, actors and upright terrain stand on the ground, and are
 * painted from the top of the window down, so that the nearer covers the further. All else lies flat, in its shape's
 * place in the order. */
#include "client/core/picture/frame.h"

/* A shot may have no radius at all. */
#define SHOT_RADIUS_MIN 5
/* What goes nearly straight up or down keeps the side that it faced. */
#define FLIP_SHARE 0.15

/* How a sprite is laid down. */
typedef struct pose {
    const orrc_sprite *sprite;
    const orrc_cel *cel;
    vec2 unit; /* The size of one of its pixels. A negative width flips it. */
    vec2 turn;
    uint32_t tint, flash;
} pose;

const orrc_sprite *sprite_ready(const frame *frame, uint32_t number) {
    const orrc_sprite *sprite = number - 1 < frame->view->sprite_count ? &frame->view->sprites[number - 1] : NULL;
    return sprite && asset_ready(frame, (size_t)sprite->file, ORRC_IMAGE) ? sprite : NULL;
}

/* The last, if the time is past its end. */
static const orrc_cel *cel_at(const orrc_animation *animation, double time_s) {
    const orrc_cel *cel = animation->cels;
    for (; cel + 1 < animation->cels + animation->cel_count && time_s >= cel->seconds; cel++) time_s -= cel->seconds;
    return cel;
}

const orrc_cel *cel_in_loop(const orrc_animation *animation, double time_s) {
    return cel_at(animation, wrapped(time_s, most(animation->seconds, 1e-3)));
}

orrc_quad quad_of(const orrc_sprite *sprite, const orrc_cel *cel) {
    return (orrc_quad){(uint32_t)sprite->file, false,
                       !sprite->smooth,        (uint32_t)cel->x,
                       (uint32_t)cel->y,       (uint32_t)cel->width,
                       (uint32_t)cel->height,  .tint = UINT32_MAX};
}

/* Unless it has a size, its shorter side spans the circle. */
static pose pose_of(const orrc_sprite *sprite, const orrc_cel *cel, double radius) {
    double unit = sprite->size > 0 ? sprite->size / sprite->width : 2 * radius / least(sprite->width, sprite->height);
    return (pose){sprite, cel, {unit, unit}, {1, 0}, UINT32_MAX};
}

static void face(pose *pose, uint32_t usual, vec2 heading, bool leftwards) {
    const orrc_sprite *sprite = pose->sprite;
    uint32_t facing = sprite->facing == ORRC_AUTO ? usual : sprite->facing;
    vec2 drawn = sprite->angle == 0 ? (vec2){1, 0} : turned(sprite->angle / TAU);
    if (facing == ORRC_TURN) pose->turn = (vec2){dot2(drawn, heading), cross2(drawn, heading)};
    if (facing == ORRC_FLIP && leftwards != (drawn.x < -FLIP_SHARE)) pose->unit.x *= -1;
}

/* From a whole pixel, so that its own pixels keep their widths as it moves. Shrunk without blending, it would lose
 * some. */
static void draw_pose(pen pen, const pose *pose) {
    const orrc_sprite *sprite = pose->sprite;
    const orrc_cel *cel = pose->cel;
    double left = cel->left - sprite->anchor_x * sprite->width, top = cel->top - sprite->anchor_y * sprite->height;
    orrc_quad quad = quad_of(sprite, cel);
    quad.sharp &= pose->unit.y * pen.scale > 0.75;
    quad.tint = pose->tint;
    quad.flash = pose->flash;
    pen.origin = nearest_pixel(pen.origin);
    pen.heading = pose->turn;
    pen_quad(&pen, quad,
             (orr_box){left * pose->unit.x, top * pose->unit.y, (left + cel->width) * pose->unit.x,
                       (top + cel->height) * pose->unit.y},
             false);
}

/* Terrain or a zone. Unless it has a size, it is stretched over the outline's box. */
void draw_area_sprite(const frame *frame, const pen *pen, const orrc_entity *area) {
    const orrc_sprite *sprite = sprite_ready(frame, area->sprite);
    orr_box box = box_around(ORIGIN, area->hx > 0 ? area->hx : area->radius, area->hx > 0 ? area->hy : area->radius);
    for (size_t i = 0; i < area->corner_count; i++) {
        vec2 corner = ((const vec2 *)area->corners)[i];
        box = i ? box_joined(box, box_around(corner, 0, 0)) : box_around(corner, 0, 0);
    }
    pose pose = pose_of(sprite, cel_in_loop(&sprite->idle, frame->time_s), 0);
    vec2 size = {box.max_x - box.min_x, box.max_y - box.min_y}, anchor = ORIGIN;
    if (sprite->size == 0) {
        pose.unit = (vec2){size.x / sprite->width, size.y / sprite->height};
        anchor = (vec2){box.min_x + sprite->anchor_x * size.x, box.min_y + sprite->anchor_y * size.y};
    }
    if (!area->hidden) draw_pose(pen_moved(pen, anchor, 1), &pose);
}

void draw_shot_sprite(const frame *frame, const pen *pen, const orrc_entity *shot) {
    const orrc_sprite *sprite = sprite_ready(frame, shot->sprite);
    double flown_s = most(frame->view->tick - (double)shot->entered_tick, 0) / frame->view->tick_rate;
    double radius = most(shot->radius, SHOT_RADIUS_MIN);
    pose pose = pose_of(sprite, cel_in_loop(&sprite->idle, flown_s), radius);
    face(&pose, ORRC_TURN, unit2((vec2){shot->vx, shot->vy}), shot->vx < 0);
    if (shot->team != 0) pen_glow(pen, ORIGIN, 3 * radius, 3 * radius, rgba(orrc_team_rgb(shot->team), 0.8));
    draw_pose(*pen, &pose);
}

/* It plays once, over all that the strike reaches. */
static void draw_strike_sprite(const pen *pen, const orrc_sprite *sprite, const orrc_use *strike, bool all_round) {
    const orrc_animation *animation = sprite->attack.cel_count > 0 ? &sprite->attack : &sprite->idle;
    double ahead = all_round ? 0 : strike->reach / 2;
    vec2 way = turned(strike->heading / TAU);
    pose pose = pose_of(sprite, cel_at(animation, strike->progress * animation->seconds), strike->reach - ahead);
    if (animation->cel_count == 1) pose.tint = rgba(RGB_WHITE, 2 - 2 * strike->progress);
    face(&pose, ORRC_TURN, way, way.x < 0);
    draw_pose(pen_moved(pen, scale2(way, ahead), 1), &pose);
}

void draw_uses(const frame *frame) {
    for (size_t i = 0; i < frame->view->use_count; i++) {
        const orrc_use *use = &frame->view->uses[i];
        pen pen = pen_moved(&frame->world, PLACE_OF(use), 1);
        const orrc_sprite *sprite = use->shots == 0 && use->reach > 0 ? sprite_ready(frame, use->sprite) : NULL;
        if (sprite)
            draw_strike_sprite(&pen, sprite, use, use->arc >= ALL_ROUND);
        else
            draw_use(&pen, use);
    }
}

static const orrc_cel *cel_of_living(const frame *frame, const orrc_sprite *sprite, const orrc_entity *entity,
                                     const gait *gait) {
    double hurt_s = frame->time_s - gait->hurt_s;
    double used_s = frame->time_s - gait->used_s;
    bool moving = entity->kind == ORRC_SHIP && entity->move == ORRC_THRUST ? entity->thrusting : gait->moving;
    if (gait->used_s > 0 && used_s < sprite->attack.seconds) return cel_at(&sprite->attack, used_s);
    if (hurt_s < sprite->hurt.seconds) return cel_at(&sprite->hurt, hurt_s);
    return cel_in_loop(moving && sprite->move.cel_count > 0 ? &sprite->move : &sprite->idle,
                       frame->time_s + noise(entity->id, 0));
}

/* Poison takes hit points at every tick, and would hold a figure for ever in the first moment of its flash. */
static void notice_hurt(const frame *frame, const orrc_sprite *sprite, const orrc_entity *entity, gait *gait) {
    double hurt_s = frame->time_s - since_hurt_s(frame, entity), later_s = hurt_s - gait->hurt_s;
    if (gait->hurt_s <= 0 || later_s < 0 || later_s >= 3 * FLASH_S + sprite->hurt.seconds) gait->hurt_s = hurt_s;
}

static pose pose_of_figure(const orrc_sprite *sprite, const orrc_cel *cel, const gait *gait) {
    pose pose = pose_of(sprite, cel, gait->radius);
    face(&pose, gait->facing, gait->aim, gait->leftwards);
    return pose;
}

static void draw_figure(const frame *frame, const pen *pen, const orrc_entity *entity) {
    const orrc_sprite *sprite = sprite_ready(frame, entity->sprite);
    bool is_ship = entity->kind == ORRC_SHIP, dead = is_ship && !entity->alive;
    gait *gait = gait_advance(frame, entity);
    gait->sprite = entity->sprite;
    gait->radius = entity->radius;
    gait->facing = entity->move == ORRC_WALK ? ORRC_FLIP : is_ship || entity->moves ? ORRC_TURN : ORRC_UPRIGHT;
    if (!dead) {
        gait->aim = is_ship ? turned(entity->heading / TAU) : entity->rolls ? turned(gait->phase) : gait->heading;
        if (fabs(gait->aim.x) > FLIP_SHARE) gait->leftwards = gait->aim.x < 0;
        gait->alive_s = frame->time_s;
    }
    notice_hurt(frame, sprite, entity, gait);
    pose pose = pose_of_figure(sprite, cel_of_living(frame, sprite, entity, gait), gait);
    if (dead) {
        double dead_s = gait->alive_s > 0 ? frame->time_s - gait->alive_s : INFINITY;
        if (dead_s >= sprite->die.seconds && !is_ship_shown(frame, entity)) return;
        pose.cel = sprite->die.cel_count > 0 ? cel_at(&sprite->die, dead_s) : sprite->idle.cels;
        if (sprite->die.cel_count == 0) pose.tint = rgba(0x808080, 0.7);
    } else if (frame->time_s - gait->hurt_s < FLASH_S) {
        pose.flash = rgba(RGB_WHITE, 0.7 * (1 - (frame->time_s - gait->hurt_s) / FLASH_S));
    }
    if (is_ship) draw_wake(pen, gait->wake, entity->radius, RGB_WHITE);
    draw_pose(*pen, &pose);
    if (!dead) draw_effects(frame, pen, entity);
}

/* An actor is gone from the view by the time that it is known to have died, so its gait keeps what this needs. */
bool corpse_draw(const frame *frame, const mark *mark) {
    const gait *gait = gait_of(frame, (int64_t)clamp(mark->number, 0, ID_MAX));
    const orrc_sprite *sprite = gait ? sprite_ready(frame, gait->sprite) : NULL;
    if (!sprite || sprite->die.cel_count == 0) return false;
    double dead_s = frame->time_s - mark->start_s;
    pose pose = pose_of_figure(sprite, cel_at(&sprite->die, dead_s), gait);
    if (dead_s < sprite->die.seconds) draw_pose(pen_moved(&frame->world, mark->place, 1), &pose);
    return true;
}

/* The key is a colour, and above that whether it is squashed. */
static void make_ring(const pen *square, uint64_t key) {
    enum { CORNERS = 32 };
    vec2 corners[CORNERS];
    for (size_t i = 0; i < CORNERS; i++) {
        vec2 way = turned((double)i / CORNERS);
        corners[i] = (vec2){0.92 * way.x, (key >> 24 ? 0.42 : 0.92) * way.y};
    }
    pen_polygon(square, POINTS(corners), rgba((uint32_t)key, 0.3), rgba((uint32_t)key, 0.95), 0.13);
}

/* Both sides may have one sprite, so each stands in a ring of its colour. The player's own has another. */
static void draw_side(const frame *frame, const pen *pen, const orrc_entity *entity) {
    bool own = entity->kind == ORRC_SHIP && entity->id == frame->view->own;
    if ((entity->team == 0 && !own) || (entity->kind == ORRC_SHIP && !is_ship_shown(frame, entity))) return;
    uint32_t facing = sprite_ready(frame, entity->sprite)->facing;
    bool stands = facing == ORRC_AUTO ? entity->move == ORRC_WALK : facing != ORRC_TURN;
    struct pen feet = pen_moved(pen, (vec2){0, stands ? 0.8 * entity->radius : 0}, 1);
    feet.origin = nearest_pixel(feet.origin);
    double radius = (stands ? 1.25 : 1.6) * entity->radius;
    uint64_t squashed = (uint64_t)stands << 24;
    if (own)
        stamps_use(&frame->picture->stamps, &feet, entity->team ? 1.3 * radius : radius, make_ring, RGB_OWN | squashed);
    if (entity->team != 0)
        stamps_use(&frame->picture->stamps, &feet, radius, make_ring, orrc_team_rgb(entity->team) | squashed);
}

bool sprite_stands(const orrc_entity *entity, const orrc_sprite *sprite) {
    return entity->kind == ORRC_SHIP || entity->kind == ORRC_ACTOR ||
           (entity->kind == ORRC_TERRAIN && sprite->facing == ORRC_UPRIGHT);
}

void draw_standing(const frame *frame) {
    const orrc_view *view = frame->view;
    depth_order *order = (void *)buffer_reserve(&frame->picture->order, (view->entity_count + 1) * sizeof *order);
    size_t count = 0;
    for (uint32_t i = 0; i < view->entity_count; i++) {
        const orrc_entity *entity = &view->entities[i];
        const orrc_sprite *sprite = sprite_ready(frame, entity->sprite);
        if (!sprite || !sprite_stands(entity, sprite) || !is_entity_lit(frame, i)) continue;
        pen pen = pen_on(frame, entity);
        draw_side(frame, &pen, entity);
        float depth = entity->collectable ? -INFINITY : entity->rolls ? INFINITY : (float)(entity->y + entity->radius);
        order[count++] = (depth_order){depth, i};
    }
    sort_by_depth(order, count);
    for (size_t i = 0; i < count; i++) {
        const orrc_entity *entity = &view->entities[order[i].index];
        pen pen = pen_on(frame, entity);
        (entity->kind == ORRC_TERRAIN ? draw_area_sprite : draw_figure)(frame, &pen, entity);
    }
}
