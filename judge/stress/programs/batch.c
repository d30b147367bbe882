/* Preloaded into a native program, runs it on many inputs by forking it before it starts.
 *
 * Standard input holds, for each input, its size and then its bytes. For each, standard output gets
 * its wait status, its peak memory in KiB and the size of what it printed, then those bytes. The
 * numbers are longs. BATCH_MICROSECONDS is how long one run may take. This is also valid C++.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static char buffer[1 << 20];

static long take(int from, void* to, long most) {
    long size = 0, more;
    while (size < most && (more = read(from, (char*)to + size, most - size)) > 0) size += more;
    return size;
}

__attribute__((constructor)) static void serve(void) {
    struct itimerval timer = {{0, 0}, {0, atol(getenv("BATCH_MICROSECONDS"))}};
    long size, kills = 0;
    unsetenv("LD_PRELOAD");
    while (kills < 2 && take(0, &size, sizeof size) == sizeof size) {
        int input[2], output[2], status;
        struct rusage usage;
        if (pipe(input) || pipe(output) || take(0, buffer, size) != size) break;
        if (write(input[1], buffer, size) != size) break; /* it is small enough for a pipe */
        close(input[1]);
        pid_t child = fork();
        if (child == 0) {
            dup2(input[0], 0), dup2(output[1], 1), dup2(open("/dev/null", O_WRONLY), 2);
            close(input[0]), close(output[0]), close(output[1]);
            setitimer(ITIMER_REAL, &timer, NULL);
            return;
        }
        close(input[0]), close(output[1]);
        size = take(output[0], buffer, sizeof buffer);
        close(output[0]);
        if (child < 0 || wait4(child, &status, 0, &usage) < 0) break;
        kills += WIFSIGNALED(status);
        long reply[3] = {size < (long)sizeof buffer ? status : -1, usage.ru_maxrss, size};
        if (write(1, reply, sizeof reply) < 0 || write(1, buffer, size) < 0) break;
    }
    _exit(0);
}
