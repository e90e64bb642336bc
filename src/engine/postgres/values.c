#include "engine/postgres/values.h"

#include <string.h>

#include "engine/duckdb/values.h"

/* From pg_type; these never change. */
enum {
    PG_BOOL = 16,
    PG_BYTEA = 17,
    PG_INT8 = 20,
    PG_INT2 = 21,
    PG_INT4 = 23,
    PG_TEXT = 25,
    PG_JSON = 114,
    PG_FLOAT4 = 700,
    PG_FLOAT8 = 701,
    PG_VARCHAR = 1043,
    PG_DATE = 1082,
    PG_TIMESTAMP = 1114,
    PG_TIMESTAMPTZ = 1184,
    PG_NUMERIC = 1700,
    PG_JSONB = 3802
};

enum { WIDEST_DECIMAL = 38, MODIFIER_HEADER = 4 };

static VarveType kind_of(Oid type) {
    switch (type) {
    case PG_BOOL:
        return VARVE_BOOLEAN;
    case PG_BYTEA:
        return VARVE_BINARY;
    case PG_INT2:
    case PG_INT4:
    case PG_INT8:
        return VARVE_INTEGER;
    case PG_NUMERIC:
        return VARVE_DECIMAL;
    case PG_FLOAT4:
    case PG_FLOAT8:
        return VARVE_DOUBLE;
    case PG_DATE:
        return VARVE_DATE;
    case PG_TIMESTAMP:
    case PG_TIMESTAMPTZ:
        return VARVE_TIMESTAMP;
    case PG_JSON:
    case PG_JSONB:
        return VARVE_JSON;
    default:
        return VARVE_TEXT;
    }
}

bool vv_pg_is_plain_type(Oid type) {
    return kind_of(type) != VARVE_TEXT || type == PG_TEXT || type == PG_VARCHAR;
}

VvType vv_pg_column_type(const PGresult *result, int column) {
    VvType type = {.kind = kind_of(PQftype(result, column))};
    /* The precision lies above the scale. A negative scale reads as too large. */
    int modifier = MAX(PQfmod(result, column) - MODIFIER_HEADER, 0);
    int precision = modifier >> 16;
    int scale = modifier & 0xffff;
    if (type.kind == VARVE_DECIMAL && precision <= WIDEST_DECIMAL && scale <= precision) {
        type.precision = precision;
        type.scale = scale;
    }
    return type;
}

/* "0044-03-15 10:00:00+00 BC" becomes "0044-03-15 (BC) 10:00:00". */
static VvCell time_text(const char *text, GString *buffer) {
    g_string_assign(buffer, text);
    if (g_str_has_suffix(text, " BC")) {
        g_string_truncate(buffer, buffer->len - strlen(" BC"));
        g_string_insert(buffer, (gssize)strcspn(text, " "), " (BC)");
    }
    g_string_truncate(buffer, strcspn(buffer->str, "+"));
    return (VvCell){buffer->str, buffer->len};
}

VvCell vv_pg_cell(const PGresult *result, int column, GString *buffer) {
    if (PQgetisnull(result, 0, column)) {
        return (VvCell){NULL, 0};
    }
    VvCell cell = {PQgetvalue(result, 0, column), (size_t)PQgetlength(result, 0, column)};
    switch (kind_of(PQftype(result, column))) {
    case VARVE_BOOLEAN:
        return cell.text[0] == 't' ? (VvCell){"true", 4} : (VvCell){"false", 5};
    case VARVE_BINARY:
        return g_str_has_prefix(cell.text, "\\x") ? (VvCell){cell.text + 2, cell.length - 2} : cell;
    case VARVE_DOUBLE:
        return vv_double_text(g_ascii_strtod(cell.text, NULL), buffer);
    case VARVE_DATE:
    case VARVE_TIMESTAMP:
        return time_text(cell.text, buffer);
    default:
        return cell;
    }
}
