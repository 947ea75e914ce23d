#include "host/cli/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

// Atomic, since the handler may run on one of the engine's threads.
static atomic_bool requested;

static void request(int signal_number)
{
    (void)signal_number;
    atomic_store(&requested, true);
}

// A repeated signal does no more than the first: `timeout` and some shells send it twice.
void catch_interrupts(void)
{
    struct sigaction action = {.sa_handler = request, .sa_flags = SA_RESTART}, hangup;
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
}

bool interrupted(void)
{
    return atomic_load(&requested);
}
