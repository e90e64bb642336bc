#include "history/store/tuning.h"

/* Each ends an index's name, and is the flag for it in tuning/create_index.sql. */
static const char *const INDEXES[] = {"one_open", "by_key_id", "one_id", "by_key"};

/* Statistics are renewed when a write changes one part in so many. */
enum { NOTABLE_PART = 10 };
/* About so many comparisons take as long as a load takes to pass over one stored row. */
enum { COMPARISONS_PER_READ = 10 };

static VvOk run_for_each_index(const VvSql *outer, const VvTable *table, VvStatement statement) {
    g_autoptr(VvScope) scope = vv_scope_new(outer->scope);
    const VvSql sql = {outer->engine, scope, outer->error};
    g_autofree char *stem = vv_table_stem(table);
    for (size_t i = 0; i < G_N_ELEMENTS(INDEXES); i++) {
        g_autofree char *name = g_strconcat(stem, "__", INDEXES[i], NULL);
        vv_scope_name(scope, "index", name);
        for (size_t flag = 0; flag < G_N_ELEMENTS(INDEXES); flag++) {
            vv_scope_flag(scope, INDEXES[flag], flag == i);
        }
        if (!vv_sql_run(&sql, statement)) {
            return false;
        }
    }
    return true;
}

VvOk vv_tuning_create_indexes(const VvSql *sql, const VvTable *table) {
    return run_for_each_index(sql, table, SQL(tuning, create_index));
}

VvOk vv_tuning_drop_indexes(const VvSql *sql, const VvTable *table) {
    return run_for_each_index(sql, table, SQL(tuning, drop_index));
}

static VvOk plan_joins(const VvSql *sql, bool many_rows) {
    vv_scope_flag(sql->scope, "many_rows", many_rows);
    return vv_sql_run(sql, SQL(tuning, joins));
}

/* Rows are few while comparing each with each, the worst plan, costs less than reading the table.
 */
VvOk vv_tuning_expect_among(const VvSql *sql, int64_t rows, int64_t stored) {
    const bool are_few = (double)rows * (double)rows <= (double)stored * COMPARISONS_PER_READ;
    return are_few || plan_joins(sql, true);
}

VvOk vv_tuning_expect(const VvSql *sql, int64_t rows) {
    return vv_tuning_expect_among(sql, rows, 0);
}

VvOk vv_tuning_join_as_written(const VvSql *sql, bool on) {
    vv_scope_flag(sql->scope, "as_written", on);
    return vv_sql_run(sql, SQL(tuning, join_order));
}

VvOk vv_tuning_set_aside(const VvSql *sql, int64_t bytes) {
    vv_scope_int(sql->scope, "engine_bytes",
                 vv_embedded_share(vv_engine_memory(sql->engine) - bytes));
    return vv_sql_run(sql, SQL(tuning, memory));
}

VvOk vv_tuning_finish(const VvSql *sql, int64_t written, int64_t before) {
    return plan_joins(sql, false) &&
           (written * NOTABLE_PART <= before || vv_sql_run(sql, SQL(tuning, analyze)));
}
