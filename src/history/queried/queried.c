#include "history/queried/queried.h"

#include <inttypes.h>

#include "base/text.h"
#include "history/store/table_scope.h"

static const char NAME[] = "the query";
enum { ROUNDED, COUNT, HALF_DIGITS = 15, MANY_ROWS = 10000 };

static size_t width(const VvQueried *queried) {
    return varve_rows_width(queried->columns);
}

static void describe_fields(const VvQueried *queried) {
    g_autoptr(VvTable) result = vv_table_new(NAME);
    for (size_t i = 0; i < width(queried); i++) {
        VvColumn *field = vv_table_add_column(result, varve_rows_name(queried->columns, i));
        field->stored = g_strdup(field->name);
        field->number = (int)i + 1;
        field->type = vv_queried_type(queried, i).type;
        VvScope *item =
            vv_scope_add_column(queried->sql.scope, "fields", queried->sql.engine, result, field);
        vv_queried_name_field(item, i);
        bool is_wide = vv_queried_type(queried, i).is_wide_number;
        vv_scope_flag(item, "is_wide", is_wide);
        vv_scope_flag(item, "is_cast",
                      !is_wide && field->type.kind != VARVE_JSON &&
                          field->type.kind != VARVE_DOUBLE);
    }
}

static VvOk find_columns(VvQueried *queried) {
    const VvSql *sql = &queried->sql;
    g_autofree char *text = vv_sql_render(sql, SQL(queried, describe));
    if (text != NULL) {
        queried->columns =
            vv_rows_detach(vv_engine_fetch_untrusted(sql->engine, text, sql->error), sql->error);
    }
    if (queried->columns == NULL && sql->error->status == VARVE_USAGE) {
        vv_error_prefix(sql->error, "--query");
        vv_hint(sql->error, "give one SELECT, in the SQL of the warehouse's engine");
    }
    return queried->columns != NULL;
}

static bool refuse_rounding(const VvQueried *queried, size_t field) {
    g_autofree char *name = vv_excerpt(varve_rows_name(queried->columns, field), -1);
    vv_fail(queried->sql.error, VARVE_REFUSED, "%s: column %s has times finer than a microsecond",
            NAME, name);
    return vv_hint(queried->sql.error, "cast it to timestamp(6) in the query, or to text");
}

static VvOk summarise(VvQueried *queried) {
    vv_scope_int(vv_scope_item(queried->sql.scope, "halves"), "start", 1);
    vv_scope_int(vv_scope_item(queried->sql.scope, "halves"), "start", 1 + HALF_DIGITS);
    g_autoptr(VarveRows) row = vv_sql_row(&queried->sql, SQL(queried, summary));
    if (row == NULL) {
        return false;
    }
    if (vv_rows_int(row, ROUNDED) > 0) {
        return refuse_rounding(queried, (size_t)vv_rows_int(row, ROUNDED) - 1);
    }
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    size_t cells = varve_rows_width(row);
    for (size_t i = COUNT; i < cells + width(queried); i++) {
        const char *text = i < cells ? varve_rows_text(row, i, NULL)
                                     : varve_rows_name(queried->columns, i - cells);
        g_checksum_update(digest, (const guchar *)(text != NULL ? text : ""), -1);
        g_checksum_update(digest, (const guchar *)"", 1);
    }
    queried->digest = g_strdup(g_checksum_get_string(digest));
    queried->rows = vv_rows_int(row, COUNT);
    return true;
}

/* `rows` stands on a row of queried/doubtful. */
static VvOk spool_row(const VvQueried *queried, const VarveRows *rows, VvSpool *spool) {
    size_t cell = 0;
    bool done = vv_spool_skip_to(spool, vv_rows_int(rows, cell++));
    for (size_t i = 0; done && i < width(queried); i++) {
        VvSlice value = {0};
        value.text = varve_rows_text(rows, cell++, &value.length);
        g_autofree char *in_utc = NULL;
        if (varve_rows_type(queried->columns, i) == VARVE_TIMESTAMP && vv_rows_flag(rows, cell++) &&
            value.text != NULL) {
            in_utc = g_strconcat(value.text, "+00", NULL);
            value = (VvSlice){in_utc, strlen(in_utc)};
        }
        done = vv_spool_cell(spool, value);
    }
    return done;
}

/* Replaces the extract by one with these rows, which may be NULL. */
static VvOk spool_rows(VvQueried *queried, VarveRows *rows, int64_t *count) {
    VarveError *error = queried->sql.error;
    g_autoptr(VvSpool) spool = vv_spool_new(NULL, vv_engine_monitor(queried->sql.engine), error);
    if (spool == NULL) {
        return false;
    }
    for (size_t i = 0; i < width(queried); i++) {
        vv_spool_column(spool, varve_rows_name(queried->columns, i), vv_queried_type(queried, i));
    }
    bool done = vv_spool_end_columns(spool);
    for (*count = 0; done && rows != NULL && varve_rows_next(rows, error); ++*count) {
        done = spool_row(queried, rows, spool);
    }
    vv_extract_free(queried->extract);
    queried->extract = vv_extract_new(NAME);
    return error->status == VARVE_OK && vv_spool_finish(spool, queried->extract);
}

VvQueried *vv_queried_run(VvEngine *engine, const char *query, VarveError *error) {
    g_autoptr(VvQueried) queried = g_new0(VvQueried, 1);
    queried->sql = (VvSql){engine, vv_scope_new(NULL), error};
    g_autofree char *subquery = vv_query_unended(query);
    vv_scope_sql(queried->sql.scope, "query", subquery);
    int64_t none = 0;
    if (!find_columns(queried) || !spool_rows(queried, NULL, &none)) {
        return NULL;
    }
    describe_fields(queried);
    if (!vv_sql_make(&queried->sql, SQL(queried, evaluate), NULL) || !summarise(queried)) {
        return NULL;
    }
    return g_steal_pointer(&queried);
}

void vv_queried_free(VvQueried *queried) {
    vv_scope_free(queried->sql.scope);
    g_clear_pointer(&queried->columns, varve_rows_free);
    vv_extract_free(queried->extract);
    g_free(queried->digest);
    g_free(queried->relation);
    g_free(queried);
}

static VvOk fetch_doubtful(VvQueried *queried, int64_t *count) {
    g_autoptr(VarveRows) rows = vv_sql_stream(&queried->sql, SQL(queried, doubtful));
    return rows != NULL && spool_rows(queried, rows, count);
}

static VvOk judge(VvQueried *queried, VvInput *input) {
    const VvSql *sql = &queried->sql;
    if (!vv_input_refill(input, queried->extract, sql->error)) {
        return false;
    }
    vv_scope_sql(sql->scope, "reader", vv_input_relation(input));
    bool read = vv_sql_bring(sql, SQL(queried, judged), NULL);
    return vv_input_check(input, sql->error) && read;
}

VvOk vv_queried_settle(VvQueried *queried, VvInput *input) {
    const VvSql *sql = &queried->sql;
    const char *slow_column = vv_queried_describe_slots(queried, input);
    int64_t doubtful = 0;
    if (!fetch_doubtful(queried, &doubtful)) {
        return false;
    }
    if (slow_column != NULL && doubtful >= MANY_ROWS &&
        !vv_engine_dialect(sql->engine)->is_embedded) {
        vv_notify(vv_engine_monitor(sql->engine), VARVE_NOTE,
                  "to keep them on the server, have the query return the column's own type",
                  "%" PRId64 " rows pass through varve, to convert %s", doubtful, slow_column);
    }
    vv_scope_flag(sql->scope, "has_judged", doubtful > 0);
    if (doubtful > 0 && !judge(queried, input)) {
        return false;
    }
    queried->relation = vv_sql_render(sql, SQL(queried, relation));
    return queried->relation != NULL;
}
