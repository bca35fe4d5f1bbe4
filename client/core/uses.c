/* Every frame predicts again all the uses that no snapshot holds yet, and a late input moves them to other ticks. So
 * they are matched by order and not by tick. For each ability, the first that is predicted is the oldest that is still
 * unconfirmed, and so on, and only those left over are new. The player's `use` event confirms the oldest. One that
 * finds none was not predicted, and is shown like anybody else's.
 *
 * A use that the prediction has taken back keeps its place while it is on screen, since it has usually only been put
 * off by a tick or two. */
#include "client/core/uses.h"

#include "base/vector.h"

#define SHOWN_S 0.25

static struct use *add(uses *self, struct use use) {
    if (self->count == USES_MAX) memmove(self->items, self->items + 1, --self->count * sizeof *self->items);
    self->items[self->count] = use;
    return &self->items[self->count++];
}

static struct use *oldest_unmatched(uses *self, int64_t ability) {
    for (struct use *use = self->items; use < self->items + self->count; use++)
        if (use->unconfirmed && !use->foreseen && use->ability == ability) return use;
    return NULL;
}

static int64_t ability_named(const wire_types *types, const char *name) {
    for (size_t i = 1; i < types->ability_count; i++)
        if (strcmp(types->abilities[i].name, name) == 0) return (int64_t)i;
    return ORR_NO_ABILITY;
}

void uses_hear(uses *self, const mirror_state *state) {
    size_t others = 0;
    for (size_t i = 0; i < state->event_count; i++) {
        const orrc_event *event = &state->events[i];
        bool own = state->ship != 0 && event->ship == state->ship;
        if (strcmp(event->name, "use") != 0 || (!own && others++ >= USES_MAX / 2)) continue;
        int64_t ability = ability_named(&state->types, orrc_event_text(event, "ability"));
        struct use *predicted = own ? oldest_unmatched(self, ability) : NULL;
        if (predicted) predicted->unconfirmed = false;
        if (predicted || ability == ORR_NO_ABILITY) continue;
        double heading = atan2(orrc_event_number(event, "dy"), orrc_event_number(event, "dx"));
        add(self,
            (struct use){ability, event->ship, least_int(event->tick, state->tick - 1), PLACE_OF(event), heading});
    }
}

void uses_foresee(uses *self, int64_t ship, const prediction *drawn) {
    for (const predicted_use *next = drawn->uses; next < drawn->uses + drawn->use_count; next++) {
        if (next->ability == ORR_GUN) continue;
        struct use *use = oldest_unmatched(self, next->ability);
        if (!use) use = add(self, (struct use){next->ability, ship, next->tick, next->place, next->heading, true});
        use->foreseen = true;
    }
}

static orr_point place_of(const struct use *use, const orrc_view *view) {
    for (size_t i = 0; use->ship != 0 && i < view->entity_count; i++)
        if (view->entities[i].kind == ORRC_SHIP && view->entities[i].id == use->ship)
            return PLACE_OF(&view->entities[i]);
    return use->place;
}

/* Returns whether to keep it. With prediction, another's use is old when it comes, and is shown from its start. */
static bool show(struct use *use, const wire_types *types, const orrc_view *view, buffer *flat) {
    double life = SHOWN_S * view->tick_rate;
    bool began = !use->shown;
    if (began && !use->unconfirmed && view->tick < (double)use->tick + 1) return true;
    if (began && !use->unconfirmed && view->playhead_tick > (double)use->tick + 1 + life) return false;
    if (began) use->shown_tick = view->tick;
    use->shown = true;
    /* The view's tick goes back when prediction stops. */
    double progress = fabs(view->tick - use->shown_tick) / life;
    if (progress >= 1) return use->foreseen || (use->unconfirmed && view->newest_tick <= use->tick);

    const orr_ability *ability = wire_ability(types, use->ability);
    orr_point place = place_of(use, view);
    orrc_use shown = {ability->name,
                      WIRE_RGB(ability),
                      use->ship,
                      place.x,
                      place.y,
                      use->heading,
                      ability->reach,
                      ability->arc,
                      ability->shots,
                      progress,
                      began,
                      ability->dash_speed > 0,
                      (uint64_t)ability->sprite <= view->sprite_count ? (uint32_t)ability->sprite : 0};
    buffer_append(flat, &shown, sizeof shown);
    return true;
}

void uses_show(uses *self, const wire_types *types, orrc_view *view) {
    size_t kept = 0;
    self->flat.size = 0;
    for (struct use *use = self->items; use < self->items + self->count; use++) {
        if (!show(use, types, view, &self->flat)) continue;
        use->foreseen = false;
        self->items[kept++] = *use;
    }
    self->count = kept;
    view->uses = (const void *)self->flat.data;
    view->use_count = self->flat.size / sizeof *view->uses;
}

void uses_clear(uses *self) {
    self->count = 0;
    buffer_free(&self->flat);
}
