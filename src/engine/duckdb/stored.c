/* A value apart from its vector, in the bytes in which that had it. */
#include <string.h>

#include "engine/duckdb/duckdb.h"
#include "engine/embedded.h"

/* A vector of that one value, whose bytes are copied to `room`. */
static VvVector vector_of(VvType type, VvSlice bytes, VvWide *room) {
    static const duckdb_type TYPES[] = {
        [VARVE_INTEGER] = DUCKDB_TYPE_BIGINT,     [VARVE_DECIMAL] = DUCKDB_TYPE_DECIMAL,
        [VARVE_DOUBLE] = DUCKDB_TYPE_DOUBLE,      [VARVE_BOOLEAN] = DUCKDB_TYPE_BOOLEAN,
        [VARVE_DATE] = DUCKDB_TYPE_DATE,          [VARVE_UUID] = DUCKDB_TYPE_UUID,
        [VARVE_TIMESTAMP] = DUCKDB_TYPE_TIMESTAMP};
    static const duckdb_type BY_SIZE[] = {[sizeof(int8_t)] = DUCKDB_TYPE_TINYINT,
                                          [sizeof(int16_t)] = DUCKDB_TYPE_SMALLINT,
                                          [sizeof(int32_t)] = DUCKDB_TYPE_INTEGER,
                                          [sizeof(int64_t)] = DUCKDB_TYPE_BIGINT,
                                          [sizeof(VvWide)] = DUCKDB_TYPE_HUGEINT};
    return (VvVector){TYPES[type.kind], BY_SIZE[bytes.length], type.scale,
                      memcpy(room, bytes.text, bytes.length), NULL};
}

VvValue vv_stored_value(VarveType kind, VvSlice bytes) {
    if (kind == VARVE_BINARY) {
        return (VvValue){.bytes = bytes};
    }
    VvWide room = 0;
    const VvVector vector = vector_of((VvType){.kind = kind}, bytes, &room);
    switch (kind) {
    case VARVE_DOUBLE:
        return (VvValue){.real = *(const double *)vector.data};
    case VARVE_DECIMAL:
        return (VvValue){.unscaled = vv_vector_whole(&vector, 0)};
    case VARVE_UUID:
        return (VvValue){.uuid = vv_vector_uuid(&vector, 0)};
    default:
        return (VvValue){.integer = (int64_t)vv_vector_whole(&vector, 0)};
    }
}

static VvCell spell(VvType type, bool counts_nanoseconds, VvSlice bytes, GString *buffer) {
    const VvValue value = vv_stored_value(type.kind, bytes);
    if (type.kind == VARVE_BINARY) {
        return vv_hex_text((VvCell){bytes.text, bytes.length}, buffer);
    }
    if (type.kind == VARVE_DOUBLE) {
        return vv_engine_text(duckdb_create_double(value.real), buffer);
    }
    if (counts_nanoseconds) {
        return vv_engine_text(duckdb_create_timestamp_ns((duckdb_timestamp_ns){value.integer}),
                              buffer);
    }
    VvWide room = 0;
    const VvVector vector = vector_of(type, bytes, &room);
    return vv_vector_text(&vector, 0, VV_FOR_PEOPLE, buffer);
}

void vv_stored_text(VvType type, bool counts_nanoseconds, VvSlice bytes, GString *text) {
    g_autoptr(GString) buffer = g_string_new("");
    const VvCell spelled = spell(type, counts_nanoseconds, bytes, buffer);
    g_string_append_len(g_string_truncate(text, 0), spelled.text, (gssize)spelled.length);
}
