#include "history/restate/restate.h"

/* Returns whether any standing load can have spoken at or after `earliest`. */
static bool describe_past(VvScope *scope, const VvLog *log, VvTime earliest) {
    bool may_be_covered = false;
    bool has_reloads = false;
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *past = vv_log_entry(log, i);
        if (vv_entry_stands(log, past) && past->latest_at >= earliest) {
            may_be_covered = true;
            has_reloads = has_reloads || vv_entry_is(past, "reload");
        }
    }
    vv_scope_flag(scope, "may_be_covered", may_be_covered);
    vv_scope_flag(scope, "has_reloads", has_reloads);
    return may_be_covered;
}

VvOk vv_restate(const VvSql *sql, const VvLog *log, VvLogEntry *entry, VvTime earliest,
                bool *altered) {
    vv_scope_int(sql->scope, "load", entry->load);
    vv_scope_int(sql->scope, "withdrawn", entry->undoes);
    vv_scope_int(sql->scope, "last_row_id", entry->last_row_id);
    vv_scope_flag(sql->scope, "is_reload", vv_entry_is(entry, "reload"));
    vv_scope_flag(sql->scope, "withdraws_reload",
                  entry->undoes != 0 && vv_entry_is(vv_log_find(log, entry->undoes), "reload"));
    vv_scope_time(sql->scope, "earliest_at", earliest);
    bool may_be_covered = describe_past(sql->scope, log, earliest);
    int64_t old = 0;
    int64_t retired = 0;
    int64_t closed = 0;
    int64_t written = 0;
    bool done = vv_sql_make(sql, SQL(restate, affected), NULL) &&
                vv_sql_make(sql, SQL(restate, old), &old) &&
                (!may_be_covered || vv_sql_make(sql, SQL(restate, covered), NULL)) &&
                vv_sql_make(sql, SQL(restate, points), NULL) &&
                vv_sql_make(sql, SQL(restate, runs), NULL) &&
                vv_sql_make(sql, SQL(restate, wanted), NULL) &&
                (old == 0 || (vv_sql_run_counted(sql, SQL(restate, retire), &retired) &&
                              vv_sql_run_counted(sql, SQL(restate, close), &closed))) &&
                vv_sql_run_counted(sql, SQL(restate, insert), &written);
    entry->last_row_id += written;
    *altered = retired + closed > 0;
    return done;
}
