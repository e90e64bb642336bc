#include "base/fault.h"

#include <signal.h>
#include <stdatomic.h>

VvOk vv_step(VarveError *error) {
    static atomic_ullong steps;
    const char *fault = g_getenv("VARVE_FAULT");
    char *manner = NULL;
    if (fault == NULL || ++steps != g_ascii_strtoull(fault, &manner, 10)) {
        return true;
    }
    if (*manner == ':') {
        (void)raise(g_str_equal(manner, ":stop") ? SIGSTOP : SIGKILL);
        return true;
    }
    return vv_fail(error, VARVE_FAILURE, "VARVE_FAULT=%s fails this step", fault);
}
