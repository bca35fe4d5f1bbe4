#include "client/view/hud/banner.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/maths.h"
#include "base/memory.h"

#define SAY(text, ...) snprintf(text, sizeof(text), __VA_ARGS__)

/* The server names the setting behind a limit, as in "(server.clients_max)", which only its operator can use. */
static void drop_config_key(char *text) {
    char *open = strrchr(text, '(');
    if (!open || open == text || !strchr(open, '.')) return;
    if (strcmp(open + 1 + strspn(open + 1, "abcdefghijklmnopqrstuvwxyz_."), ")") == 0) open[-1] = '\0';
}

static banner about_the_link(const link_status *link, bool welcomed, const char *server_address) {
    const char *problem = link->problem.message;
    banner said = {.mood = link->phase == LINK_CLOSED ? BANNER_BAD : BANNER_WAITING};
    SAY(said.detail, "%s", *problem ? problem : server_address);
    if (*problem) said.detail[0] = (char)toupper((unsigned char)said.detail[0]);
    if (strcmp(link->problem.code, "kicked") != 0) drop_config_key(said.detail);

    if (link->phase == LINK_CLOSED) {
        SAY(said.title, "%s", welcomed ? "Disconnected" : "Refused");
        if (strcmp(link->problem.code, "kicked") == 0) SAY(said.title, "You were removed from the room");
        SAY(said.hint, "Press Enter to try again, or Esc to quit");
    } else if (link->phase == LINK_RECONNECTING) {
        SAY(said.title, "Reconnecting…");
    } else {
        SAY(said.title, "Connecting…");
        if (strcmp(link->problem.code, "unreachable") == 0) SAY(said.hint, "Still trying. Is orrery serve running?");
    }
    return said;
}

void team_name(const orrc_view *view, int64_t team, char name[ORR_NAME_SIZE]) {
    static const char *const colours[] = {"Blue", "Red", "Yellow", "Green", "Violet", "Orange", "Pink", "Cyan"};
    if (team >= 1 && team <= (int64_t)view->game.team_name_count && *view->game.team_names[team - 1]) {
        snprintf(name, ORR_NAME_SIZE, "%s", view->game.team_names[team - 1]);
    } else if (team >= 1 && team <= (int64_t)COUNT_OF(colours)) {
        snprintf(name, ORR_NAME_SIZE, "%s team", colours[team - 1]);
    } else {
        snprintf(name, ORR_NAME_SIZE, "Team %" PRId64, team);
    }
}

static void give_verdict(banner *said, const orrc_game *game, bool won) {
    const char *message = won ? game->victory_message : game->defeat_message;
    SAY(said->title, "%s", *message ? message : won ? "Victory" : "Defeat");
    said->mood = won ? BANNER_GOOD : BANNER_BAD;
}

static void name_the_winner(banner *said, const orrc_view *view) {
    const orrc_result *result = &view->result;
    const orrc_player *own = orrc_find_player(view, view->own);
    char team[ORR_NAME_SIZE];
    team_name(view, result->team, team);
    SAY(said->title, "%s wins", result->team != 0 ? team : *result->name ? result->name : "Somebody");
    said->mood = BANNER_GOOD;
    if (!own || result->missed) return;
    if (!*result->text) SAY(said->detail, "%s", said->title);
    give_verdict(said, &view->game, result->ship == own->ship || (result->team != 0 && result->team == own->team));
}

static banner about_the_round(const orrc_view *view) {
    const orrc_result *result = &view->result;
    banner said = {.mood = BANNER_WAITING};
    bool broken = strcmp(result->reason, "ring_broken") == 0, won = strcmp(result->reason, "victory") == 0;
    const char *why = broken ? "The ring is broken" : strcmp(result->reason, "time") == 0 ? "Time is up" : "";
    if (*result->text) why = result->text;
    SAY(said.title, "Round %" PRId64 " over", view->round);
    SAY(said.detail, "%s", why);
    if (broken || (view->own != 0 && result->ship == view->own)) give_verdict(&said, &view->game, true);
    if (won || strcmp(result->reason, "defeat") == 0) {
        give_verdict(&said, &view->game, won);
    } else if (result->draw) {
        if (broken) SAY(said.detail, "%s. First place is shared", why);
        if (!broken) SAY(said.title, "Draw");
    } else if (result->team != 0 || (result->ship != 0 && strcmp(result->reason, "command") == 0)) {
        name_the_winner(&said, view);
    } else if (*result->name && result->has_score) {
        SAY(said.detail, "%s. %s comes first with %" PRId64, why, result->name, result->score);
    } else if (*result->name) {
        SAY(said.detail, "%s. %s comes first", why, result->name);
    }
    SAY(said.hint, "Next round in %.0f", ceil(seconds_until(view, view->phase_end_tick)));
    return said;
}

static banner about_the_camera(const orrc_view *view) {
    banner said = {.small = true};
    if (view->ship) SAY(said.title, "Watching %s", view->ship->name);
    if (view->waiting) SAY(said.detail, "%s", said.title);
    if (view->waiting) SAY(said.title, "You play in the next round");
    return said;
}

/* For this long, the player's death is said across the middle. */
#define DEATH_NEWS_S 2

/* Of the player, or of the one whom a spectator follows. */
static banner about_a_death(const orrc_view *view, const feed *feed) {
    banner said = {.mood = BANNER_BAD, .small = view->follow != view->own};
    bool watches = said.small;
    said.small |= view->ship && view->ship->hurt_tick > 0 &&
                  view->tick > (double)view->ship->hurt_tick + DEATH_NEWS_S * view->tick_rate;
    if (view->own == 0) SAY(said.title, "%s died", view->ship->name);
    if (view->own != 0) SAY(said.title, "%s", *view->game.death_message ? view->game.death_message : "You died");
    if (view->ship && view->own != 0 && watches) {
        SAY(said.detail, "Watching %s", view->ship->name);
    } else if (view->ship && *feed->own_death && strcmp(view->death_cause, "command") != 0) {
        SAY(said.detail, "%s %s", view->ship->name, feed->own_death);
    }
    if (view->respawn_tick > 0) {
        SAY(said.hint, "Back in %.1f s", seconds_until(view, view->respawn_tick));
    } else if (!watches) {
        SAY(said.hint, "Waiting to be brought back");
    }
    return said;
}

static bool hides_everybody(const orrc_view *view) {
    for (size_t i = 0; i < view->player_count; i++)
        if (!view->players[i].hidden) return false;
    return view->player_count > 0;
}

banner banner_choose(const orrc_view *view, const feed *feed, const client_link *link, const char *server_address) {
    orrc_status client = orrc_read_status(link_client(link));
    if (link_read(link)->phase != LINK_JOINED)
        return about_the_link(link_read(link), client.welcomes > 0, server_address);
    if (!view) return (banner){0};
    if (client.ship_replaced && match_time_s(view) - feed->began_s < NOTICE_LIFE_S)
        return (banner){"Starting again", "You were away too long, and your place has gone with its score", "",
                        BANNER_BAD};
    if (view->intermission) return about_the_round(view);
    if (view->waiting) return about_the_camera(view);
    if (view->own != 0 ? view->own_dead : view->ship && !view->ship->alive) return about_a_death(view, feed);
    if (view->own == 0 && hides_everybody(view))
        return (banner){.title = "Spectating", .detail = "This game hides its players from spectators"};
    if (view->playback.paused && !view->playback.replay)
        return (banner){.title = "Paused", .detail = "The server has stopped this room's clock"};
    return view->own != 0 && view->follow != view->own ? about_the_camera(view) : (banner){0};
}
