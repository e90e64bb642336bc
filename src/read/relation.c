#include "read/relation.h"

#include "engine/embedded.h"
#include "engine/sql.h"
#include "read/scan.h"
#include "read/vectors.h"

enum { BYTES_PER_THREAD = 1024 * 1024, GUESSED_CELL_BYTES = 10 };

/* DuckDB cannot forget a function, so it shares this with the input until the connection ends. */
struct VvRelation {
    const VvLayout *layout; /* NULL once the input is closed */
    VvMonitor *monitor;
    char *sql;
    GMutex lock;
    VarveError *failure; /* or NULL */
    int64_t failure_place;
};

/* One thread's share of a reading, and the columns that the statement asks for. */
typedef struct {
    VvCursor *cursor;
    size_t column_count;
    size_t *columns;
    VvVectorWriter *vectors;
} Worker;

static void clear_relation(void *data) {
    VvRelation *relation = data;
    g_mutex_clear(&relation->lock);
}

static void release_relation(void *relation) {
    g_atomic_rc_box_release_full(relation, clear_relation);
}

static void add_column(duckdb_bind_info info, const char *name, duckdb_logical_type type) {
    duckdb_bind_add_result_column(info, name, type);
    duckdb_destroy_logical_type(&type);
}

static void declare_columns(duckdb_bind_info info) {
    static const struct {
        const char *name;
        duckdb_type type;
    } bookkeeping[VV_BOOKKEEPING_COLUMNS] = {
        [VV_PART] = {"_part", DUCKDB_TYPE_INTEGER},
        [VV_LINE] = {"_line", DUCKDB_TYPE_BIGINT},
        [VV_PLACE] = {"_place", DUCKDB_TYPE_BIGINT},
        [VV_PROBLEM] = {"_problem", DUCKDB_TYPE_VARCHAR},
        [VV_RECORD] = {"_record", DUCKDB_TYPE_VARCHAR},
        [VV_PRINT] = {"_print", DUCKDB_TYPE_BLOB},
    };
    const VvLayout *layout = ((VvRelation *)duckdb_bind_get_extra_info(info))->layout;
    if (layout == NULL) {
        duckdb_bind_set_error(info, "the input is closed");
        return;
    }
    for (size_t i = 0; i < layout->slot_count; i++) {
        add_column(info, layout->slots[i].name, vv_logical_type(layout->slots[i].type));
    }
    for (size_t i = 0; i < VV_BOOKKEEPING_COLUMNS; i++) {
        add_column(info, bookkeeping[i].name, duckdb_create_logical_type(bookkeeping[i].type));
    }
    /* Without a guess the planner takes the input for a single row. */
    idx_t row_bytes = (idx_t)layout->parts[0].part->header.fields->len * GUESSED_CELL_BYTES;
    duckdb_bind_set_cardinality(info, (idx_t)vv_layout_bytes(layout) / MAX(row_bytes, 1) + 1,
                                false);
}

static void start_scan(duckdb_init_info info) {
    const VvRelation *relation = duckdb_init_get_extra_info(info);
    duckdb_init_set_init_data(info, vv_scan_new(relation->layout, relation->monitor),
                              (duckdb_delete_callback_t)vv_scan_free);
    duckdb_init_set_max_threads(info,
                                (idx_t)vv_layout_bytes(relation->layout) / BYTES_PER_THREAD + 1);
}

static void free_worker(void *data) {
    Worker *worker = data;
    vv_cursor_free(worker->cursor);
    g_free(worker->columns);
    g_free(worker->vectors);
    g_free(worker);
}

static void start_worker(duckdb_init_info info) {
    const VvLayout *layout = ((VvRelation *)duckdb_init_get_extra_info(info))->layout;
    Worker *worker = g_new0(Worker, 1);
    bool wants_prints = false;
    worker->column_count = duckdb_init_get_column_count(info);
    worker->columns = g_new(size_t, worker->column_count);
    worker->vectors = g_new(VvVectorWriter, worker->column_count);
    for (size_t i = 0; i < worker->column_count; i++) {
        /* A statement that needs no column, such as count(*), may ask for a row id. */
        idx_t column = duckdb_init_get_column_index(info, i);
        bool exists = column < layout->slot_count + VV_BOOKKEEPING_COLUMNS;
        worker->columns[i] = exists ? column : layout->slot_count + VV_PLACE;
        wants_prints |= column == layout->slot_count + VV_PRINT;
    }
    worker->cursor = vv_cursor_new(layout, wants_prints);
    duckdb_init_set_init_data(info, worker, free_worker);
}

static VvOk fill_chunk(Worker *worker, VvScan *scan, duckdb_data_chunk chunk, VarveError *error) {
    size_t ready = 0;
    if (!vv_cursor_fill(worker->cursor, scan, &ready, error)) {
        return false;
    }
    for (size_t i = 0; i < worker->column_count; i++) {
        worker->vectors[i] = vv_vector_writer(duckdb_data_chunk_get_vector(chunk, i));
    }
    size_t rows = MIN(ready, duckdb_vector_size());
    for (size_t row = 0; row < rows; row++) {
        const VvValue *values = vv_cursor_next(worker->cursor, error);
        if (values == NULL) {
            return false;
        }
        for (size_t i = 0; i < worker->column_count; i++) {
            vv_vector_write(&worker->vectors[i], row, &values[worker->columns[i]]);
        }
    }
    duckdb_data_chunk_set_size(chunk, rows);
    return true;
}

static void keep_failure(VvRelation *relation, int64_t place, const VarveError *error) {
    g_mutex_lock(&relation->lock);
    if (relation->failure == NULL || place < relation->failure_place) {
        g_free(relation->failure);
        relation->failure = g_memdup2(error, sizeof *error);
        relation->failure_place = place;
    }
    g_mutex_unlock(&relation->lock);
}

static void produce_chunk(duckdb_function_info info, duckdb_data_chunk chunk) {
    Worker *worker = duckdb_function_get_local_init_data(info);
    VarveError error = {0};
    if (!fill_chunk(worker, duckdb_function_get_init_data(info), chunk, &error)) {
        keep_failure(duckdb_function_get_extra_info(info), vv_cursor_place(worker->cursor), &error);
        duckdb_function_set_error(info, "the input could not be read");
    }
}

static VvOk register_function(VvEngine *embedded, const char *name, VvRelation *relation,
                              VarveError *error) {
    duckdb_table_function function = duckdb_create_table_function();
    duckdb_table_function_set_name(function, name);
    duckdb_table_function_set_extra_info(function, g_atomic_rc_box_acquire(relation),
                                         release_relation);
    duckdb_table_function_set_bind(function, declare_columns);
    duckdb_table_function_set_init(function, start_scan);
    duckdb_table_function_set_local_init(function, start_worker);
    duckdb_table_function_set_function(function, produce_chunk);
    duckdb_table_function_supports_projection_pushdown(function, true);
    duckdb_state state = duckdb_register_table_function(vv_embedded_connection(embedded), function);
    duckdb_destroy_table_function(&function);
    return state == DuckDBSuccess ||
           vv_fail(error, VARVE_FAILURE, "cannot hand the input to the embedded engine");
}

VvRelation *vv_relation_new(VvEngine *engine, const VvLayout *layout, VarveError *error) {
    VvEngine *embedded = vv_engine_embedded(engine, error);
    if (embedded == NULL) {
        return NULL;
    }
    VvRelation *relation = g_atomic_rc_box_new0(VvRelation);
    relation->layout = layout;
    relation->monitor = vv_engine_monitor(engine);
    g_mutex_init(&relation->lock);

    /* The address is unique for as long as DuckDB knows the function. */
    g_autofree char *name = g_strdup_printf("varve_input_%p", (void *)relation);
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_name(scope, "function", name);
    VvSql sql = {embedded, scope, error};
    relation->sql = vv_sql_render(&sql, SQL(read, relation));
    if (relation->sql == NULL || !vv_sql_run(&sql, SQL(read, end_stream)) ||
        !register_function(sql.engine, name, relation, error)) {
        vv_relation_free(relation);
        return NULL;
    }
    g_strchomp(relation->sql);
    return relation;
}

void vv_relation_free(VvRelation *relation) {
    relation->layout = NULL;
    g_clear_pointer(&relation->sql, g_free);
    g_clear_pointer(&relation->failure, g_free);
    release_relation(relation);
}

const char *vv_relation_sql(const VvRelation *relation) {
    return relation->sql;
}

VvOk vv_relation_check(VvRelation *relation, VarveError *error) {
    g_mutex_lock(&relation->lock);
    bool is_sound = relation->failure == NULL;
    if (!is_sound) {
        *error = *relation->failure;
    }
    g_mutex_unlock(&relation->lock);
    return is_sound;
}
