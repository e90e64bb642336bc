/* Streams a query on the server into a table of the embedded DuckDB. Its threads take turns at the
 * connection, so that the server goes on while one of them compresses what it has. */
#include "engine/postgres/binary.h"
#include "engine/postgres/copying.h"
#include "engine/relation.h"
#include "engine/sql.h"

enum { BATCH_BYTES = 4 << 20, MOST_THREADS = 4, GUESSED_ROWS = 1000000 };

struct VvScan {
    GMutex lock;
    VvPgOutflow outflow;
};

struct VvLayout {
    const VarveRows *shape;
    VvScan *scan; /* the rows come only once */
};

struct VvCursor {
    const VarveRows *shape;
    size_t width;
    VvType *types;
    VvValue *values;
    GString *batch;
    const char *next; /* in the batch */
};

static bool describe(const VvLayout *layout, size_t index, VvRelationColumn *column) {
    if (index >= varve_rows_width(layout->shape)) {
        return false;
    }
    *column = (VvRelationColumn){.name = varve_rows_name(layout->shape, index),
                                 .type = vv_rows_full_type(layout->shape, index)};
    return true;
}

static int64_t guess_rows(G_GNUC_UNUSED const VvLayout *layout) {
    return GUESSED_ROWS;
}

static int64_t most_threads(G_GNUC_UNUSED const VvLayout *layout) {
    return MOST_THREADS;
}

static VvScan *share_scan(const VvLayout *layout, G_GNUC_UNUSED VvMonitor *monitor) {
    return layout->scan;
}

static void keep_scan(G_GNUC_UNUSED VvScan *scan) {
}

// NOLINTNEXTLINE(readability-non-const-parameter): VvRowMaker lets others change the columns
static VvCursor *new_cursor(const VvLayout *layout, G_GNUC_UNUSED size_t *columns,
                            G_GNUC_UNUSED size_t count) {
    const size_t width = varve_rows_width(layout->shape);
    VvCursor *cursor = g_new(VvCursor, 1);
    *cursor = (VvCursor){layout->shape,    width, g_new(VvType, width), g_new(VvValue, width),
                         g_string_new(""), NULL};
    for (size_t i = 0; i < width; i++) {
        cursor->types[i] = vv_rows_full_type(layout->shape, i);
    }
    return cursor;
}

static void free_cursor(VvCursor *cursor) {
    g_string_free(cursor->batch, TRUE);
    g_free(cursor->values);
    g_free(cursor->types);
    g_free(cursor);
}

static VvOk fill(VvCursor *cursor, VvScan *scan, size_t *ready, VarveError *error) {
    const size_t most = duckdb_vector_size();
    GString *batch = g_string_truncate(cursor->batch, 0);
    bool is_well = true;
    VvSlice row = {0};
    g_mutex_lock(&scan->lock);
    for (*ready = 0; *ready < most && batch->len < BATCH_BYTES; ++*ready) {
        is_well = vv_pg_outflow_next(&scan->outflow, &row, error);
        if (!is_well || row.length == 0) {
            break;
        }
        g_string_append_len(batch, row.text, (gssize)row.length);
    }
    g_mutex_unlock(&scan->lock);
    cursor->next = batch->str;
    return is_well;
}

static const VvValue *next(VvCursor *cursor, VarveError *error) {
    const size_t taken =
        vv_pg_take_row(&cursor->next, cursor->types, cursor->width, cursor->values);
    if (taken == cursor->width) {
        return cursor->values;
    }
    vv_fail(error, VARVE_REFUSED, "column %s has a value that DuckDB's %s cannot hold",
            varve_rows_name(cursor->shape, taken), vv_type_text(cursor->types[taken]).text);
    return NULL;
}

static int64_t place(G_GNUC_UNUSED const VvCursor *cursor) {
    return 0;
}

static const VvRowMaker MAKER = {describe,   guess_rows,  most_threads, share_scan, keep_scan,
                                 new_cursor, free_cursor, fill,         next,       place};

static VvOk insert(const VvSql *sql, const VvLayout *layout) {
    VvRelation *relation = vv_relation_new(sql->engine, &MAKER, layout, sql->error);
    if (relation == NULL) {
        return false;
    }
    const bool inserted =
        vv_sql_run(sql, SQL(transfer, insert, VV_SQL("rows", vv_relation_sql(relation))));
    const bool is_read = vv_relation_check(relation, sql->error);
    vv_relation_free(relation);
    return inserted && is_read;
}

VvOk vv_pg_take(const VvTransfer *transfer, VvScope *scope, VvChecksum *checksum,
                VarveError *error) {
    VvScan scan = {.outflow = {.pg = vv_engine_connection(transfer->from), .checksum = checksum}};
    if (!vv_pg_outflow_begin(&scan.outflow, transfer->query, error)) {
        return false;
    }
    g_mutex_init(&scan.lock);
    const bool is_whole =
        insert(&(VvSql){transfer->to, scope, error}, &(VvLayout){transfer->shape, &scan});
    g_mutex_clear(&scan.lock);
    return vv_pg_outflow_end(&scan.outflow, is_whole, error);
}
