#include "history/store/store.h"

static const struct {
    const char *ending; /* of its name */
    VvStatement create;
} INDEXES[] = {
    {"one_open", SQL(tuning, index_one_open)},
    {"by_key_id", SQL(tuning, index_by_key_id)},
    {"one_id", SQL(tuning, index_one_id)},
    {"by_key", SQL(tuning, index_by_key)},
};

/* From here on they are the keys'. */
enum { FIRST_OF_KEYS = 2 };

/* Statistics are renewed when a write changes one part in so many. */
enum { NOTABLE_PART = 10 };
/* About so many comparisons take as long as a load takes to pass over one stored row. */
enum { COMPARISONS_PER_READ = 10 };

static VvOk run_for_each_index(const VvSql *sql, const VvTable *table, size_t first, bool creates) {
    bool done = true;
    for (size_t i = first; done && i < G_N_ELEMENTS(INDEXES); i++) {
        const VvStorageName index = vv_storage_table(table, INDEXES[i].ending);
        VvStatement statement = creates ? INDEXES[i].create : SQL(tuning, drop_index);
        statement.arguments[0] = VV_NAME("index", index.name);
        done = vv_sql_run(sql, statement);
    }
    return done;
}

static VvOk seize(const VvSql *sql, const VvTable *table, const char *part) {
    return vv_engine_seize(sql->engine, "varve_store", vv_storage_table(table, part).name,
                           sql->error);
}

VvOk vv_tuning_create_indexes(const VvSql *sql, const VvTable *table) {
    return run_for_each_index(sql, table, 0, true);
}

VvOk vv_tuning_drop_indexes(const VvSql *sql, const VvTable *table) {
    return seize(sql, table, "versions") && seize(sql, table, "keys") &&
           run_for_each_index(sql, table, 0, false);
}

VvOk vv_tuning_create_key_indexes(const VvSql *sql, const VvTable *table) {
    return run_for_each_index(sql, table, FIRST_OF_KEYS, true);
}

VvOk vv_tuning_drop_key_indexes(const VvSql *sql, const VvTable *table) {
    return seize(sql, table, "keys") && run_for_each_index(sql, table, FIRST_OF_KEYS, false);
}

VvOk vv_tuning_rename_indexes(const VvSql *sql, const VvTable *table, const VvTable *renamed) {
    bool done = true;
    for (size_t i = 0; done && i < G_N_ELEMENTS(INDEXES); i++) {
        const VvStorageName index = vv_storage_table(table, INDEXES[i].ending);
        const VvStorageName name = vv_storage_table(renamed, INDEXES[i].ending);
        done = vv_sql_run(sql, SQL(tuning, rename_index, VV_NAME("index", index.name),
                                   VV_NAME("new_name", name.name)));
    }
    return done;
}

VvOk vv_tuning_index_catalogue(const VvSql *sql) {
    return vv_sql_run(sql, SQL(tuning, index_catalogue));
}

/* Rows are few while the worst plan, comparing each with each, costs less than a table scan. */
VvOk vv_tuning_expect_among(const VvSql *sql, int64_t rows, int64_t stored) {
    const bool are_few = (double)rows * (double)rows <= (double)stored * COMPARISONS_PER_READ;
    return are_few || vv_sql_run(sql, SQL(tuning, joins, VV_FLAG("many_rows", true)));
}

VvOk vv_tuning_expect(const VvSql *sql, int64_t rows) {
    return vv_tuning_expect_among(sql, rows, 0);
}

VvOk vv_tuning_finish(const VvSql *sql, int64_t written, int64_t before) {
    return vv_sql_run(sql, SQL(tuning, joins, VV_FLAG("many_rows", false))) &&
           (written * NOTABLE_PART <= before || vv_sql_run(sql, SQL(tuning, analyze)));
}

VvOk vv_tuning_join_as_written(const VvSql *sql, bool on) {
    return vv_sql_run(sql, SQL(tuning, join_order, VV_FLAG("as_written", on)));
}

VvOk vv_tuning_be_frugal(const VvSql *sql, bool on) {
    return vv_sql_run(sql, SQL(tuning, frugal, VV_FLAG("on", on)));
}

VvOk vv_tuning_use_one_thread(const VvSql *sql, bool on) {
    return vv_sql_run(sql, SQL(tuning, threads, VV_FLAG("one", on), VV_FLAG("is_wide", false)));
}

VvOk vv_tuning_fit_threads(const VvSql *sql, int64_t columns) {
    enum { COLUMN_BYTES = 256 * 1024 }; /* that a writing thread holds, and cannot spill */
    const int64_t share = vv_embedded_share(vv_engine_memory(sql->engine));
    const int64_t most = MAX(share / COLUMN_BYTES / MAX(columns, 1), 1);
    const bool is_wide = most < (int64_t)g_get_num_processors();
    vv_scope_flag(sql->scope, "is_wide", is_wide);
    vv_scope_int(sql->scope, "most_threads", most);
    return !is_wide || vv_sql_run(sql, SQL(tuning, threads, VV_FLAG("one", false)));
}

/* DuckDB starts a group of rows for each write, and compresses it on one core. To join small groups
 * it compresses them again, with up to two full ones, so that is best done seldom. It leaves alone
 * a group that is over half full, so only a smaller one may wait uncompressed, and only in a table
 * of which all that waits is a small part. A write of no versions would gain nothing, and its log
 * rows would take blocks of their own. */
VvCommitKind vv_tuning_choose_commit(int64_t before, int64_t after, int64_t turn) {
    enum { SMALL_GROUPS = 6, LARGE_GROUPS = 16, JOINED_GROUPS = 4, WAITING_PART = 8, TURNS = 64 };
    const int64_t groups = before / VV_GROUP_ROWS;
    const bool is_large = groups >= LARGE_GROUPS;
    const int64_t waiting =
        VV_GROUP_ROWS *
        (is_large ? INT64_C(1) << (g_bit_storage(groups / WAITING_PART) - 1) : JOINED_GROUPS);
    if (groups < SMALL_GROUPS || after <= before || after - before > VV_GROUP_ROWS / 2 ||
        before / waiting != after / waiting || turn % TURNS == 0) {
        return VV_COMMIT_TIDY;
    }
    return is_large ? VV_COMMIT_UNCOMPRESSED : VV_COMMIT_UNJOINED;
}

VvOk vv_tuning_prepare_commit(const VvSql *sql, VvCommitKind kind) {
    return kind == VV_COMMIT_TIDY ||
           vv_sql_run(sql, SQL(tuning, light_commit,
                               VV_FLAG("skips_compression", kind == VV_COMMIT_UNCOMPRESSED)));
}

VvOk vv_tuning_set_aside(const VvSql *sql, int64_t bytes) {
    const int64_t share = vv_embedded_share(vv_engine_memory(sql->engine) - bytes);
    return vv_sql_run(sql, SQL(tuning, memory, VV_INT("engine_bytes", share)));
}
