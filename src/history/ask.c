#include "history/ask.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "history/viewpoint.h"

/* Gives VV_NO_TIME if the option is absent. */
static bool read_time(const VvQuestion *question, const char *option, VvTime *time) {
    const char *text = vv_option(question->options, option);
    g_autoptr(GTimeZone) zone = vv_zone_new(question->table->settings.time_zone);
    *time = VV_NO_TIME;
    if (text == NULL || vv_time_parse(text, strlen(text), zone, time)) {
        return true;
    }
    g_autofree char *value = vv_excerpt(text, -1);
    vv_fail(question->sql.error, VARVE_USAGE, "--%s: %s is not a time", option, value);
    return vv_hint(question->sql.error, "write it as 2024-01-02 or 2024-01-02T09:00:00");
}

/* The warehouse's last load up to `moment`, or of all for VV_NO_TIME; 0 if there is none. */
static bool find_last_load(const VvSql *sql, VvTime moment, int64_t *load) {
    vv_scope_flag(sql->scope, "has_moment", moment != VV_NO_TIME);
    vv_scope_time(sql->scope, "moment", moment);
    return vv_sql_int(sql, "ask/last_load", load);
}

static bool read_known_at(const VvQuestion *question, int64_t *known_at) {
    const VvSql *sql = &question->sql;
    const char *text = vv_option(question->options, "known-at");
    *known_at = VV_KNOWN_NOW;
    if (text == NULL) {
        return true;
    }
    if (!g_ascii_string_to_signed(text, 10, 0, INT64_MAX, known_at, NULL)) {
        VvTime moment = VV_NO_TIME;
        if (!read_time(question, "known-at", &moment)) {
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

static VarveRows *answer(const VvQuestion *question, const char *name) {
    return vv_ask_mark_json(vv_sql_stream(&question->sql, name), question->table);
}

bool vv_ask_viewpoint(const VvQuestion *question, VvViewpoint *viewpoint) {
    return read_time(question, "at", &viewpoint->at) &&
           read_known_at(question, &viewpoint->known_at);
}

VarveRows *vv_ask_show(const VvQuestion *question) {
    VvViewpoint viewpoint = {0};
    if (!vv_ask_viewpoint(question, &viewpoint) ||
        !vv_define_rows(&question->sql, "rows", viewpoint)) {
        return NULL;
    }
    vv_scope_knowledge(&question->sql, question->table, viewpoint.known_at);
    return answer(question, "ask/show");
}

bool vv_ask_scope_history(const VvQuestion *question) {
    int64_t known_at = 0;
    if (!vv_ask_scope_key(question) || !read_known_at(question, &known_at)) {
        return false;
    }
    vv_scope_knowledge(&question->sql, question->table, known_at);
    return true;
}

VarveRows *vv_ask_history(const VvQuestion *question) {
    return vv_ask_scope_history(question) ? answer(question, "ask/history") : NULL;
}

static bool compare_times(const VvQuestion *question, VvViewpoint *before, VvViewpoint *after) {
    if (vv_option(question->options, "load") != NULL) {
        vv_fail(question->sql.error, VARVE_USAGE, "--load does not go with --from or --to");
        return vv_hint(question->sql.error, "ask about one load, or about two times");
    }
    if (!read_time(question, "from", &before->at) || !read_time(question, "to", &after->at)) {
        return false;
    }
    /* Before the first load nothing was known: that is the beginning. */
    before->known_at = before->at == VV_NO_TIME ? 0 : VV_KNOWN_NOW;
    after->known_at = VV_KNOWN_NOW;
    return true;
}

/* Leaves the viewpoints alone if the table has had no load. */
static bool compare_load(const VvQuestion *question, VvViewpoint *before, VvViewpoint *after) {
    const VvSql *sql = &question->sql;
    int64_t load = -1;
    if (!vv_option_count(question->options, "load", &load, sql->error)) {
        return false;
    }
    vv_scope_flag(sql->scope, "has_load", load >= 0);
    vv_scope_int(sql->scope, "load", load);
    g_autoptr(VarveRows) row = vv_sql_all(sql, "ask/compared_load");
    if (row == NULL) {
        return false;
    }
    if (!varve_rows_next(row, sql->error)) {
        if (load < 0) {
            return true;
        }
        vv_fail(sql->error, VARVE_USAGE, "table %s has no load %" PRId64, question->table->name,
                load);
        return vv_hint(sql->error, "`varve log %s` lists its loads", question->table->name);
    }
    *after = (VvViewpoint){.at = vv_rows_time(row, 2), .known_at = vv_rows_int(row, 0)};
    *before = (VvViewpoint){.at = after->at, .known_at = vv_rows_int(row, 1)};
    const int64_t overwrite = vv_rows_int(row, 3);
    if (overwrite > after->known_at) {
        vv_notify(vv_engine_monitor(sql->engine), VARVE_WARNING, NULL,
                  "load %" PRId64 " overwrote the history that load %" PRId64 " had made",
                  overwrite, after->known_at);
    }
    return true;
}

VarveRows *vv_ask_changes(const VvQuestion *question) {
    const VvSql *sql = &question->sql;
    VvViewpoint before = {.at = VV_NO_TIME};
    VvViewpoint after = {.at = VV_NO_TIME};
    const bool by_time =
        vv_option(question->options, "from") != NULL || vv_option(question->options, "to") != NULL;
    if (!(by_time ? compare_times : compare_load)(question, &before, &after) ||
        !vv_define_rows(sql, "before", before) || !vv_define_rows(sql, "after", after)) {
        return NULL;
    }
    vv_scope_knowledge(sql, question->table, after.known_at);
    vv_scope_flag(sql->scope, "with_old", vv_option_is_on(question->options, "with-old"));
    return answer(question, "ask/difference");
}

VarveRows *vv_ask_log(VvEngine *engine, const VvTable *table, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_flag(scope, "one_load", false);
    vv_scope_flag(scope, "one_table", table != NULL);
    vv_scope_text(scope, "table_name", table != NULL ? table->name : NULL);
    return vv_sql_all(&(VvSql){engine, scope, error}, "ask/log");
}

VarveRows *vv_ask_log_row(VvEngine *engine, int64_t load, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_flag(scope, "one_load", true);
    vv_scope_flag(scope, "one_table", false);
    vv_scope_int(scope, "load", load);
    return vv_sql_row(&(VvSql){engine, scope, error}, "ask/log");
}
