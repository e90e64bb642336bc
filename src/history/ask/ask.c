/* The questions `show`, `history`, `times` and `log`, and what all questions share. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "history/ask/private.h"
#include "model/model.h"

VvOk vv_ask_time(const VvQuestion *question, VvOption option, VvTime *time) {
    const char *text = vv_option_text(question->options, option);
    g_autoptr(GTimeZone) zone = vv_zone_new(question->table->settings.time_zone);
    *time = VV_NO_TIME;
    if (text == NULL || vv_time_parse(text, strlen(text), zone, time)) {
        return true;
    }
    g_autofree char *value = vv_excerpt(text, -1);
    vv_fail(question->sql.error, VARVE_USAGE, "--%s: %s is not a time", vv_option_name(option),
            value);
    return vv_hint(question->sql.error, "write it as 2024-01-02 or 2024-01-02T09:00:00");
}

/* The warehouse's last load up to `moment`, or of all for VV_NO_TIME; 0 if there is none. */
static VvOk find_last_load(const VvSql *sql, VvTime moment, int64_t *load) {
    return vv_sql_int(
        sql,
        SQL(ask, last_load, VV_FLAG("has_moment", moment != VV_NO_TIME), VV_TIME("moment", moment)),
        load);
}

static VvOk read_known_at(const VvQuestion *question, int64_t *known_at) {
    const VvSql *sql = &question->sql;
    const char *text = vv_option_text(question->options, VV_OPT_KNOWN_AT);
    *known_at = VV_KNOWN_NOW;
    if (text == NULL) {
        return true;
    }
    if (!g_ascii_string_to_signed(text, 10, 0, INT64_MAX, known_at, NULL)) {
        VvTime moment = VV_NO_TIME;
        if (!vv_ask_time(question, VV_OPT_KNOWN_AT, &moment)) {
            return vv_hint(sql->error, "give a load number, or a time such as 2024-01-02T09:00:00");
        }
        return find_last_load(sql, moment, known_at);
    }
    int64_t last = 0;
    if (!find_last_load(sql, VV_NO_TIME, &last)) {
        return false;
    }
    if (*known_at > last) {
        vv_fail(sql->error, VARVE_USAGE, "--known-at: there is no load %s; the latest is %" PRId64,
                text, last);
        return vv_hint(sql->error, "`varve log` lists the loads");
    }
    return true;
}

VvTable *vv_ask_known_table(const VvQuestion *question) {
    int64_t known_at = VV_KNOWN_NOW;
    return question->table->former->len == 0 || read_known_at(question, &known_at)
               ? vv_table_as_known(question->table, known_at, known_at)
               : NULL;
}

static bool is_json(const VvTable *table, const char *name, const char *old_prefix) {
    const VvColumn *column = vv_table_column(table, name);
    if (column == NULL && g_str_has_prefix(name, old_prefix)) {
        column = vv_table_column(table, name + strlen(old_prefix));
    }
    return column != NULL && column->type.kind == VARVE_JSON;
}

VarveRows *vv_ask_mark_json(VarveRows *rows, const VvTable *table) {
    g_autofree char *old_prefix = vv_table_old_prefix(table);
    for (size_t i = 0; rows != NULL && i < varve_rows_width(rows); i++) {
        if (varve_rows_exact_type(rows, i) == VARVE_TEXT &&
            is_json(table, varve_rows_name(rows, i), old_prefix)) {
            vv_rows_mark_json(rows, i);
        }
    }
    return rows;
}

VarveRows *vv_ask_answer(const VvQuestion *question, VvStatement query) {
    return vv_ask_mark_json(vv_sql_stream(&question->sql, query), question->table);
}

VvOk vv_ask_viewpoint(const VvQuestion *question, VvViewpoint *viewpoint) {
    return vv_ask_time(question, VV_OPT_AT, &viewpoint->at) &&
           read_known_at(question, &viewpoint->known_at) &&
           vv_horizon_check_question(question->table, viewpoint->at, viewpoint->known_at,
                                     question->sql.error);
}

static VvOk define_shown(const VvQuestion *question) {
    VvViewpoint viewpoint = {0};
    if (!vv_ask_viewpoint(question, &viewpoint) ||
        !vv_define_rows(&question->sql, "rows", viewpoint)) {
        return false;
    }
    vv_scope_knowledge(&question->sql, question->table, viewpoint.known_at);
    return true;
}

VarveRows *vv_ask_show(const VvQuestion *question) {
    return define_shown(question) ? vv_ask_answer(question, SQL(ask, show)) : NULL;
}

char *vv_ask_show_query(const VvQuestion *question) {
    return define_shown(question) ? vv_sql_render(&question->sql, SQL(ask, rows)) : NULL;
}

VvOk vv_ask_scope_history(const VvQuestion *question) {
    int64_t known_at = 0;
    if (!vv_ask_scope_key(question) || !read_known_at(question, &known_at) ||
        !vv_horizon_check_question(question->table, VV_NO_TIME, known_at, question->sql.error)) {
        return false;
    }
    vv_scope_knowledge(&question->sql, question->table, known_at);
    return true;
}

VarveRows *vv_ask_history(const VvQuestion *question) {
    return vv_ask_scope_history(question) ? vv_ask_answer(question, SQL(ask, history)) : NULL;
}

VarveRows *vv_ask_times(const VvQuestion *question) {
    const VvSql *sql = &question->sql;
    const VvHorizon *horizon = &question->table->horizon;
    VvViewpoint viewpoint = {0};
    int64_t with_row_times = 0;
    if (!vv_ask_viewpoint(question, &viewpoint) ||
        !vv_sql_int(sql, SQL(times, loads_with_row_times), &with_row_times)) {
        return NULL;
    }
    const int64_t sample = vv_option_integer(question->options, VV_OPT_SAMPLE, 0);
    return vv_sql_stream(sql, SQL(times, list, VV_INT("known_at", viewpoint.known_at),
                                  VV_FLAG("has_row_times", with_row_times > 0),
                                  VV_FLAG("is_pruned", horizon->pruned_by != 0),
                                  VV_TIME("pruned_to", horizon->pruned_to),
                                  VV_FLAG("samples", sample > 0),
                                  VV_INT("sample", MIN(sample, G_MAXINT32))));
}

char *vv_ask_log_query(VvEngine *engine, int64_t format, const VvTable *table, VarveError *error) {
    return vv_sql_render(&(VvSql){engine, NULL, error},
                         SQL(ask, log, VV_FLAG("counts_versions", format > 1),
                             VV_FLAG("one_table", table != NULL),
                             VV_TEXT("table_name", table != NULL ? table->name : NULL)));
}

VarveRows *vv_ask_log_from(VvEngine *engine, int64_t load, VarveError *error) {
    return vv_sql_all(&(VvSql){engine, NULL, error},
                      SQL(ask, log_from, VV_FLAG("counts_versions", true), VV_INT("load", load)));
}
