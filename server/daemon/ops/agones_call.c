#include "server/daemon/ops/agones_call.h"

#include "base/error.h"
#include "host/clock.h"
#include "server/daemon/ops/logger.h"

#define REPEAT_S 1.0
#define TIMEOUT_S 4.0

bool agones_call_begin(agones_call *call, const char *json) {
    double now_s = clock_now_s();
    if (call->fetch.state != FETCH_IDLE || now_s < call->due_s) return false;
    call->due_s = now_s + REPEAT_S;
    fetch_begin(&call->fetch, (const struct sockaddr *)call->sidecar, call->method, call->path, json, TIMEOUT_S);
    return true;
}

int agones_call_collect(agones_call *call) {
    fetch_state state = fetch_poll(&call->fetch);
    if (state == FETCH_IDLE || state == FETCH_WAITING) return 0;
    int status = state == FETCH_ANSWERED && call->fetch.status > 0 ? call->fetch.status : -1;
    if (status != 200 && !call->failing) {
        if (status > 0) error_set(&call->fetch.error, "status %d: %.200s", status, call->fetch.body);
        logger_warn(NULL, "Agones: %s %s failed: %s", call->method, call->path, call->fetch.error.message);
    }
    call->failing = status != 200;
    return status;
}

const json_node *agones_call_answer(const agones_call *call, arena *memory) {
    problems ignored = {0};
    const json_node *answer = json_parse(call->fetch.body, strlen(call->fetch.body), NULL, memory, &ignored);
    problems_free(&ignored);
    return answer;
}

const char *agones_text(const json_node *object, const char *key) {
    const json_node *node = json_member(object, key);
    return node && node->type == JSON_TEXT ? node->text : "";
}
