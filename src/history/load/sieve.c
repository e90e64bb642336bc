/* Stages only the records that the cache does not know. docs/internals/sieve.md tells why that
 * never changes a result. */
#include "history/load/state.h"
#include "history/store/store.h"

/* Leaves the input with the records that the roll lacks, unless that would save too little. */
static bool shake(VvLoad *load) {
    VvSieving *sieving = &load->sieving;
    const gint64 started = g_get_monotonic_time();
    sieving->records =
        vv_sieve_shake(sieving->sieve, sieving->roll, vv_load_share(load, VV_KEPT_SHARE));
    const bool helps =
        sieving->records >= 0 && (load->is_full ? vv_roll_list_unticked : vv_roll_list_ticked)(
                                     sieving->roll, g_string_truncate(sieving->listed, 0),
                                     (size_t)vv_load_share(load, VV_LIST_SHARE));
    vv_trace(vv_engine_monitor(load->sql.engine), started,
             helps ? "the sieve" : "the sieve steps aside", NULL);
    return helps;
}

VvOk vv_load_sieve(VvLoad *load) {
    if (load->sieving.roll == NULL && !vv_load_read_roll(load)) {
        return false;
    }
    load->found.sieve_gave_up = load->sieving.roll == NULL || !shake(load);
    vv_scope_flag(load->sql.scope, "is_sieved", !load->found.sieve_gave_up);
    if (load->found.sieve_retries == 0) {
        load->found.kept_few =
            !load->found.sieve_gave_up && vv_sieve_kept(load->sieving.sieve) <= VV_GROUP_ROWS;
    }
    return true;
}

VvOk vv_load_bring_listed(VvLoad *load, const VvStep *step) {
    VvStatement query = step->statement;
    query.arguments[0] = VV_TEXT("ids", load->sieving.listed->str);
    return vv_sql_bring(&load->sql, query, NULL);
}

VvOk vv_load_find_doubles(VvLoad *load, const VvStep *step) {
    g_autoptr(VarveRows) rows = vv_sql_stream(&load->sql, step->statement);
    while (vv_rows_next(rows, load->sql.error)) {
        vv_roll_note_other(load->sieving.roll, vv_rows_int(rows, 0));
    }
    load->found.sieve_retries += vv_roll_strike_doubles(load->sieving.roll);
    return vv_rows_ok(rows);
}

VvOk vv_load_end_sieve(VvLoad *load) {
    if (load->sieving.roll == NULL) {
        return true;
    }
    load->entry.rows = load->sieving.records; /* unless it gave up, and they are read again */
    load->sieving.alive = vv_roll_alive(load->sieving.roll);
    g_clear_pointer(&load->sieving.roll, vv_roll_free);
    vv_sieve_restore(load->sieving.sieve);
    return vv_tuning_set_aside(&load->sql, 0);
}
