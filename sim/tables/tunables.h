/* The config as the rules read it. The files of sim/kinds/ describe each member. */
#pragma once

#include "sim/tables/field.h"
#include "sim/tables/limits.h"

#define OWN_TUNABLES_BYTES 256
#define GAME_ID_BYTES_MAX 64
#define GAME_HELP_BYTES_MAX 640
#define FILE_NAME_BYTES_MAX 511
#define MANIFEST_BYTES_MAX 64

typedef struct actor_type {
    char name[ORR_NAME_SIZE];
    orr_move move;
    double radius, hp, speed, agility, keep_away, sight, contact_damage, contact_interval_s;
    double fire_rate, spread, damage, bullet_speed, bullet_life_s;
    double mass, drag, restitution;
    int64_t xp, shots;
    bool blocked, collectable, health_bar;
    bool hp_given; /* Until it is, hp follows `move`. No row holds this: see actor_types_settle. */
    unsigned shape;
    color_list color;
    char weapon[ORR_NAME_SIZE], sprite[ORR_NAME_SIZE];
} actor_type;

/* In these three, `given` has the numbers as the config wrote them. sim/tables/bodies.c works out the rest. */

typedef struct body_type {
    char name[ORR_NAME_SIZE], abilities[ORR_BUTTONS][ORR_NAME_SIZE], sprite[ORR_NAME_SIZE];
    orr_body given;
    unsigned shape;
} body_type;

typedef struct ability_type {
    char name[ORR_NAME_SIZE], label[ORR_NAME_SIZE], ammo[ORR_NAME_SIZE], effect[ORR_NAME_SIZE],
        self_effect[ORR_NAME_SIZE], sprite[ORR_NAME_SIZE];
    orr_ability given;
    color_list color;
} ability_type;

typedef struct effect_type {
    char name[ORR_NAME_SIZE];
    orr_effect given;
    color_list color;
} effect_type;

/* The entries of a named section. */
typedef struct named_list {
    void *items;
    size_t count;
} named_list;

struct orr_config {
    uint32_t revision;
    struct {
        int64_t tick_rate, width, height, talent_score, actor_capacity;
        uint64_t seed;
        unsigned blips, late_join;
        bool line_of_sight;
        double view_width, view_height, rest_speed, time_limit_s, intermission_s, xp_score;
    } world;
    struct {
        char id[GAME_ID_BYTES_MAX + 1];
        int64_t buttons;
        unsigned chat;
        char title[ORR_TEXT_SIZE], help[GAME_HELP_BYTES_MAX + 1];
        char death_message[ORR_TEXT_SIZE], victory_message[ORR_TEXT_SIZE], defeat_message[ORR_TEXT_SIZE];
        orr_texts panels, button_names, team_names; /* Owned. */
        char music[ORR_NAME_SIZE], background[ORR_NAME_SIZE], manifest[MANIFEST_BYTES_MAX + 1];
        char safe_zone[ORR_NAME_SIZE];
        color_list background_color;
    } game;
    struct {
        int64_t capacity, bullet_capacity, level_growth_percent;
        double radius, hp, restitution, friction, thrust, drag, max_speed, turn_rate;
        double fire_rate, bullet_speed, bullet_life_s, damage, talent_bonus;
        double respawn_s, shield_s, join_shield_s, spawn_clearance, level_bonus;
        bool pvp;
        bool friendly_fire, auto_respawn;
        int_list level_costs;
        char body[ORR_NAME_SIZE], sprite[ORR_NAME_SIZE], bullet_sprite[ORR_NAME_SIZE];
    } ship;
    struct {
        int64_t capacity, cap_floor, offscreen_budget, view_cap;
        double radius, spawn_mult, spawn_speed, drag;
        double snap_radius, magnet_range, magnet_speed, pull_scale, pull_floor, magnet_chance;
        double lock_after, lock_speed, lock_growth, lock_step_max;
        double merge_interval_s, offscreen_interval_s, merge_cooldown_s, cap_fraction, offscreen_margin;
        double offscreen_growth, offscreen_radius_max, merge_radius, merge_growth, merge_radius_max, merge_nudge;
    } orbs;
    struct {
        int64_t pieces, floaters;
        double piece_radius, floater_radius, restitution, friction, bounce_event_speed, arena_half, wall_thickness;
        shape_list shapes, zones;
    } terrain;
    struct {
        orr_texts levels, files, solid; /* Owned. */
        double scale;
        char file[MAP_NAME_BYTES_MAX + 1];
    } map;
    struct {
        int64_t count, talents, xp_per_roid;
        double top, height, radius_max, speed, roid_hp, contact_damage, penalty, multiplier_min;
        double compress_cooldown_s, compress_bonus, compress_scatter, integrity_max, yield_max;
        bool compress_button;
    } ring;
    struct {
        int64_t count, hit_xp, break_orbs, break_xp;
        double radius_min, radius_max, stretch, speed_min, speed_max, tumble, respawn_s;
        double push, push_radius_min, spin_scale, spin_max, shrink, scale_min;
        double ripple_life_s, hit_ripple, ram_ripple;
        bool exact_rams;
    } asteroids;
    /* The tunables of each kind that no other file reads. */
    _Alignas(double) char own[ORR_KIND_COUNT][OWN_TUNABLES_BYTES];
    named_list bodies, abilities, effects, actors, emitters, sprites, sounds, params;
};
