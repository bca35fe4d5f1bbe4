#include "server/daemon/seats/answers.h"

#include <inttypes.h>

#include "base/error.h"

bool answer_accept(wire_answer *waiting, const wire_answer *answer, const orr_world *world, int64_t ship,
                   orr_error *error) {
    if (ship == 0) return FAIL(error, "only a player can answer a question");
    if (answer->ship != 0 && answer->ship != ship)
        return FAIL(error, "ship %" PRId64 " is not yours, so you cannot answer for it", answer->ship);
    orr_question open;
    if (!orr_world_question(world, ship, &open)) return FAIL(error, "your ship has no question to answer");
    if (strcmp(answer->key, open.key) != 0)
        return FAIL(error, "your open question is \"%s\", not \"%s\"", open.key, answer->key);
    if (waiting->choice != 0 || (answer->question != 0 && answer->question != open.id))
        return FAIL(error, "that question has already been answered");
    if (answer->choice < 1 || (size_t)answer->choice > open.choices.count)
        return FAIL(error, "choice is %" PRId64 "; \"%s\" has the choices 1 to %zu", answer->choice, open.key,
                    open.choices.count);
    *waiting = *answer;
    waiting->ship = ship;
    return true;
}

void answer_submit(wire_answer *waiting, match *match) {
    if (waiting->choice == 0) return;
    orr_command command = orr_command_new(ORR_CMD_CHOOSE);
    command.ship = waiting->ship;
    command.choose.choice = waiting->choice;
    memcpy(command.choose.key, waiting->key, sizeof command.choose.key);
    match_submit(match, &command);
    waiting->choice = 0;
}
