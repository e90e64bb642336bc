/* Stages only the records that the cache does not know, and keeps the cache in step with the
 * table's open versions. docs/sieve.md tells why that never changes a result. */
#include <string.h>

#include "history/load/state.h"
#include "history/store/store.h"

/* Shares of the memory, in percent. */
enum { ROLL_SHARE = 60, KEPT_SHARE = 15, LIST_SHARE = 1 };
/* The columns of the statements that give fingerprints. */
enum { KEY_ID, IS_OPEN, FINGERPRINT };

static int64_t share(const VvLoad *load, int percent) {
    return vv_engine_memory(load->sql.engine) / 100 * percent;
}

/* Every write to a table is logged and every definition numbered, each with its microsecond. */
static VvOk read_stamp(const VvLoad *load, VvDigestText *stamp) {
    g_autoptr(VarveRows) row = vv_sql_row(&load->sql, SQL(sieve, stamp));
    g_autoptr(VvDigest) digest = vv_digest_new();
    for (size_t i = 0; row != NULL && i < varve_rows_width(row); i++) {
        const char *text = varve_rows_text(row, i, NULL);
        vv_digest_add(digest, text != NULL ? text : "", text != NULL ? strlen(text) + 1 : 1);
    }
    *stamp = vv_digest_text(digest);
    return row != NULL;
}

VvOk vv_load_open_cache(VvLoad *load) {
    VvSieving *sieving = &load->sieving;
    VvLayout *layout = vv_input_layout(load->input);
    if (load->delivery->cache_path == NULL || !vv_sieve_suits(layout)) {
        return true;
    }
    if (!load->facts.is_empty) {
        VvDigestText stamp;
        if (!read_stamp(load, &stamp)) {
            return false;
        }
        sieving->cache = vv_cache_open(load->delivery->cache_path, stamp);
    }
    sieving->seed = sieving->cache != NULL ? vv_cache_seed(sieving->cache)
                                           : (uint64_t)g_random_int() << 32 | g_random_int();
    sieving->sieve = vv_sieve_new(layout, load->table, sieving->seed);
    sieving->unticked = g_string_new("");
    load->facts.has_cache = sieving->cache != NULL &&
                            vv_roll_bytes(vv_cache_keys(sieving->cache)) <= share(load, ROLL_SHARE);
    return true;
}

static VvOk read_roll(VvLoad *load) {
    VvSieving *sieving = &load->sieving;
    const gint64 started = g_get_monotonic_time();
    sieving->roll = vv_cache_read(sieving->cache);
    vv_trace(vv_engine_monitor(load->sql.engine), started, "reading the cache", NULL);
    /* Or the engine would fill its whole share with the pages that it scans. */
    const int64_t held = vv_roll_bytes(vv_cache_keys(sieving->cache)) + share(load, KEPT_SHARE);
    return sieving->roll == NULL || vv_tuning_set_aside(&load->sql, held);
}

/* Leaves the input with the records that the roll lacks, unless that would save too little. */
static bool shake(VvLoad *load) {
    VvSieving *sieving = &load->sieving;
    const gint64 started = g_get_monotonic_time();
    sieving->records = vv_sieve_shake(sieving->sieve, sieving->roll, share(load, KEPT_SHARE));
    const bool helps = sieving->records >= 0 &&
                       vv_roll_list_unticked(sieving->roll, g_string_truncate(sieving->unticked, 0),
                                             (size_t)share(load, LIST_SHARE));
    vv_trace(vv_engine_monitor(load->sql.engine), started,
             helps ? "the sieve" : "the sieve steps aside", NULL);
    return helps;
}

VvOk vv_load_sieve(VvLoad *load) {
    if (load->sieving.roll == NULL && !read_roll(load)) {
        return false;
    }
    load->found.sieve_gave_up = load->sieving.roll == NULL || !shake(load);
    return true;
}

VvOk vv_load_bring_unticked(VvLoad *load, const VvStep *step) {
    VvStatement query = step->statement;
    query.arguments[0] = VV_TEXT("unticked_ids", load->sieving.unticked->str);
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
    g_clear_pointer(&load->sieving.roll, vv_roll_free);
    vv_sieve_restore(load->sieving.sieve);
    return vv_tuning_set_aside(&load->sql, 0);
}

static VvFingerprint fingerprint_in(const VarveRows *rows) {
    size_t length = 0;
    const char *hex = varve_rows_text(rows, FINGERPRINT, &length);
    if (hex == NULL || length != 2 * sizeof(VvFingerprint)) {
        return vv_rows_flag(rows, IS_OPEN) ? VV_FINGERPRINT_UNKNOWN : VV_FINGERPRINT_OF_NO_ROW;
    }
    VvFingerprint fingerprint;
    for (size_t i = 0; i < sizeof fingerprint; i++) {
        ((unsigned char *)&fingerprint)[i] = (unsigned char)(g_ascii_xdigit_value(hex[2 * i]) << 4 |
                                                             g_ascii_xdigit_value(hex[2 * i + 1]));
    }
    return fingerprint;
}

static VvOk put_fingerprints(const VvLoad *load, VvStatement query, VvCacheDraft *draft) {
    g_autoptr(VarveRows) rows = vv_sql_stream(&load->sql, query);
    while (vv_rows_next(rows, load->sql.error)) {
        const VvFingerprint fingerprint = fingerprint_in(rows);
        vv_cache_put(draft, vv_rows_int(rows, KEY_ID), &fingerprint, 1);
    }
    return vv_rows_ok(rows);
}

static VvOk put_staged(const VvLoad *load, VvCacheDraft *draft) {
    if (load->staging == VV_STAGE_SIEVED) {
        return put_fingerprints(load, SQL(sieve, changed_fingerprints), draft);
    }
    const bool has_repeats = load->staging == VV_STAGE_SIFTED;
    return vv_tuning_expect(&load->sql, load->entry.rows) &&
           put_fingerprints(load, SQL(sieve, all_fingerprints, VV_FLAG("has_repeats", has_repeats)),
                            draft) &&
           vv_tuning_finish(&load->sql, 0, 0);
}

VvOk vv_load_draft_cache(VvLoad *load) {
    const VvSieving *sieving = &load->sieving;
    const bool was_empty = load->facts.is_empty;
    const bool ids_are_places =
        load->writing == VV_WRITE_FIRST && load->entry.counts.added == load->entry.rows;
    if (sieving->sieve == NULL || !load->delivery->renews_cache || (was_empty && !ids_are_places)) {
        return true;
    }
    g_autoptr(VvCacheDraft) draft =
        vv_cache_draft(load->delivery->cache_path, sieving->seed,
                       load->staging == VV_STAGE_SIEVED ? sieving->cache : NULL);
    if (draft == NULL || (was_empty && !vv_sieve_fingerprint_all(sieving->sieve, draft))) {
        return true;
    }
    VvDigestText stamp;
    if ((!was_empty && !put_staged(load, draft)) || !read_stamp(load, &stamp)) {
        return false;
    }
    vv_cache_seal(draft, stamp);
    load->outcome->cache = g_steal_pointer(&draft);
    return true;
}

void vv_load_close_cache(VvLoad *load) {
    VvSieving *sieving = &load->sieving;
    g_clear_pointer(&sieving->roll, vv_roll_free);
    g_clear_pointer(&sieving->sieve, vv_sieve_free);
    g_clear_pointer(&sieving->cache, vv_cache_close);
    if (sieving->unticked != NULL) {
        g_string_free(sieving->unticked, TRUE);
    }
}
