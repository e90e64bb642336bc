#include "history/ask/ask.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "history/ask/viewpoint.h"
#include "model/former.h"

VvOk vv_ask_time(const VvQuestion *question, const char *option, VvTime *time) {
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
static VvOk find_last_load(const VvSql *sql, VvTime moment, int64_t *load) {
    vv_scope_flag(sql->scope, "has_moment", moment != VV_NO_TIME);
    vv_scope_time(sql->scope, "moment", moment);
    return vv_sql_int(sql, SQL(ask, last_load), load);
}

static VvOk read_known_at(const VvQuestion *question, int64_t *known_at) {
    const VvSql *sql = &question->sql;
    const char *text = vv_option(question->options, "known-at");
    *known_at = VV_KNOWN_NOW;
    if (text == NULL) {
        return true;
    }
    if (!g_ascii_string_to_signed(text, 10, 0, INT64_MAX, known_at, NULL)) {
        VvTime moment = VV_NO_TIME;
        if (!vv_ask_time(question, "known-at", &moment)) {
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

static VarveRows *answer(const VvQuestion *question, VvStatement name) {
    return vv_ask_mark_json(vv_sql_stream(&question->sql, name), question->table);
}

VvOk vv_ask_viewpoint(const VvQuestion *question, VvViewpoint *viewpoint) {
    return vv_ask_time(question, "at", &viewpoint->at) &&
           read_known_at(question, &viewpoint->known_at);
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
    return define_shown(question) ? answer(question, SQL(ask, show)) : NULL;
}

char *vv_ask_show_query(const VvQuestion *question) {
    return define_shown(question) ? vv_sql_render(&question->sql, SQL(ask, rows)) : NULL;
}

VvOk vv_ask_scope_history(const VvQuestion *question) {
    int64_t known_at = 0;
    if (!vv_ask_scope_key(question) || !read_known_at(question, &known_at)) {
        return false;
    }
    vv_scope_knowledge(&question->sql, question->table, known_at);
    return true;
}

VarveRows *vv_ask_history(const VvQuestion *question) {
    return vv_ask_scope_history(question) ? answer(question, SQL(ask, history)) : NULL;
}

VarveRows *vv_ask_log(VvEngine *engine, int64_t format, const VvTable *table, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_flag(scope, "counts_versions", format > 1);
    vv_scope_flag(scope, "one_load", false);
    vv_scope_flag(scope, "one_table", table != NULL);
    vv_scope_text(scope, "table_name", table != NULL ? table->name : NULL);
    return vv_sql_all(&(VvSql){engine, scope, error}, SQL(ask, log));
}

VarveRows *vv_ask_log_row(VvEngine *engine, int64_t load, VarveError *error) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_flag(scope, "counts_versions", true);
    vv_scope_flag(scope, "one_load", true);
    vv_scope_flag(scope, "one_table", false);
    vv_scope_int(scope, "load", load);
    return vv_sql_row(&(VvSql){engine, scope, error}, SQL(ask, log));
}
