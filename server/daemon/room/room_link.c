#include "server/daemon/room/room_link.h"

void room_link_write_summary(room_link *self, const room_summary *summary) {
    pthread_mutex_lock(&self->summary_lock);
    self->summary = *summary;
    pthread_mutex_unlock(&self->summary_lock);
}

room_summary room_link_read_summary(room_link *self) {
    pthread_mutex_lock(&self->summary_lock);
    room_summary summary = self->summary;
    pthread_mutex_unlock(&self->summary_lock);
    return summary;
}

void room_link_write_words(room_link *self, const room_words *words) {
    pthread_mutex_lock(&self->summary_lock);
    self->words = *words;
    pthread_mutex_unlock(&self->summary_lock);
}

room_words room_link_read_words(room_link *self) {
    pthread_mutex_lock(&self->summary_lock);
    room_words words = self->words;
    pthread_mutex_unlock(&self->summary_lock);
    return words;
}

double room_link_stalled_s(const room_link *self, uint64_t now_ns) {
    uint64_t due_ns = self->due_ns;
    return now_ns > due_ns ? (double)(now_ns - due_ns) / 1e9 : 0;
}
