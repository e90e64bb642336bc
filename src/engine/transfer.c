/* A server's driver knows the embedded engine too, so it does the work for both ends. */
#include "engine/transfer.h"

#include "engine/driver.h"

static const VvDriver *driver_between(const VvEngine *one, const VvEngine *other) {
    return vv_engine_driver(vv_engine_dialect(one)->is_embedded ? other : one);
}

static VvOk admit(const VvEngine *engine, VarveError *error) {
    return vv_may_continue(vv_engine_monitor(engine), error) && vv_step(error);
}

VvOk vv_transfer(const VvTransfer *transfer, VvChecksum *checksum, VarveError *error) {
    const gint64 started = g_get_monotonic_time();
    *checksum = (VvChecksum){0};
    const bool done =
        admit(transfer->to, error) &&
        driver_between(transfer->from, transfer->to)->transfer(transfer, checksum, error);
    vv_trace(vv_engine_monitor(transfer->to), started, "the transfer", transfer->query);
    return done;
}

VvOk vv_checksum(VvEngine *engine, const VvEngine *peer, const char *query, VvChecksum *checksum,
                 VarveError *error) {
    const gint64 started = g_get_monotonic_time();
    *checksum = (VvChecksum){0};
    const bool done = admit(engine, error) &&
                      driver_between(engine, peer)->checksum(engine, query, checksum, error);
    vv_trace(vv_engine_monitor(engine), started, "the checksum", query);
    return done;
}
