/* The executor: starts programs, and sees short runs to their end, without running any Python.
 *
 * After a fork, each page that either process writes must be copied, and Python writes to every
 * object that it touches. So the loop that receives a run, forks and waits is written in C.
 *
 * It knows no policy. How a program is confined is a list of C library calls, which the judge
 * writes and the child executes. executor.py declares these structures too, and does the same work
 * more slowly where this file cannot be compiled or loaded.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <stdint.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { ARGUMENTS = 5, MOST_DESCRIPTORS = 4, CANNOT_START = 127 };
enum { SHORT_RUN_MS = 10 }; /* The time to the first sample, TICK_S in watch.py. */

/* Why `next_event` returned. */
enum event { MESSAGE, HUNG_UP, IN_CHILD, NEEDS_WATCHER, FORK_FAILED };

struct call {
    int (*function)(long, ...);
    long arguments[ARGUMENTS];
    long indirect; /* If bit n is set, argument n is the address of the int to pass. */
    int *result;   /* Where to store what the function returns, or NULL. */
};

/* The reply to a run; see REPORT in wire.py. */
struct report {
    int32_t status, stop, locked, start_error;
    double cpu_s, wall_s;
    int64_t memory_bytes;
};

struct executor {
    /* Set by the launcher. */
    const struct call *calls;
    int *descriptors; /* Where the calls expect the descriptors of a run. */
    /* Python's own steps around a fork. Either all three are set, or none. */
    void (*before_fork)(void), (*after_fork_in_parent)(void), (*after_fork_in_child)(void);
    int is_warm; /* If not, the calls end in execve. */
    int call_count, channel, errors;
    /* Set by `next_event`, for the launcher to carry on from. */
    int message_size, pid, has_ended;
    double started;
    struct report report;
};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Reads the header of the next message. Returns how many descriptors came with it, or -1. */
static int receive_header(struct executor *self) {
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(MOST_DESCRIPTORS * sizeof(int))];
    } control;
    struct iovec size = {.iov_base = &self->message_size, .iov_len = sizeof(int)};
    struct msghdr message = {
        .msg_iov = &size, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    ssize_t received;
    do {
        received = recvmsg(self->channel, &message, MSG_WAITALL);
    } while (received < 0 && errno == EINTR);
    if (received != sizeof(int)) return -1;
    struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    if (!rights) return 0;
    size_t bytes = rights->cmsg_len - CMSG_LEN(0);
    memcpy(self->descriptors, CMSG_DATA(rights), bytes);
    return (int)(bytes / sizeof(int));
}

/* Makes the calls, in the child. If one fails, the child reports its errno and exits. */
static void make_calls(const struct executor *self) {
    for (const struct call *call = self->calls; call < self->calls + self->call_count; call++) {
        long values[ARGUMENTS];
        for (int n = 0; n < ARGUMENTS; n++) {
            long argument = call->arguments[n];
            values[n] = (call->indirect >> n & 1) ? *(const int *)argument : argument;
        }
        int result = call->function(values[0], values[1], values[2], values[3], values[4]);
        if (result < 0) {
            int error = errno;
            while (write(self->errors, &error, sizeof error) < 0 && errno == EINTR) continue;
            _exit(CANNOT_START);
        }
        if (call->result) *call->result = result;
    }
}

/* Starts a program with vfork, which copies nothing. This is a function of its own because the
 * child borrows the parent's stack until it calls execve. */
__attribute__((noinline)) static pid_t start_cold(const struct executor *self) {
    pid_t pid = vfork();
    if (pid == 0) {
        make_calls(self);
        _exit(CANNOT_START);
    }
    return pid;
}

/* Forks this interpreter. The confined child returns 0, and goes on to run the program. */
static pid_t start_warm(const struct executor *self) {
    if (self->before_fork) self->before_fork();
    pid_t pid = fork();
    if (pid == 0) {
        make_calls(self);
        if (self->after_fork_in_child) self->after_fork_in_child();
    } else if (self->after_fork_in_parent) {
        int error = errno;
        self->after_fork_in_parent();
        errno = error;
    }
    return pid;
}

/* Waits for the child for a short time. If it ends, this reaps it and fills in the report. */
static int ends_soon(struct executor *self) {
    struct pollfd process = {.fd = (int)syscall(SYS_pidfd_open, self->pid, 0), .events = POLLIN};
    if (process.fd < 0) return 0;
    poll(&process, 1, SHORT_RUN_MS);
    close(process.fd);
    int status;
    struct rusage usage;
    if (wait4(self->pid, &status, WNOHANG, &usage) != self->pid) return 0;
    self->report = (struct report){
        .status = status,
        .cpu_s = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                 (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6,
        .wall_s = now() - self->started,
        .memory_bytes = (int64_t)usage.ru_maxrss * 1024,
    };
    return 1;
}

/* The launcher adopts orphans, so whatever a program leaves behind is a child of ours. */
static int has_children(void) {
    siginfo_t child;
    return waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0 || errno != ECHILD;
}

/* Serves runs until something needs Python: another message, a run that is long, that may not have
 * started or that has left processes behind, or a warm child that is ready to run its program. */
enum event next_event(struct executor *self) {
    for (;;) {
        int count = receive_header(self);
        if (count < 0) return HUNG_UP;
        if (self->message_size != 0) return MESSAGE;
        self->started = now();
        self->pid = self->is_warm ? start_warm(self) : start_cold(self);
        if (self->pid == 0) return IN_CHILD;
        if (self->pid < 0) self->report.start_error = errno;
        for (int n = 0; n < count; n++) close(self->descriptors[n]);
        if (self->pid < 0) return FORK_FAILED;
        self->has_ended = ends_soon(self);
        if (!self->has_ended || has_children()) return NEEDS_WATCHER;
        int status = self->report.status;
        if (WIFEXITED(status) && WEXITSTATUS(status) == CANNOT_START) return NEEDS_WATCHER;
        /* The judge holds the reported time and memory, and the output, against the limits. */
        ssize_t sent = send(self->channel, &self->report, sizeof self->report, MSG_NOSIGNAL);
        if (sent != sizeof self->report) return HUNG_UP;
    }
}
