/* Looks for the fewest columns that are filled and unique in every file. */
#include "command/init/draft.h"
#include "history/store/store.h"

/* How many of the best candidates are combined into keys of one, two and three columns. */
static const guint CANDIDATES[] = {200, 12, 8};

typedef struct {
    const VvSql *sql;
    VvDraft *draft; /* its key is the combination being tried */
    GPtrArray *candidates;
    bool found;
} Search;

enum { RANK_ID, RANK_ID_LIKE, RANK_OTHER, RANK_UNFIT };

static int rank(const VvColumn *column) {
    const VarveType kind = column->type.kind;
    if (kind == VARVE_DOUBLE || kind == VARVE_JSON ||
        (kind == VARVE_DECIMAL && column->type.scale > 0)) {
        return RANK_UNFIT; /* a measure is unique only by chance */
    }
    if (g_str_equal(column->folded, "id")) {
        return RANK_ID;
    }
    return vv_init_name_has(column->name, "id key pk uuid guid code no nr number sku symbol")
               ? RANK_ID_LIKE
               : RANK_OTHER;
}

static GPtrArray *rank_candidates(const GPtrArray *columns) {
    GPtrArray *candidates = g_ptr_array_new();
    for (int wanted = RANK_ID; wanted < RANK_UNFIT; wanted++) {
        for (guint i = 0; i < columns->len; i++) {
            if (rank(columns->pdata[i]) == wanted) {
                g_ptr_array_add(candidates, columns->pdata[i]);
            }
        }
    }
    return candidates;
}

static VvOk test_unique(const VvSql *sql, const VvTable *table, const GPtrArray *columns,
                        bool *is_unique) {
    g_autoptr(VvScope) scope = vv_scope_new(sql->scope);
    vv_scope_list(scope, "tried");
    for (guint i = 0; i < columns->len; i++) {
        vv_scope_add_column(scope, "tried", sql->engine, table, columns->pdata[i]);
    }
    const VvSql trial = {sql->engine, scope, sql->error};
    int64_t repeats = 0;
    if (!vv_sql_int(&trial, SQL(init, repeats_in_head), &repeats) ||
        (repeats == 0 && !vv_sql_int(&trial, SQL(init, repeats), &repeats))) {
        return false;
    }
    *is_unique = repeats == 0;
    return true;
}

/* Tries each way to bring the key to `size` columns with the candidates from `first` on. */
static VvOk extend_key(Search *search, guint size, guint first) {
    GPtrArray *key = search->draft->key;
    if (key->len == size) {
        return test_unique(search->sql, search->draft->table, key, &search->found);
    }
    const guint end = MIN(search->candidates->len, CANDIDATES[size - 1]);
    for (guint i = first; i < end && !search->found; i++) {
        g_ptr_array_add(key, search->candidates->pdata[i]);
        if (!extend_key(search, size, i + 1)) {
            return false;
        }
        if (!search->found) {
            g_ptr_array_remove_index(key, key->len - 1);
        }
    }
    return true;
}

VvOk vv_init_suggest_key(const VvSql *sql, VvDraft *draft) {
    if (draft->rows == 0) {
        return true;
    }
    g_autoptr(GPtrArray) candidates = rank_candidates(draft->complete);
    Search search = {sql, draft, candidates, false};
    bool done = vv_sql_make(sql, SQL(init, head), NULL);
    for (guint size = 1; done && !search.found && size <= G_N_ELEMENTS(CANDIDATES); size++) {
        done = extend_key(&search, size, 0);
    }
    bool rows_differ = true;
    done = done &&
           (search.found || test_unique(sql, draft->table, draft->table->columns, &rows_differ));
    draft->has_identical_rows = !rows_differ;
    return done;
}
