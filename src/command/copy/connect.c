#include "command/copy/private.h"

VvEngine *vv_copy_connect(const VvCopy *copy, const char *location, VvAccess access) {
    Varve *varve = copy->original->varve;
    /* Nobody is waited for at a file: the draft is ours, and the target is looked at otherwise. */
    const VvEngineConfig config = {.location = location,
                                   .access = access,
                                   .wait_seconds = copy->draft != NULL ? 0 : varve->wait_seconds,
                                   .memory_bytes = varve->memory_bytes,
                                   .monitor = &varve->monitor};
    return vv_engine_open(&config, copy->error);
}
