#include "server/daemon/live/chat.h"

#include <math.h>

#include "base/error.h"
#include "base/utf8.h"
#include "host/clock.h"
#include "host/player_name.h"
#include "server/daemon/live/live.h"

#define LINE_INTERVAL_S 2.0
#define BURST_LINES 5

/* A spectator may see what the game hides, so it could tell the players. */
static bool may_speak(const live_room *live, const room_client *person, bool to_team, orr_error *error) {
    orr_entity ship;
    if (!live || !orr_world_ship(live->room.world, person->ship, &ship)) return FAIL(error, "only players can chat");
    const char *allowed = orr_config_get(orr_world_config(live->room.world), "game.chat").text;
    if (strcmp(allowed, "off") == 0) return FAIL(error, "this game has no chat");
    if (strcmp(allowed, "team") == 0 && !to_team) return FAIL(error, "in this game you can speak only to your team");
    if (to_team && ship.ship.team == 0) return FAIL(error, "you are on no team");
    if (live->room.clients.playback.paused) return FAIL(error, "there is no chat while the game is paused");
    const ban *mute = bans_find(&live->mutes, person->user, person->session->address);
    if (!mute) mute = bans_find_guest(&live->mutes, person->guest);
    if (mute) *error = ban_explain(mute, "muted");
    return !mute;
}

static bool keeps_pace(room_client *person) {
    double now_s = clock_now_s(), paid_s = fmax(person->chat_paid_s, now_s) + LINE_INTERVAL_S;
    if (paid_s > now_s + (BURST_LINES + 0.5) * LINE_INTERVAL_S) return false;
    person->chat_paid_s = paid_s;
    return true;
}

bool chat_accept(room_client *person, const wire_speech *speech, orr_error *error) {
    live_room *live = live_room_of(person->room);
    if (!may_speak(live, person, speech->to_team, error)) return false;
    orr_command speak = orr_command_new(ORR_CMD_SPEAK);
    size_t size = strlen(speech->text);
    if (size >= sizeof speak.speak.text)
        return FAIL(error, "that is too long; a line has up to %d bytes", ORR_CHAT_SIZE - 1);
    memcpy(speak.speak.text, speech->text, size);
    utf8_make_plain(speak.speak.text);
    if (player_name_is_blank(speak.speak.text)) return true;
    if (!keeps_pace(person)) return FAIL(error, "you are chatting too fast; wait a moment");
    speak.ship = person->ship;
    speak.speak.to_team = speech->to_team;
    speak.speak.pass_on = !live->mode.running || !mode_handles(live->mode.running, ORR_EVENT_SAY);
    command_queue_add(&live->queue, (queued_command){.command = speak});
    return true;
}
