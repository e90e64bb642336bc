#include "read/formats/columnar/packed.h"

#include <math.h>

#include "engine/embedded.h"
#include "read/values/values.h"

enum { NANOS_IN_MICRO = 1000 };

bool vv_type_fits(VvType from, VvType to) {
    return from.kind == to.kind && (from.kind != VARVE_DECIMAL ||
                                    (from.scale == to.scale && from.precision <= to.precision));
}

static bool take_time(const VvPacking *packing, GTimeZone *zone, VvValue *value) {
    if (packing->counts_nanoseconds) {
        if (value->integer % NANOS_IN_MICRO != 0) {
            return false;
        }
        value->integer /= NANOS_IN_MICRO;
    }
    if (!vv_time_in_range(value->integer)) {
        return false;
    }
    value->integer = vv_time_from_local(value->integer, packing->is_instant ? NULL : zone);
    return vv_time_in_range(value->integer);
}

bool vv_packed_value(const VvPacking *packing, VvSlice cell, const VvConverter *converter,
                     VvValue *value) {
    if (!vv_type_fits(packing->type, converter->type)) {
        return false;
    }
    *value = vv_stored_value(packing->type.kind, cell);
    VvTime midnight = 0;
    switch (packing->type.kind) {
    case VARVE_DOUBLE:
        value->real = value->real != 0 ? value->real : 0;
        return isfinite(value->real);
    case VARVE_DATE:
        return !__builtin_mul_overflow(value->integer, VV_DAY, &midnight) &&
               vv_time_in_range(midnight);
    case VARVE_TIMESTAMP:
        return take_time(packing, converter->zone, value);
    default:
        return true;
    }
}

/* As read/cells spells it. */
VvSlice vv_packed_text(const VvPacking *packing, VvSlice cell, GString *buffer) {
    if (packing->type.kind == VARVE_BINARY && cell.length == 0) {
        return (VvSlice){"0x", 2};
    }
    vv_stored_text(packing->type, packing->counts_nanoseconds, cell, buffer);
    if (packing->is_instant && g_ascii_isdigit(buffer->str[buffer->len - 1])) {
        g_string_append_c(buffer, 'Z');
    }
    return (VvSlice){buffer->str, buffer->len};
}
