#include "engine/dialect.h"

#include <string.h>

#include "base/text.h"

const VvDialect vv_duckdb_dialect = {
    .name = "duckdb",
    .title = "DuckDB",
    .json_type = "JSON",
    .is_embedded = true,
    .stores_json = true,
    .has_table_functions = true,
    .has_try_cast = true,
    .script = {.name = "duckdb/script",
               .work_start = "work_",
               .has_transactions = true,
               .has_if_not_exists = true,
               .has_extras = true},
};

const VvDialect vv_postgres_dialect = {
    .name = "postgres",
    .title = "PostgreSQL",
    .schemes = {"postgresql://", "postgres://"},
    .types = {[VARVE_TEXT] = "TEXT",
              [VARVE_DECIMAL] = "NUMERIC",
              [VARVE_DOUBLE] = "DOUBLE PRECISION",
              [VARVE_BINARY] = "BYTEA",
              [VARVE_JSON] = "TEXT"},
    .json_type = "JSONB",
    .stores_json = true,
    .longest_name = 63,
    .max_columns = 1500,
    .has_table_functions = true,
    .has_sha512 = true,
    .has_exact_names = true,
    .has_unbounded_decimal = true,
    .ties_dependants = true,
    .lists_bound_calls = true,
    .stamps_catalogue = true,
    .script = {.name = "postgres/script",
               .types = {[VARVE_DECIMAL] = "DECIMAL", [VARVE_TIMESTAMP] = "TIMESTAMP(6)"},
               .max_columns = 1500,
               .work_start = "work_",
               .has_procedures = true,
               .has_transactions = true,
               .has_if_not_exists = true,
               .has_extras = true},
};

const VvDialect vv_trino_dialect = {
    .name = "trino",
    .title = "Trino",
    .schemes = {"trino://"},
    .types = {[VARVE_TIMESTAMP] = "TIMESTAMP(6)", [VARVE_BINARY] = "VARBINARY"},
    .json_type = "JSON",
    .max_columns = 300,
    .has_sha512 = true,
    .has_try_cast = true,
    .publishes_afterwards = true,
    .has_slow_statements = true,
    .script = {.name = "trino/script", .has_if_not_exists = true, .has_extras = true},
};

/* It has no driver. The types that the statements also name are respelled with their text. */
static const VvDialect TSQL = {
    .name = "tsql",
    .title = "SQL Server",
    .types = {[VARVE_DOUBLE] = "FLOAT(53)",
              [VARVE_TIMESTAMP] = "TIMESTAMP(6)",
              [VARVE_BINARY] = "VARBINARY(MAX)",
              [VARVE_UUID] = "UNIQUEIDENTIFIER"},
    .longest_name = 128,
    .counts_utf16 = true,
    .has_table_functions = true,
    .has_sha512 = true,
    .has_try_cast = true,
    .script = {.name = "tsql/script",
               .max_columns = 1000,
               .work_start = "#work_",
               .batch_end = "GO",
               .has_procedures = true,
               .has_transactions = true,
               .needs_respelling = true},
};

static const VvDialect *const DIALECTS[] = {&vv_duckdb_dialect, &vv_postgres_dialect,
                                            &vv_trino_dialect, &TSQL};

static const VvTypeNames USUAL_TYPES = {
    [VARVE_TEXT] = "VARCHAR",        [VARVE_INTEGER] = "BIGINT",  [VARVE_DECIMAL] = "DECIMAL",
    [VARVE_DOUBLE] = "DOUBLE",       [VARVE_BOOLEAN] = "BOOLEAN", [VARVE_DATE] = "DATE",
    [VARVE_TIMESTAMP] = "TIMESTAMP", [VARVE_BINARY] = "BLOB",     [VARVE_JSON] = "VARCHAR",
    [VARVE_UUID] = "UUID",
};

const VvDialect *vv_dialect_named(const char *name, VarveError *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(DIALECTS); i++) {
        if (g_str_equal(DIALECTS[i]->name, name)) {
            return DIALECTS[i];
        }
    }
    g_autofree char *shown = vv_excerpt(name, -1);
    vv_fail(error, VARVE_USAGE, "--dialect cannot be %s", shown);
    vv_hint(error, "give duckdb, postgres, trino or tsql");
    return NULL;
}

/* Wider than a URL's own grammar, so that jdbc:postgresql://... is not taken for a path. */
bool vv_location_is_url(const char *location) {
    size_t length = strspn(location, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+-.:");
    return length > 1 && location[0] != ':' && g_str_has_prefix(location + length - 1, "://");
}

const VvDialect *vv_dialect_at(const char *location) {
    for (size_t i = 0; i < G_N_ELEMENTS(DIALECTS); i++) {
        const char *const *schemes = DIALECTS[i]->schemes;
        for (size_t j = 0; j < G_N_ELEMENTS(DIALECTS[i]->schemes) && schemes[j] != NULL; j++) {
            if (g_str_has_prefix(location, schemes[j])) {
                return DIALECTS[i];
            }
        }
    }
    return vv_location_is_url(location) ? NULL : &vv_duckdb_dialect;
}

VvDialect vv_dialect_in_script(const VvDialect *dialect) {
    VvDialect printed = *dialect;
    printed.name = dialect->script.name;
    printed.max_columns = dialect->script.max_columns;
    for (size_t kind = 0; kind < G_N_ELEMENTS(printed.types); kind++) {
        if (dialect->script.types[kind] != NULL) {
            printed.types[kind] = dialect->script.types[kind];
        }
    }
    /* Acting on these takes answers from a running engine. */
    printed.publishes_afterwards = false;
    printed.has_slow_statements = printed.ties_dependants = printed.lists_bound_calls = false;
    return printed;
}

VvTypeText vv_dialect_type(const VvDialect *dialect, VvType type) {
    const char *own = dialect->types[type.kind];
    const char *name = own != NULL ? own : USUAL_TYPES[type.kind];
    VvTypeText text;
    if (type.kind == VARVE_DECIMAL && (type.precision > 0 || !dialect->has_unbounded_decimal)) {
        g_snprintf(text.text, sizeof text.text, "%s(%d,%d)", name, type.precision, type.scale);
    } else {
        g_strlcpy(text.text, name, sizeof text.text);
    }
    return text;
}
