/* Reads a table's source query, or the tables of a whole database, and keeps each result in a
 * spool: a temporary file that reads like any other input. A record's line is its row number. */
#ifndef VV_SOURCE_DATABASE_DATABASE_H
#define VV_SOURCE_DATABASE_DATABASE_H

#include "model/model.h"
#include "source/files/files.h"

/* A column of the result, spelled as the database spells it, and a value of it. */
typedef struct {
    char *column, *value;
} VvWatermark;

typedef struct {
    VvType type;
    bool is_wide_number; /* kept as text, because no decimal could hold every value */
    bool is_utc;         /* times that come without an offset, but are not local */
    bool has_offset;     /* instants as PostgreSQL prints them, in any zone */
} VvResultType;

typedef struct {
    char *name;
    VvResultType type;
} VvResultField;

typedef struct {
    char *name;          /* for messages */
    char *label;         /* for the log: the connection without its passwords */
    char *full_label;    /* SOURCE.DATABASE.SCHEMA.TABLE, for a table of `sources`; else NULL */
    int descriptor;      /* of the result */
    char *lowest;        /* the value from which rows were asked for, or NULL */
    VvWatermark highest; /* no column without the setting; no value if no row had one */
    GArray *fields;      /* VvResultField: the result's columns */
    bool has_events;     /* its rows are changes; see VV_SPOOL_EVENT */
} VvExtract;

/* One without a result yet. */
VvExtract *vv_extract_new(const char *name);
/* Asks for the rows at or after `from` less the table's lookback, or for all if it has no value. A
 * table that appends gets only those after it.
 * Whatever the database reports is VARVE_FAILURE, and never shows a password. */
VvExtract *vv_extract_run(const VvTable *table, VvWatermark from, VvOptions read,
                          VvMonitor *monitor, VarveError *error);
/* One of its two labels, as the table's `record_source` says. */
const char *vv_extract_label(const VvExtract *extract, const VvTable *table);
void vv_extract_free(VvExtract *extract);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvExtract, vv_extract_free)

/* A table or view of a source database. */
typedef struct {
    char *schema, *name; /* on MariaDB the schema is the database; without schemas, it is "main" */
    char *qualified;     /* SCHEMA.NAME, unquoted */
    bool is_view;
    GPtrArray *key;        /* column names; empty if it has none */
    GPtrArray *references; /* VvReference, to the qualified name of another of the relations */
} VvSourceRelation;

/* A connection that holds one read-only snapshot. Its errors start with the source's name. */
typedef struct VvDatabase VvDatabase;

/* Waits for whoever holds one of the tables exclusively, and keeps them from being truncated or
 * altered until it is closed. `source` must outlive it. */
VvDatabase *vv_database_open(const VvDatabaseSource *source, VvMonitor *monitor, VarveError *error);

/* Gives the name of a new snapshot that another session of a PostgreSQL server has exported. */
typedef struct {
    char *(*export)(void *context, VarveError *error);
    void *context;
} VvExporter;

/* The same in such a snapshot. It asks for another each time that it has to start over. */
VvDatabase *vv_database_import(const VvDatabaseSource *source, const VvExporter *exporter,
                               VvMonitor *monitor, VarveError *error);
void vv_database_close(VvDatabase *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvDatabase, vv_database_close)
/* VvSourceRelation: those that the source selects, readable or not, sorted by `qualified`. */
const GPtrArray *vv_database_relations(const VvDatabase *database);
/* What the database calls itself: a name, the path of a file, or "". */
const char *vv_database_name(const VvDatabase *database);
/* This machine's clock when the snapshot was taken. */
VvTime vv_database_time(const VvDatabase *database);
/* vv_extract_run for one of its relations. `table` gives the watermark, the lookback and the
 * declared types. After an error the snapshot stands, unless the connection is lost. */
VvExtract *vv_database_extract(VvDatabase *database, const VvSourceRelation *relation,
                               const VvTable *table, VvWatermark from, VvOptions read,
                               VarveError *error);

/* An extract with the relation's fields and no rows. VARVE_REFUSED if the database will not give
 * them, as to a user without the right. */
VvExtract *vv_database_describe(VvDatabase *database, const VvSourceRelation *relation,
                                VarveError *error);

/* Less its closing semicolon, so that it can be a subquery. */
char *vv_query_unended(const char *query);

/* Appends the result to `files`, as a VvFile. */
VvOk vv_extract_add_to(const VvExtract *extract, GPtrArray *files, VvMonitor *monitor,
                       VarveError *error);

/* A spool is a run of blocks, each a VvSpoolBlock and its records. The first block has a
 * VvSpoolField and a name for each column. In the others a record is one uint32_t length for each
 * cell, then the cells with a comma after each: that text also serves as the row "as
 * it arrived". */
#define VV_SPOOL_NULL UINT32_MAX

typedef struct {
    uint32_t bytes, records;
    int64_t first_line; /* the others follow on */
} VvSpoolBlock;

/* As the `kind` of a last field, which is no column: its cell is what vv_event_write gives. */
#define VV_SPOOL_EVENT (-1)

typedef struct {
    int32_t has_type, kind, precision, scale, name_length;
} VvSpoolField;

/* A decimal if the model has one that fits, else a wide number. */
VvResultType vv_result_decimal(int64_t precision, int64_t scale);
/* For a column of a query on the warehouse's own engine. */
static inline VvResultType vv_result_type(VvType type) {
    return type.kind == VARVE_DECIMAL ? vv_result_decimal(type.precision, type.scale)
                                      : (VvResultType){.type = type};
}
/* The type that holds the stored values and the result's. Where there is none it is `stored`, to
 * which each value is then converted, or is bad. */
VvType vv_result_widen(VvType stored, VvResultType given);

/* Writes a spool, and finds the watermark of its rows. */
typedef struct VvSpool VvSpool;

/* `table` is the one that the rows are for, or NULL. `watermark` names a column, in which `nulls`
 * are no values; or both are NULL. Later calls report to the same `error`. */
VvSpool *vv_spool_new(const VvTable *table, const char *watermark, const GPtrArray *nulls,
                      VvMonitor *monitor, VarveError *error);
void vv_spool_free(VvSpool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvSpool, vv_spool_free)

/* Call order: each column, end_columns, each row's cells from left to right, finish. */
void vv_spool_column(VvSpool *spool, const char *name, VvResultType type);
/* After the last column: each row will end with its event, as one more cell. */
void vv_spool_add_events(VvSpool *spool);
VvOk vv_spool_end_columns(VvSpool *spool);
/* Before a row, for a part of a result: its number in the whole, which must rise. */
VvOk vv_spool_skip_to(VvSpool *spool, int64_t row);
/* The type of the cell that comes next. */
VarveType vv_spool_next_kind(const VvSpool *spool);
/* In the plain spelling of its type. */
VvOk vv_spool_cell(VvSpool *spool, VvSlice cell);
/* Refuses the delivery for the cell that would come next. Returns false. */
bool vv_spool_refuse_cell(const VvSpool *spool, const char *fault);
/* Hands the file, the fields and the watermark over. */
VvOk vv_spool_finish(VvSpool *spool, VvExtract *extract);

#endif
