/* For LD_PRELOAD: a strict container. io_uring is refused, as Docker refuses it. Connecting to anything, or opening a
 * datagram socket as a resolver would, kills the process with SIGSYS. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define ON(value, verdict) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1), BPF_STMT(BPF_RET | BPF_K, verdict)
#define UNLESS(value, verdict) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 1, 0), BPF_STMT(BPF_RET | BPF_K, verdict)

__attribute__((constructor)) static void forbid(void) {
    struct sock_filter rules[] = {
        LOAD(nr),
        ON(SYS_io_uring_setup, SECCOMP_RET_ERRNO | EPERM),
        ON(SYS_connect, SECCOMP_RET_KILL_PROCESS),
        UNLESS(SYS_socket, SECCOMP_RET_ALLOW),
        LOAD(args[1]),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, ~(unsigned)(SOCK_NONBLOCK | SOCK_CLOEXEC)),
        ON(SOCK_DGRAM, SECCOMP_RET_KILL_PROCESS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
    if (setrlimit(RLIMIT_CORE, &(struct rlimit){0}) != 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
        abort();
}
