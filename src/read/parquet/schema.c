#include "read/parquet/schema.h"

#include <string.h>

#include "base/text.h"

enum { WIDEST_DECIMAL = 38 };
enum { NAME, CHILDREN, PRECISION, IS_ALWAYS_NULL, LOSES_NANOSECONDS, IS_INSTANT };

static const char *text_of(const VarveRows *rows, size_t column) {
    size_t length = 0;
    return varve_rows_text(rows, column, &length);
}

static bool is_nested(const char *spelling) {
    return g_str_has_suffix(spelling, "]") || g_str_has_prefix(spelling, "STRUCT(") ||
           g_str_has_prefix(spelling, "MAP(") || strcmp(spelling, "VARIANT") == 0;
}

/* From DuckDB's spelling. UUIDs, times of day and intervals are text. */
static VvType type_of(const char *spelling) {
    static const struct {
        const char *spelling;
        VvType type;
    } known[] = {
        {"BOOLEAN", {.kind = VARVE_BOOLEAN}},
        {"TINYINT", {.kind = VARVE_INTEGER}},
        {"SMALLINT", {.kind = VARVE_INTEGER}},
        {"INTEGER", {.kind = VARVE_INTEGER}},
        {"BIGINT", {.kind = VARVE_INTEGER}},
        {"UTINYINT", {.kind = VARVE_INTEGER}},
        {"USMALLINT", {.kind = VARVE_INTEGER}},
        {"UINTEGER", {.kind = VARVE_INTEGER}},
        {"UBIGINT", {VARVE_DECIMAL, WIDEST_DECIMAL, 0}},
        {"HUGEINT", {VARVE_DECIMAL, WIDEST_DECIMAL, 0}},
        {"UHUGEINT", {VARVE_DECIMAL, WIDEST_DECIMAL, 0}},
        {"FLOAT", {.kind = VARVE_DOUBLE}},
        {"DOUBLE", {.kind = VARVE_DOUBLE}},
        {"DATE", {.kind = VARVE_DATE}},
        {"BLOB", {.kind = VARVE_BINARY}},
        {"JSON", {.kind = VARVE_JSON}},
    };
    if (is_nested(spelling)) {
        return (VvType){.kind = VARVE_JSON};
    }
    if (g_str_has_prefix(spelling, "TIMESTAMP")) {
        return (VvType){.kind = VARVE_TIMESTAMP};
    }
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (strcmp(spelling, known[i].spelling) == 0) {
            return known[i].type;
        }
    }
    g_autofree char *lowered = g_ascii_strdown(spelling, -1);
    VvType decimal;
    bool is_decimal = g_str_has_prefix(lowered, "decimal(") && vv_type_parse(lowered, &decimal);
    return is_decimal ? decimal : (VvType){.kind = VARVE_TEXT};
}

/* DuckDB would round it to a double. */
static bool refuse_wide_decimal(const VvSource *source, const char *name, VarveError *error) {
    g_autofree char *shown = vv_excerpt(name, -1);
    vv_fail(error, VARVE_REFUSED, "%s: column %s is a decimal of more than 38 digits", source->name,
            shown);
    return vv_hint(error, "export it as a narrower decimal, or as text");
}

/* DuckDB cuts them as it decodes, so there is no telling whether any row had such digits. */
static void warn_of_nanoseconds(const VvSource *source, const char *name) {
    g_autofree char *shown = vv_excerpt(name, -1);
    vv_notify(source->monitor, VARVE_WARNING,
              "export it in microseconds, or as text to keep every digit",
              "%s: column %s counts nanoseconds, and any digits below the microsecond are dropped",
              source->name, shown);
}

/* From the file's own tree, listed depth first, since DuckDB renames columns that collide.
 * `instants` gets a bool for each column. */
static VvOk read_names(const VvSql *sql, const VvSource *source, VvHeader *header,
                       GArray *instants) {
    g_autoptr(VarveRows) nodes = vv_sql_row(sql, SQL(read, parquet_schema)); /* on the root */
    if (nodes == NULL) {
        return false;
    }
    int64_t descendants = 0;
    while (varve_rows_next(nodes, sql->error)) {
        const char *name = text_of(nodes, NAME);
        if (vv_rows_int(nodes, PRECISION) > WIDEST_DECIMAL) {
            return refuse_wide_decimal(source, name, sql->error);
        }
        if (vv_rows_flag(nodes, LOSES_NANOSECONDS)) {
            warn_of_nanoseconds(source, name);
        }
        if (descendants == 0) {
            VvField *field = vv_header_add(header, (VvSlice){name, strlen(name)});
            field->has_type = !vv_rows_flag(nodes, IS_ALWAYS_NULL);
            bool is_instant = vv_rows_flag(nodes, IS_INSTANT);
            g_array_append_val(instants, is_instant);
        } else {
            descendants--;
        }
        descendants += vv_rows_int(nodes, CHILDREN);
    }
    return sql->error->status == VARVE_OK &&
           vv_check_column_count(source, header->fields->len, sql->error);
}

static void add_column(VvScope *scope, guint position, const char *spelling, VvType type,
                       bool is_instant) {
    g_autofree char *alias = g_strdup_printf("column%u", position);
    bool is_binary = type.kind == VARVE_BINARY;
    bool has_zone = strcmp(spelling, "TIMESTAMP WITH TIME ZONE") == 0 ||
                    (is_instant && type.kind == VARVE_TIMESTAMP);
    VvScope *item = vv_scope_item(scope, "columns");
    vv_scope_name(item, "column", alias);
    vv_scope_flag(item, "is_binary", is_binary);
    vv_scope_flag(item, "has_zone", has_zone);
    vv_scope_flag(item, "is_nested", is_nested(spelling));
    vv_scope_flag(item, "is_plain", !is_binary && !has_zone && !is_nested(spelling));
}

VvOk vv_parquet_read_schema(const VvSql *sql, const VvSource *source, VvHeader *header) {
    g_autoptr(GArray) instants = g_array_new(FALSE, FALSE, sizeof(bool));
    if (!read_names(sql, source, header, instants)) {
        return false;
    }
    g_autoptr(VarveRows) types = vv_sql_all(sql, SQL(read, parquet_types));
    if (types == NULL) {
        return false;
    }
    guint count = 0;
    for (; varve_rows_next(types, sql->error); count++) {
        if (count < header->fields->len) {
            VvField *field = &g_array_index(header->fields, VvField, count);
            field->type = type_of(text_of(types, 0));
            add_column(sql->scope, count, text_of(types, 0), field->type,
                       g_array_index(instants, bool, count));
        }
    }
    return count == header->fields->len ||
           vv_fail(sql->error, VARVE_FAILURE, "its schema does not match its columns");
}
