/* Turns SIGINT and SIGTERM into an interrupt of the running call. */
#include <signal.h>
#include <stdatomic.h>

#include "cli/console/console.h"

static _Atomic(Varve *) watched;
static atomic_int received;

static void on_stop_signal(int number) {
    if (atomic_exchange(&received, number) != 0) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
        return;
    }
    Varve *varve = watched;
    if (varve != NULL) {
        varve_interrupt(varve);
    }
}

void signals_install(void) {
    /* No SA_RESTART: a read or write that waits on a pipe has to return. */
    struct sigaction action = {.sa_handler = on_stop_signal};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

void signals_watch(Varve *varve) {
    watched = varve;
}

int signals_received(void) {
    return received;
}

VvOk signals_check(VarveError *error) {
    return received == 0 || vv_fail(error, VARVE_FAILURE, "interrupted");
}
