/* For LD_PRELOAD: a machine so busy that each wait for events takes 12 ms more. */
#include <signal.h>
#include <sys/epoll.h>
#include <sys/syscall.h>
#include <unistd.h>

int epoll_pwait(int epfd, struct epoll_event *events, int maxevents, int timeout, const sigset_t *ss) {
    usleep(12000);
    return (int)syscall(SYS_epoll_pwait, epfd, events, maxevents, timeout, ss, _NSIG / 8);
}

int epoll_wait(int epfd, struct epoll_event *events, int maxevents, int timeout) {
    return epoll_pwait(epfd, events, maxevents, timeout, NULL);
}
