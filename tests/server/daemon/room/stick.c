/* For LD_PRELOAD: the thread of the room "sticky" hangs for as long as the file $STICK_WHILE exists. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int timerfd_settime(int timer, int flags, const struct itimerspec *wanted, struct itimerspec *previous) {
    char name[16] = "";
    pthread_getname_np(pthread_self(), name, sizeof name);
    const char *path = getenv("STICK_WHILE");
    while (path && strcmp(name, "room-sticky") == 0 && access(path, F_OK) == 0) usleep(2000);
    return (int)syscall(SYS_timerfd_settime, timer, flags, wanted, previous);
}
