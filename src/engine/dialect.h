/* The one table of what differs between engines, beyond their texts in sql/engine/. It has every
 * dialect, whether or not this build has a driver for it. Code above engine/ asks for a fact, and
 * never for a name. */
#ifndef VV_ENGINE_DIALECT_H
#define VV_ENGINE_DIALECT_H

#include "base/error.h"
#include "base/type.h"

/* For a list of choices that must be a constant. */
#define VV_DIALECT_NAMES "duckdb", "postgres", "trino", "tsql"
#define VV_DEFAULT_WAREHOUSE "warehouse.duckdb"

/* By VarveType; NULL for DuckDB's spelling. A decimal's is followed by its precision and scale. */
typedef const char *VvTypeNames[VARVE_UUID + 1];

/* What `varve sql` prints for a dialect. */
typedef struct {
    const char *name;       /* under which its statements are found: NAME/script */
    VvTypeNames types;      /* only those that it spells otherwise than the driver */
    int max_columns;        /* in place of the driver's */
    const char *work_start; /* the SQL before a work table's name; NULL for a table in the stage */
    const char *batch_end;  /* the line after each statement of the setup, or NULL */
    bool has_procedures;    /* else the load is a list of statements, and its time is in a table */
    bool has_transactions;
    bool has_if_not_exists; /* and OR REPLACE; else a CREATE needs an IF, or OR ALTER */
    bool needs_respelling;  /* of the types, literals and operators in the standard texts */
    bool has_extras;        /* checks, persist, and the names of time zones */
} VvScriptFacts;

typedef struct {
    const char *name;       /* as in --dialect, and under which its statements are found */
    const char *title;      /* for messages */
    const char *schemes[2]; /* of its warehouses' URLs */
    VvTypeNames types;
    const char *json_type; /* its own, for views; or NULL */
    size_t longest_name;   /* in bytes, where the engine would cut or refuse a longer one; else 0 */
    bool counts_utf16;     /* longest_name is in units of UTF-16 instead */
    int max_columns;       /* of a history table; 0 if it holds whatever can be read */
    bool is_embedded;      /* it reads input itself; a server has it brought */
    bool has_table_functions;
    bool has_sha512;
    bool has_try_cast;
    bool stores_json;           /* a table too can have a column of json_type */
    bool publishes_afterwards;  /* views are made once the write is committed */
    bool has_slow_statements;   /* even one that does nothing */
    bool has_exact_names;       /* quoted names that differ only in case name different objects */
    bool has_unbounded_decimal; /* one without a precision holds any number */
    bool ties_dependants;       /* an object cannot change while a view depends on it */
    bool lists_bound_calls;     /* its catalogue tells what a view calls, once that is bound */
    bool stamps_catalogue;      /* each row there tells which transaction wrote it */
    VvScriptFacts script;
} VvDialect;

extern const VvDialect vv_duckdb_dialect, vv_postgres_dialect, vv_trino_dialect;

/* VARVE_USAGE, in the words of --dialect, if there is none of that name. */
const VvDialect *vv_dialect_named(const char *name, VarveError *error);
/* That of the warehouse at a path or URL. NULL for an unknown scheme, which does not open. */
const VvDialect *vv_dialect_at(const char *location);
/* Else it is the path of an embedded warehouse. */
bool vv_location_is_url(const char *location);
/* The facts that hold while a script is printed: `script`'s replace the driver's. */
VvDialect vv_dialect_in_script(const VvDialect *dialect);
VvTypeText vv_dialect_type(const VvDialect *dialect, VvType type);

#endif
