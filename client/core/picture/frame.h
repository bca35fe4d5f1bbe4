/* One frame being drawn: what every layer reads, what lasts between frames, and the layers. Whatever moves keeps to the
 * playhead, so it pauses and slows down with a replay, and the same tick always looks the same. */
#pragma once

#include "base/noise.h"
#include "client/core/picture/stamps.h"
#include "proto/wire/map_picture.h"

#define PARTICLES_MAX 8192
#define MARKS_MAX 512
#define GAITS 4096
#define RAYS 4096
#define VOICES_MAX 16
#define FLASH_S 0.1
/* An event gives an id as a real. */
#define ID_MAX 1e18

enum {
    RGB_WHITE = 0xffffff,
    RGB_DARK = 0x0b1426,
    RGB_SEEN = 0x9db8ff,
    RGB_UNSEEN = 0x010208,
    RGB_STORM = 0x9a1fe0,
    RGB_EDGE = 0x04060f,
    RGB_OWN = 0x5eead4,
    RGB_SHIELD = 0x7dd3fc,
    RGB_FLAME = 0xff9a3c,
    RGB_ORB = 0x4ade80,
    RGB_GOLD = 0xfbbf24,
    RGB_DANGER = 0xf87171,
    RGB_ENEMY_SHOT = 0xff4d6d,
    RGB_ROID = 0x7fa8d9,
    RGB_LAST_ROID = 0xff7a1a,
    RGB_TALENT = 0xe879f9,
    RGB_HITBOX = 0xa3e635
};

typedef struct particle {
    vec3 origin;
    orrc_particle launch;
    double born_s;
    uint32_t colour;
} particle;

/* What an event leaves on the screen for a moment. */
typedef struct mark {
    const struct mark_look *look;
    vec2 place;
    double number; /* The level reached, a blast's radius, or the actor that died. */
    double start_s, life_s;
} mark;

/* How a ship or an actor has been moving. */
typedef struct gait {
    int64_t id;        /* Negative for a ship. */
    vec2 way, heading; /* Its course, eased; and that as a unit vector. */
    vec2 wake;         /* From it to the end of a dash's trail. */
    double phase;      /* From 0 up to 1, of two steps or of a ball's turn. */
    bool moving;
    /* For a sprite. */
    bool leftwards;
    uint32_t sprite, facing; /* The facing is what ORRC_AUTO means for it. */
    vec2 aim;
    double radius;
    double used_s, alive_s; /* When it last used an ability, and was last drawn alive; or 0. */
    double hurt_s;          /* When its last flash began. */
} gait;

/* Starts, and is emptied, as {0}. */
typedef struct effects {
    particle particles[PARTICLES_MAX]; /* The live ones are packed at the front. */
    size_t particle_count;
    mark marks[MARKS_MAX]; /* The newest replaces the oldest. */
    size_t mark_total;
    struct {
        int64_t ship;
        double xp, start_s;
    } gain; /* The followed ship's running total. */
    struct {
        double reach, start_s;
    } shake;
    gait gaits[GAITS];    /* By the remainder of their id. */
    int64_t shot_tick;    /* Of the gun's newest bullet so far… */
    double own_shot_tick; /* …and of the newest that was predicted. */
    double shown_tick;    /* The last view's. */
} effects;

/* For painting the furthest first. */
typedef struct depth_order {
    float depth;
    uint32_t index;
} depth_order;

struct orrc_picture {
    orrc_draw_data data;
    draw_list world, minimap;
    stamps stamps;
    buffer assets, hashes; /* For each of the game's files. */
    buffer order;          /* Of depth_order. */
    uint32_t resets, map_work;
    double time_s;
    effects effects;
    struct ray {
        float length;
        uint32_t edge; /* That stops it, or 0. */
    } rays[RAYS];
    buffer unlit;    /* A flag for each of the view's entities, or empty if all are drawn. */
    uint32_t ground; /* The colour in place of the sky, or 0. It is kept while there is no view. */
    struct playing {
        size_t sound;
        double gain, start_s, seconds;
    } playing[VOICES_MAX];
    double heard_s; /* Their clock, which keeps to real time at any speed of a replay. */
    orrc_voice voices[VOICES_MAX];
};

typedef struct frame {
    orrc_picture *picture;
    const orrc_view *view;
    pen window, world; /* In pixels, and in the world's plane. */
    vec2 centre;       /* Of the window, in the world… */
    orr_box sight;     /* …and all that it shows of the plane. */
    double label_unit; /* Pixels to a unit of text, which stays readable however far out the camera is. */
    double time_s, elapsed_s;
    const orrc_file *map; /* The round's picture; NULL, with an empty header, unless all of it can be drawn. */
    map_header map_header;
} frame;

/* From 0 up to `period`. */
double wrapped(double value, double period);
/* The unit vector that many turns clockwise from +x. */
vec2 turned(double turns);
/* Swings between 0 and 1. Things with different seeds are out of step. */
double pulse(const frame *frame, double per_s, int64_t seed);
void sort_by_depth(depth_order *items, size_t count);

/* A pen at a place that may be off the plane, in perspective. It shows nothing that is at or behind the eye. */
pen pen_at(const frame *frame, vec3 place);
pen pen_on(const frame *frame, const orrc_entity *entity);
/* The pen, with a unit for text in place of its own. */
pen pen_for_text(const frame *frame, const pen *pen, vec2 place);
/* Of terrain, a zone or anything round, about the pen's origin. */
void draw_outline(const pen *pen, const orrc_entity *entity, uint32_t fill, uint32_t stroke, double width);
/* About the pen's origin, and turned with it. */
void draw_oval(const pen *pen, double rx, double ry, uint32_t fill, uint32_t stroke, double width);
/* A tail from the pen's origin that narrows to a point. */
void draw_tail(const pen *pen, vec2 tip, double half_width, uint32_t fill);
void draw_health_bar(const pen *pen, vec2 centre, double width, double health, uint32_t rgb);
/* Infinite if it has not been. */
double since_hurt_s(const frame *frame, const orrc_entity *entity);
/* Whether it has just been hit. */
bool is_flashing(const frame *frame, const orrc_entity *entity);
uint32_t ship_rgb(const orrc_view *view, int64_t ship, int64_t team);

/* Whether the player's team can see the entity with that index. */
bool is_entity_lit(const frame *frame, size_t index);
bool is_ship_shown(const frame *frame, const orrc_entity *ship);

/* Call first in a frame. The view may be NULL. */
void assets_take(orrc_picture *picture, const orrc_view *view);
/* Whether the painter has decoded that one of the game's files, as an ORRC_IMAGE or an ORRC_SOUND. */
bool asset_ready(const frame *frame, size_t file, uint32_t kind);
/* Call once the camera is aimed. The uses that it finds also start the sprites' attacks. */
void sounds_start(const frame *frame);

/* By its number. NULL for none, and until its image is ready. */
const orrc_sprite *sprite_ready(const frame *frame, uint32_t number);
/* Whether draw_standing draws it. */
bool sprite_stands(const orrc_entity *entity, const orrc_sprite *sprite);
const orrc_cel *cel_in_loop(const orrc_animation *animation, double time_s);
orrc_quad quad_of(const orrc_sprite *sprite, const orrc_cel *cel);
/* People write 6.28 for a whole turn. */
#define ALL_ROUND 6.2
void draw_use(const pen *pen, const orrc_use *use);
/* Plays a dead actor's last animation. False if it has none. */
bool corpse_draw(const frame *frame, const mark *mark);

/* Call once a frame for a thing. */
gait *gait_advance(const frame *frame, const orrc_entity *entity);
/* By its id, which is negative for a ship. NULL if it has not been drawn. */
gait *gait_of(const frame *frame, int64_t id);
/* An actor turns towards what it attacks. */
void gait_note_use(const frame *frame, const orrc_event *use);
void draw_wake(const pen *pen, vec2 wake, double radius, uint32_t rgb);
/* With a pen in radii. `swing` is from -1 to 1, and 0 at rest. */
void draw_feet(const pen *pen, double swing, uint32_t rgb);
void draw_body(const frame *frame, const pen *pen, const orrc_entity *ship, uint32_t rgb);
/* The unit vector that its sweep has come to. */
vec2 strike_edge(const orrc_use *strike);

/* Starts what the view's events and bursts set off. */
void effects_start(const frame *frame);
void particles_start(const frame *frame);
/* How far to move the camera. */
vec2 effects_shake(const frame *frame);
/* The middle of a stretch of the ring's density. */
vec2 ring_stretch(const orrc_view *view, size_t index);
/* A point of the cube from -1 to 1 as the same point of the asteroid's hitbox, about its centre. */
vec3 rock_place(const orrc_entity *rock, vec3 on_cube);

/* A layer draws either all of something, or one entity with a pen that is on it. */
typedef void layer(const frame *frame);
typedef void entity_layer(const frame *frame, const pen *pen, const orrc_entity *entity);

layer draw_sky, draw_ring_haze, draw_rocks, draw_world_edge, draw_marks, draw_darkness, draw_standing, draw_uses,
    draw_last_roids, draw_hitboxes;
/* Tints all that is outside the game's safe zone, whose edge is `rim` wide. */
void draw_storm(const frame *frame, const pen *world, double rim);
entity_layer draw_zone, draw_piece, draw_wall_rim, draw_wall_stripes, draw_wall, draw_roid, draw_talent, draw_orb,
    draw_debris, draw_actor, draw_effects, draw_actor_health, draw_unknown, draw_tracer, draw_ship, draw_enemy_shot,
    draw_ship_label, draw_area_sprite, draw_shot_sprite;
/* Those below the plane, or else the rest. */
void draw_particles(const frame *frame, bool below);
void draw_minimap(const frame *frame, double size);

/* Call before the other two. */
void find_map(frame *frame);
void draw_map(const frame *frame, bool above_players);
bool wall_has_art(const frame *frame, const orrc_entity *wall);
