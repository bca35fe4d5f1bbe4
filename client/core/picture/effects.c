/* What events leave on the screen for a moment: waves, captions, shards, the "+XP" over a ship, and a shake. */
#include "client/core/picture/frame.h"

#define SHAKE_S 0.35
/* Pickups closer together than this add up in one popup, which lasts as long after the last of them. */
#define GAIN_S 1.2
#define GLOW_MAX 200
#define RGB_SHARD 0xc4a5ff

/* A wave runs from one radius to another. */
typedef struct mark_look {
    const char *event;
    uint32_t rgb;
    float from, to, life_s;
    float shake;         /* If it is about the followed ship. */
    const char *field;   /* That gives the mark's number. With no `to`, that is the last radius. */
    const char *caption; /* In which # stands for the number. */
    bool of_space;       /* A game with sprites of its own does without it. */
} mark_look;

static const mark_look waves[] = {
    {"actor_died", 0xffb59a, 8, 30, 0.3F, 0, "actor"}, /* First, for draw_marks. */
    {"death", 0xff9a5c, 10, 150, 0.7F, 10, .of_space = true},
    {"join", RGB_SHIELD, 110, 24, 0.6F, .of_space = true},
    {"respawn", RGB_SHIELD, 110, 24, 0.6F, .of_space = true},
    {"level_up", RGB_GOLD, 20, 110, 1.3F, 0, "level", "LEVEL #"},
    {"talent", RGB_TALENT, 6, 90, 1.3F, 0, NULL, "+1 TALENT"},
    {"hit", 0xffd9a0, 0, 13, 0.16F},
    {"bounce", 0x93b4e8, 2, 20, 0.25F, .of_space = true},
    {"asteroid_broken", 0xe7d3b5, 20, 110, 0.6F},
    {"blast", RGB_GOLD, 0, 0, 0.45F, 0, "radius"},
    {"compress", 0xb794ff, 20, 900, 1.1F, 5},
};
/* An orb on its way up to the ring. */
static const mark_look shard;

static void add_mark(effects *effects, mark mark) {
    effects->marks[effects->mark_total++ % MARKS_MAX] = mark;
}

static void add_gain(effects *effects, const orrc_event *pickup, double start_s) {
    bool runs_on = effects->gain.ship == pickup->ship && start_s - effects->gain.start_s < GAIN_S;
    effects->gain.xp = orrc_event_number(pickup, "xp") + (runs_on ? effects->gain.xp : 0);
    effects->gain.ship = pickup->ship;
    effects->gain.start_s = start_s;
}

static void start(const frame *frame, const orrc_event *event) {
    effects *effects = &frame->picture->effects;
    double start_s = (double)(event->tick + 1) / frame->view->tick_rate;
    bool followed = event->ship != 0 && event->ship == frame->view->follow;
    if (followed && strcmp(event->name, "pickup") == 0) add_gain(effects, event, start_s);
    for (size_t i = 0; i < event->orb_count; i++) {
        vec2 place = {event->orbs[i].x, event->orbs[i].y};
        add_mark(effects, (mark){&shard, place, 0, start_s, lerp(0.9, 1.5, noise(event->tick, i))});
    }
    for (const mark_look *wave = waves; wave < waves + COUNT_OF(waves); wave++) {
        if (strcmp(event->name, wave->event) != 0) continue;
        double number = wave->field ? orrc_event_number(event, wave->field) : 0;
        if (!wave->of_space || frame->view->sprite_count == 0)
            add_mark(effects, (mark){wave, {event->x, event->y}, number, start_s, wave->life_s});
        if (wave->shake == 0 || !(followed || event->orb_count > 0)) continue;
        effects->shake.reach = wave->shake;
        effects->shake.start_s = start_s;
    }
}

void effects_start(const frame *frame) {
    for (size_t i = 0; i < frame->view->event_count; i++) start(frame, &frame->view->events[i]);
}

vec2 effects_shake(const frame *frame) {
    const effects *effects = &frame->picture->effects;
    double age_s = clamp(frame->time_s - effects->shake.start_s, 0, SHAKE_S);
    return scale2((vec2){turned(14 * age_s).y, turned(11 * age_s).y}, effects->shake.reach * (1 - age_s / SHAKE_S));
}

/* printf would be a tenth of the WebAssembly module. */
static void draw_caption(const pen *pen, double rise, double size, uint32_t fill, const char *pattern, double number) {
    char text[48], digits[20], *end = text;
    size_t count = 0;
    for (uint64_t rest = (uint64_t)clamp(number, 0, 1e18); count == 0 || rest > 0; rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    for (; *pattern; pattern++) {
        if (*pattern != '#') *end++ = *pattern;
        while (*pattern == '#' && count > 0) *end++ = digits[--count];
    }
    *end = '\0';
    pen_text(pen, (vec2){0, -rise}, size, fill, text);
}

static void draw_wave(const frame *frame, const mark *mark, double progress) {
    const mark_look *wave = mark->look;
    double left = 1 - progress, last = wave->to > 0 ? wave->to : mark->number;
    double radius = lerp(last, wave->from, left * left * left), reach = least(1.2 * most(last, wave->from), GLOW_MAX);
    pen_glow(&frame->world, mark->place, reach, reach, rgba(wave->rgb, 0.8 * left * left * left * left));
    pen_circle(&frame->world, mark->place, radius, 0, rgba(wave->rgb, 0.9 * left * left),
               1 + least(0.025 * last, 25) * left * left);
    if (!wave->caption) return;
    pen text = pen_for_text(frame, &frame->world, mark->place);
    draw_caption(&text, 66 + 40 * progress, 19, rgba(wave->rgb, 3 * left), wave->caption, mark->number);
}

/* It gathers speed on its way from where the orb lay to the middle of the ring. */
static void draw_shard(const frame *frame, const mark *mark, double progress) {
    static const vec2 crystal[] = {{0, -11}, {4, 0}, {0, 7}, {-4, 0}};
    double rise = frame->view->ring.top + frame->view->ring.height / 2 - mark->place.y,
           alpha = least(1, 8 * (1 - progress));
    double risen = rise * progress * progress * progress;
    pen pen = pen_moved(&frame->world, (vec2){mark->place.x, mark->place.y + risen}, 1);
    vec2 tail[] = {{-2.5, 0}, {2.5, 0}, {0, -0.45 * risen}};
    pen_polygon(&pen, POINTS(tail), rgba(RGB_SHARD, 0.45 * alpha), 0, 0);
    pen_glow(&pen, ORIGIN, 28, 28, rgba(RGB_SHARD, 0.9 * alpha));
    pen_polygon(&pen, POINTS(crystal), rgba(0xf3ecff, alpha), rgba(RGB_SHARD, alpha), 1);
}

static void draw_gain(const frame *frame) {
    const effects *effects = &frame->picture->effects;
    const orrc_entity *ship = frame->view->ship;
    double age = most(frame->time_s - effects->gain.start_s, 0) / GAIN_S;
    if (!ship || ship->id != effects->gain.ship || age >= 1) return;
    pen text = pen_for_text(frame, &frame->world, (vec2){ship->x, ship->y - ship->radius});
    draw_caption(&text, 24 + 12 * age, 16 + 4 * most(1 - 8 * age, 0), rgba(0x86efac, 3 * (1 - age)), "+# XP",
                 effects->gain.xp);
}

void draw_marks(const frame *frame) {
    const effects *effects = &frame->picture->effects;
    for (size_t i = 0; i < effects->mark_total && i < MARKS_MAX; i++) {
        const mark *mark = &effects->marks[i];
        double progress = most(frame->time_s - mark->start_s, 0) / mark->life_s;
        if (mark->look == waves && corpse_draw(frame, mark)) continue;
        if (progress < 1) (mark->look == &shard ? draw_shard : draw_wave)(frame, mark, progress);
    }
    draw_gain(frame);
}
