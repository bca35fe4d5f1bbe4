/* Which of the game's sounds start in this frame, and how loud.
 *
 * All that sets off one sound in a frame makes one voice, as loud as the nearest, and it does not start again for a
 * moment. The voices' load is the sum of their gains, each falling to 0 as it plays out. A new voice takes at most half
 * of what is left below 1, so no crowd is more than twice as loud as a single sound. What is old when it is first
 * seen, as after a hidden tab, is never heard. */
#include "client/core/picture/frame.h"

#define GAIN_MAX 0.5
#define GAIN_MIN 0.004
#define PAN_MAX 0.8
#define REPEAT_S 0.05
#define STALE_S 0.3
/* Only the followed ship may take the last few, so that a battle does not drown its own shots. */
#define VOICES_FOR_OTHERS 12

/* Something that happened. */
typedef struct cause {
    const char *event, *ability, *type;
    const char *sound; /* That it asks for by name, or "". */
    int64_t ship;
    bool placed;
    vec2 place;
    double volume;
} cause;

/* For each sound. */
typedef struct wish {
    double gain, pan;
    bool own;
} wish;

static bool passes(const char *filter, const char *name) {
    return !*filter || strcmp(filter, name) == 0;
}

static void hear(const frame *frame, cause cause) {
    const orrc_view *view = frame->view;
    wish *wishes = (void *)frame->picture->order.data;
    bool own = cause.ship != 0 && cause.ship == view->follow;
    vec2 offset = cause.placed ? sub2(cause.place, frame->centre) : ORIGIN;
    for (size_t i = 0; i < view->sound_count; i++) {
        const orrc_sound *sound = &view->sounds[i];
        bool set_off = strcmp(sound->event, cause.event) == 0 && (own || !sound->own) &&
                       passes(sound->ability, *cause.ability ? cause.ability : "default") &&
                       passes(sound->type, cause.type);
        if (!set_off && strcmp(sound->name, cause.sound) != 0) continue;
        double near = most(1 - length2(offset) / (sound->range > 0 ? sound->range : view->width), 0);
        double gain = GAIN_MAX * sound->volume * cause.volume * near * near;
        if (gain > wishes[i].gain) wishes[i] = (wish){gain, PAN_MAX * clamp(2 * offset.x / view->width, -1, 1), own};
    }
}

static bool is_stale(const orrc_view *view, int64_t tick) {
    return view->playhead_tick - (double)tick > STALE_S * view->tick_rate * most(view->playback.speed, 1) + 1;
}

static void hear_event(const frame *frame, const orrc_event *event) {
    bool asked = strcmp(event->name, "sound") == 0, placed = false;
    for (size_t i = 0; i < event->field_count; i++) placed |= strcmp(event->fields[i].key, "x") == 0;
    hear(frame, (cause){event->name, orrc_event_text(event, "ability"), orrc_event_text(event, "type"),
                        asked ? orrc_event_text(event, "sound") : "", event->ship,
                        asked ? orrc_event_number(event, "placed") != 0 : placed, PLACE_OF(event),
                        asked ? orrc_event_number(event, "volume") : 1});
}

static void hear_use(const frame *frame, const char *ability, int64_t ship, vec2 place) {
    gait *gait = gait_of(frame, -ship);
    if (gait) gait->used_s = frame->time_s;
    hear(frame, (cause){"use", ability, "", "", ship, true, place, 1});
}

/* The gun has no event, so its use is a new bullet. One that flew in from afar was sent before it could be seen. A
 * predicted one is new only in ticks that no frame has shown, and a late input may then put it off by a few. */
static void hear_gun(const frame *frame) {
    const orrc_view *view = frame->view;
    effects *effects = &frame->picture->effects;
    orr_box seen = box_around((vec2){view->centre_x, view->centre_y}, view->width / 2, view->height / 2);
    int64_t newest = effects->shot_tick;
    for (size_t i = 0; i < view->entity_count; i++) {
        const orrc_entity *shot = &view->entities[i];
        if (shot->kind != ORRC_BULLET || *shot->ability) continue;
        double tick = (double)shot->entered_tick;
        if (view->predicted && shot->ship == view->own) {
            if (tick < effects->shown_tick || tick <= effects->own_shot_tick + REPEAT_S * view->tick_rate) continue;
            effects->own_shot_tick = tick;
        } else {
            newest = most_int(newest, shot->entered_tick);
            if (shot->entered_tick <= effects->shot_tick || !box_holds(seen, PLACE_OF(shot))) continue;
        }
        if (effects->shown_tick > 0 && !is_stale(view, shot->entered_tick))
            hear_use(frame, "", shot->ship,
                     shot->ship != 0 && shot->ship == view->follow ? frame->centre : PLACE_OF(shot));
    }
    effects->shot_tick = newest;
    effects->shown_tick = view->tick;
}

static void start_voice(const frame *frame, size_t number, wish wish) {
    orrc_picture *picture = frame->picture;
    const orrc_sound *sound = &frame->view->sounds[number];
    struct playing *free_one = NULL;
    double load = 0;
    size_t busy = 0;
    for (struct playing *voice = picture->playing; voice < picture->playing + VOICES_MAX; voice++) {
        double age_s = picture->heard_s - voice->start_s;
        if (age_s >= voice->seconds) {
            free_one = voice;
            continue;
        }
        if (voice->sound == number && age_s < REPEAT_S - 1e-3) return;
        load += voice->gain * (1 - age_s / voice->seconds);
        busy++;
    }
    double gain = least(wish.gain, (1 - load) / 2);
    if (!free_one || (busy >= VOICES_FOR_OTHERS && !wish.own) || gain < GAIN_MIN) return;
    double rate = 1 + sound->pitch_variation * (2 * noise((int64_t)frame->view->tick, number) - 1);
    *free_one = (struct playing){number, gain, picture->heard_s, most(sound->seconds / rate, REPEAT_S)};
    picture->voices[picture->data.voice_count++] =
        (orrc_voice){(uint32_t)sound->file, (float)gain, (float)wish.pan, (float)rate};
}

void sounds_start(const frame *frame) {
    const orrc_view *view = frame->view;
    orrc_picture *picture = frame->picture;
    picture->data.music = (orrc_voice){0};
    if (view->sound_count + view->sprite_count == 0) return;
    picture->heard_s += frame->elapsed_s / (view->playback.speed > 0 ? view->playback.speed : 1);
    size_t size = (view->sound_count + 1) * sizeof(wish);
    wish *wishes = memset(buffer_reserve(&picture->order, size), 0, size);
    for (size_t i = 0; i < view->event_count; i++) {
        const orrc_event *event = &view->events[i];
        if (is_stale(view, event->tick)) continue;
        if (strcmp(event->name, "use") != 0)
            hear_event(frame, event);
        else
            gait_note_use(frame, event);
    }
    for (size_t i = 0; i < view->use_count; i++)
        if (view->uses[i].began) hear_use(frame, view->uses[i].ability, view->uses[i].ship, PLACE_OF(&view->uses[i]));
    hear_gun(frame);

    for (int pass = 0; pass < 2; pass++) { /* The followed ship's go first. */
        for (size_t i = 0; i < view->sound_count; i++) {
            const orrc_sound *sound = &view->sounds[i];
            if (wishes[i].own == pass || !asset_ready(frame, (size_t)sound->file, ORRC_SOUND)) continue;
            if (wishes[i].gain > 0) start_voice(frame, i, wishes[i]);
            if (i + 1 == view->music)
                picture->data.music = (orrc_voice){(uint32_t)sound->file, (float)(GAIN_MAX * sound->volume), 0, 1};
        }
    }
}
