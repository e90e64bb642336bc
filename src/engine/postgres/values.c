#include "engine/postgres/values.h"

#include <string.h>

#include "engine/duckdb/values.h"

VvType vv_pg_column_type(const PGresult *result, int column) {
    return vv_pg_type(PQftype(result, column), PQfmod(result, column));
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
    switch (vv_pg_column_type(result, column).kind) {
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
