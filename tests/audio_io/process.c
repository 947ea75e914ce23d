#include "tests/audio_io/process.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    NOT_STARTED = 127
};

pid_t process_start(const char *const *arguments, void (*prepare)(void))
{
    const pid_t process = fork();
    if (process != 0)
        return process;
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // A failed test leaves nothing running.
    if (prepare)
        prepare();
    execvp(arguments[0], (char *const *)arguments);
    _exit(NOT_STARTED);
}

int process_wait(pid_t process, long *peak_kb)
{
    int status;
    struct rusage usage;
    if (process < 0 || wait4(process, &status, 0, &usage) != process)
        return NOT_STARTED;
    if (peak_kb)
        *peak_kb = usage.ru_maxrss;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
