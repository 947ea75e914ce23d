#include "host/cli/commands.h"
#include "host/cli/message.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    // A limit on file size then fails the write, which is reported and cleaned up like a full disk.
    signal(SIGXFSZ, SIG_IGN);

    const ExitStatus status = run_command_line(argc - 1, (const char *const *)argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        say("cannot write to standard output: %s", strerror(errno));
        return EXIT_FAILED;
    }
    return (int)status;
}
