#include "client/view/stage/banner.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#include "client/view/stage/standings.h"

#define SAY(text, ...) snprintf(text, sizeof(text), __VA_ARGS__)

/* The server names the setting behind a limit, as in "(server.clients_max)", which only its operator can use. */
static void drop_config_key(char *text) {
    char *open = strrchr(text, '(');
    if (!open || open == text || !strchr(open, '.')) return;
    if (strcmp(open + 1 + strspn(open + 1, "abcdefghijklmnopqrstuvwxyz_."), ")") == 0) open[-1] = '\0';
}

static banner about_the_link(const stage *stage, const link_status *link, const char *server_address) {
    const char *problem = link->problem.message;
    banner said = {.mood = link->phase == LINK_CLOSED ? BANNER_BAD : BANNER_WAITING};
    SAY(said.detail, "%s", *problem ? problem : server_address);
    if (*problem) said.detail[0] = (char)toupper((unsigned char)said.detail[0]);
    if (strcmp(link->problem.code, "kicked") != 0) drop_config_key(said.detail);

    if (link->phase == LINK_CLOSED) {
        SAY(said.title, "%s", stage->state->welcomed ? "Disconnected" : "Refused");
        SAY(said.hint, "Press Enter to try again, or Esc to quit");
    } else if (link->phase == LINK_RECONNECTING) {
        SAY(said.title, "Reconnecting…");
    } else {
        SAY(said.title, "Connecting…");
        if (strcmp(link->problem.code, "unreachable") == 0) SAY(said.hint, "Still trying. Is orrery serve running?");
    }
    return said;
}

static banner about_the_round(const stage *stage) {
    const mirror_overview *overview = &stage->state->overview;
    const mirror_result *result = &overview->result;
    banner said = {.mood = BANNER_GOOD};
    bool won = strcmp(result->reason, "ring_broken") == 0;
    const char *why = won ? "The ring is broken" : strcmp(result->reason, "time") == 0 ? "Time is up" : "";
    if (*result->text) why = result->text;
    SAY(said.title, "Round %" PRId64 " %s", overview->round, won ? "won" : "over");
    SAY(said.detail, "%s", why);
    if (result->team != 0 || (result->ship != 0 && strcmp(result->reason, "command") == 0)) {
        char team[ORR_NAME_SIZE];
        standings_team_name(result->team, team);
        SAY(said.title, "%s wins", result->team != 0 ? team : *result->name ? result->name : "Somebody");
    } else if (*result->name && result->has_score) {
        SAY(said.detail, "%s. %s comes first with %" PRId64, why, result->name, result->score);
    } else if (*result->name) {
        SAY(said.detail, "%s. %s comes first", why, result->name);
    }
    SAY(said.hint, "Next round in %.0f", ceil(stage_seconds_until(stage, overview->phase_end_tick)));
    return said;
}

static banner about_a_death(const stage *stage, const mirror_entity *ship) {
    banner said = {.title = "Destroyed", .mood = BANNER_BAD};
    const char *how = *stage->effects.own_death ? stage->effects.own_death : "was destroyed";
    SAY(said.detail, "%s %s", ship->status.ship.name, how);
    if (mirror_tunable(stage->mirror, "ship.auto_respawn", 1) == 0) {
        SAY(said.hint, "Waiting to be brought back");
    } else {
        SAY(said.hint, "Back in %.1f s", stage_seconds_until(stage, stage->state->hud.respawn_tick));
    }
    return said;
}

banner banner_choose(const stage *stage, const link_status *link, const char *server_address) {
    const mirror_state *state = stage->state;
    if (link->phase != LINK_JOINED) return about_the_link(stage, link, server_address);
    if (link->ship_replaced && (double)(state->tick - stage->welcome_tick) < NOTICE_LIFE_S * state->tick_rate)
        return (banner){"New ship", "You were away too long, and your old ship has gone with its score", "",
                        BANNER_BAD};
    if (state->overview.phase == ORR_INTERMISSION) return about_the_round(stage);
    mirror_entity ship;
    if (stage_followed(stage, &ship) && !ship.status.ship.alive) return about_a_death(stage, &ship);
    if (state->playback.paused && !state->playback.replay) {
        return (banner){.title = "Paused", .detail = "The server has stopped this room's clock"};
    }
    return (banner){0};
}
