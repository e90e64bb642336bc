#include "read/vectors.h"

duckdb_logical_type vv_logical_type(VvType type) {
    static const duckdb_type types[] = {
        [VARVE_TEXT] = DUCKDB_TYPE_VARCHAR,  [VARVE_INTEGER] = DUCKDB_TYPE_BIGINT,
        [VARVE_DOUBLE] = DUCKDB_TYPE_DOUBLE, [VARVE_BOOLEAN] = DUCKDB_TYPE_BOOLEAN,
        [VARVE_DATE] = DUCKDB_TYPE_DATE,     [VARVE_TIMESTAMP] = DUCKDB_TYPE_TIMESTAMP,
        [VARVE_BINARY] = DUCKDB_TYPE_BLOB,   [VARVE_JSON] = DUCKDB_TYPE_VARCHAR,
    };
    if (type.kind == VARVE_DECIMAL) {
        return duckdb_create_decimal_type((uint8_t)type.precision, (uint8_t)type.scale);
    }
    return duckdb_create_logical_type(types[type.kind]);
}

static VvStorage decimal_storage(duckdb_logical_type type) {
    switch (duckdb_decimal_internal_type(type)) {
    case DUCKDB_TYPE_SMALLINT:
        return VV_AS_DECIMAL16;
    case DUCKDB_TYPE_INTEGER:
        return VV_AS_DECIMAL32;
    case DUCKDB_TYPE_BIGINT:
        return VV_AS_DECIMAL64;
    default:
        return VV_AS_DECIMAL128;
    }
}

static VvStorage storage_of(duckdb_logical_type type) {
    switch (duckdb_get_type_id(type)) {
    case DUCKDB_TYPE_BOOLEAN:
        return VV_AS_BOOLEAN;
    case DUCKDB_TYPE_INTEGER:
    case DUCKDB_TYPE_DATE:
        return VV_AS_INT32;
    case DUCKDB_TYPE_BIGINT:
    case DUCKDB_TYPE_TIMESTAMP:
        return VV_AS_INT64;
    case DUCKDB_TYPE_DOUBLE:
        return VV_AS_DOUBLE;
    case DUCKDB_TYPE_DECIMAL:
        return decimal_storage(type);
    default:
        return VV_AS_BYTES;
    }
}

VvVectorWriter vv_vector_writer(duckdb_vector vector) {
    duckdb_logical_type type = duckdb_vector_get_column_type(vector);
    VvVectorWriter opened = {storage_of(type), vector, duckdb_vector_get_data(vector)};
    duckdb_destroy_logical_type(&type);
    return opened;
}
