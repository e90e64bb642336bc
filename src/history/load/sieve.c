/* Stages only the records that the cache does not know. */
#include "history/load/steps.h"
#include "history/store/tuning.h"

/* Shares of the memory, in percent. */
enum { ROLL_SHARE = 60, KEPT_SHARE = 15, LIST_SHARE = 1 };

static int64_t share(const VvLoad *load, int percent) {
    return vv_engine_memory(load->sql.engine) / 100 * percent;
}

static VvOk note_other_keys(const VvLoad *load, VvRoll *roll) {
    const VvSql *sql = &load->sql;
    g_autoptr(VarveRows) rows = vv_sql_stream(sql, SQL(sieve, other_ids));
    while (rows != NULL && varve_rows_next(rows, sql->error)) {
        vv_roll_note_other(roll, vv_rows_int(rows, 0));
    }
    return sql->error->status == VARVE_OK;
}

static VvOk stage_rest(VvLoad *load, VvRoll *roll, const GString *unticked) {
    const VvSql *sql = &load->sql;
    vv_scope_text(sql->scope, "unticked_ids", unticked->str);
    return vv_load_read(load, SQL(load, stage)) &&
           vv_tuning_expect_among(sql, load->entry.rows, load->entry.last_row_id) &&
           vv_sql_bring(sql, SQL(sieve, unticked), NULL) &&
           vv_sql_make(sql, SQL(sieve, prior), NULL) &&
           vv_sql_make(sql, SQL(sieve, others), NULL) && note_other_keys(load, roll);
}

/* Sets `is_sieved` only if the sieve did its job. */
static VvOk shake_and_stage(VvLoad *load, VvRoll *roll) {
    /* Settling a key that comes twice takes all its rows, so then there is a second round. */
    do {
        gint64 started = g_get_monotonic_time();
        int64_t records = vv_sieve_shake(load->sieve, roll, share(load, KEPT_SHARE));
        g_autoptr(GString) unticked = g_string_new("");
        bool helps =
            records >= 0 && vv_roll_list_unticked(roll, unticked, (size_t)share(load, LIST_SHARE));
        vv_trace(vv_engine_monitor(load->sql.engine), started,
                 helps ? "the sieve" : "the sieve steps aside", NULL);
        if (!helps) {
            return true;
        }
        if (!stage_rest(load, roll, unticked)) {
            return false;
        }
        load->entry.rows = records;
    } while (vv_roll_strike_doubles(roll));
    load->is_sieved = true;
    return true;
}

static VvOk describe_keys(const VvLoad *load) {
    const VvSql *sql = &load->sql;
    int64_t last_key_id = 0;
    if (!vv_sql_int(sql, SQL(load, last_key_id), &last_key_id)) {
        return false;
    }
    vv_scope_int(sql->scope, "last_key_id", last_key_id);
    return vv_sql_define(sql, "known", SQL(sieve, known)) &&
           vv_sql_define(sql, "unmatched", SQL(sieve, unmatched)) &&
           vv_sql_define(sql, "sifted", SQL(load, paired));
}

VvOk vv_load_sieve(VvLoad *load) {
    if (load->cache == NULL ||
        vv_roll_bytes(vv_cache_keys(load->cache)) > share(load, ROLL_SHARE)) {
        return true;
    }
    gint64 started = g_get_monotonic_time();
    VvRoll *roll = vv_cache_read(load->cache);
    vv_trace(vv_engine_monitor(load->sql.engine), started, "reading the cache", NULL);
    if (roll == NULL) {
        return true;
    }
    /* Or the engine would fill its whole share with the pages that it scans. */
    int64_t held = vv_roll_bytes(vv_cache_keys(load->cache)) + share(load, KEPT_SHARE);
    bool done = vv_tuning_set_aside(&load->sql, held) && shake_and_stage(load, roll);
    vv_roll_free(roll);
    vv_sieve_restore(load->sieve);
    vv_scope_flag(load->sql.scope, "is_sieved", load->is_sieved);
    return done && vv_tuning_set_aside(&load->sql, 0) && (!load->is_sieved || describe_keys(load));
}
