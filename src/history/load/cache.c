/* Keeps the sieve's cache in step with the table's open versions: it catches up with the writes
 * that it did not see, and takes in the newest delivery. */
#include <string.h>

#include "history/load/state.h"
#include "history/store/store.h"

/* The columns of the statements that tell the cache something. */
enum { KEY_ID, IS_OPEN, FINGERPRINT };
enum { PATCH_BYTES = 32 }; /* what a draft takes to change one key of its base */

int64_t vv_load_share(const VvLoad *load, VvShare share) {
    return vv_engine_memory(load->sql.engine) / 100 * share;
}

static int64_t most_patches(const VvLoad *load) {
    return vv_load_share(load, VV_KEPT_SHARE) / PATCH_BYTES;
}

static bool has_row_times(const VvLoad *load) {
    return vv_settings_have_row_times(load->settings);
}

/* Whether its rows' fingerprints are to go into the cache. */
static bool is_remembered(const VvLoad *load) {
    return load->delivery->renews_cache && load->facts.is_newest;
}

/* Every write to a table is logged and every definition numbered, each with its microsecond. */
static VvOk read_stamp(const VvLoad *load, int64_t known_at, VvDigestText *stamp) {
    g_autoptr(VarveRows) row =
        vv_sql_row(&load->sql, SQL(sieve, stamp, VV_INT("known_at", known_at)));
    g_autoptr(VvDigest) digest = vv_digest_new();
    for (size_t i = 0; row != NULL && i < varve_rows_width(row); i++) {
        const char *text = varve_rows_text(row, i, NULL);
        vv_digest_add(digest, text != NULL ? text : "", text != NULL ? strlen(text) + 1 : 1);
    }
    *stamp = vv_digest_text(digest);
    return row != NULL;
}

/* Opening */

/* Whether the versions still tell all that has happened since that load. */
static bool can_catch_up(const VvLog *log, int64_t load) {
    for (guint i = 0; i < log->entries->len; i++) {
        const VvLogEntry *entry = vv_log_entry(log, i);
        if (entry->load > load &&
            !g_strv_contains(VV_WORDS("full", "delta", "reload", "undo"), entry->mode)) {
            return false;
        }
    }
    return vv_log_find(log, load) != NULL;
}

static VvOk find_cache(VvLoad *load) {
    VvCache *cache = vv_cache_open(load->delivery->cache_path);
    if (cache == NULL) {
        return true;
    }
    const VvCacheState *state = vv_cache_state(cache);
    VvDigestText stamp = {0};
    const bool may_fit = can_catch_up(load->log, state->load) &&
                         (!has_row_times(load) || state->bound <= load->facts.previous_full);
    const bool done = !may_fit || read_stamp(load, state->load, &stamp);
    if (may_fit && done && memcmp(&stamp, &state->stamp, sizeof stamp) == 0) {
        load->sieving.cache = cache;
    } else {
        vv_cache_close(cache);
    }
    return done;
}

/* Whether a record that was seen before would make the same version again. */
static bool has_fingerprints(const VvLoad *load) {
    const VvTable *table = load->table;
    return load->queried == NULL && load->settings->batch_column == NULL &&
           !vv_settings_may_fill(load->settings) && !vv_table_appends(table) &&
           load->settings->mode != VV_WINDOW &&
           (!table->tracks_source || vv_load_has_one_source(load)) &&
           (table->key_kind != VV_KEY_ALL_COLUMNS || table->brought_by != NULL);
}

/* And whether nothing more is then needed of it than its key's id. The other modes store every row,
 * as a version or an event. */
static bool may_skip_records(const VvLoad *load) {
    const VvMode mode = load->settings->mode;
    return (mode == VV_FULL || (mode == VV_DELTA && !has_row_times(load))) &&
           !vv_load_proposes_key(load);
}

static void start_sieve(VvLoad *load) {
    VvSieving *sieving = &load->sieving;
    sieving->seed = sieving->cache != NULL ? vv_cache_state(sieving->cache)->seed
                                           : (uint64_t)g_random_int() << 32 | g_random_int();
    if (load->facts.is_empty) {
        sieving->draft = vv_cache_draft(load->delivery->cache_path, NULL);
    }
    const VvSieveTerms terms = {.table = load->table,
                                .seed = sieving->seed,
                                .source = load->table->tracks_source ? load->entry.source : NULL,
                                .contract = load->table->tracks_contract ? load->entry.contract : 0,
                                .stated_at = load->entry.stated_at,
                                .draft = sieving->draft};
    sieving->sieve = vv_sieve_new(vv_input_layout(load->input), &terms);
    sieving->listed = g_string_new("");
}

VvOk vv_load_open_cache(VvLoad *load) {
    VvFacts *facts = &load->facts;
    /* A delta that is smaller than the cache is not worth its reading. Nor is a full delivery that
     * is far smaller: the cache has room for every id, and imported ones may have wide gaps. */
    enum { MOST_GROWTH = 64 };
    const int64_t least_bytes =
        facts->last_key_id * (int64_t)sizeof(VvFingerprint) / (load->is_full ? MOST_GROWTH : 1);
    if (load->delivery->cache_path == NULL || !has_fingerprints(load) ||
        !(facts->is_empty || may_skip_records(load)) ||
        !vv_sieve_suits(vv_input_layout(load->input), least_bytes)) {
        return true;
    }
    if (!facts->is_empty && !find_cache(load)) {
        return false;
    }
    facts->has_cache = load->sieving.cache != NULL &&
                       vv_roll_bytes(facts->last_key_id) <= vv_load_share(load, VV_ROLL_SHARE);
    if (facts->has_cache || is_remembered(load)) {
        start_sieve(load);
    }
    return true;
}

/* Catching up */

/* Without a branch, which random digits would mislead. */
static unsigned digit_value(char hex) {
    return (hex & 0xF) + 9 * (hex >> 6);
}

static VvFingerprint fingerprint_in(const VarveRows *rows) {
    size_t length = 0;
    const char *hex =
        varve_rows_width(rows) > FINGERPRINT ? varve_rows_text(rows, FINGERPRINT, &length) : NULL;
    if (hex == NULL || length != 2 * sizeof(VvFingerprint)) {
        return vv_rows_flag(rows, IS_OPEN) ? VV_FINGERPRINT_UNKNOWN : VV_FINGERPRINT_OF_NO_ROW;
    }
    VvFingerprint fingerprint;
    for (size_t i = 0; i < sizeof fingerprint; i++) {
        ((unsigned char *)&fingerprint)[i] =
            (unsigned char)(digit_value(hex[2 * i]) << 4 | digit_value(hex[2 * i + 1]));
    }
    return fingerprint;
}

/* Tells the roll and the draft, as far as there are any, what the query says of each key. */
static VvOk tell(VvLoad *load, VvStatement query, int64_t *keys) {
    const VvSieving *sieving = &load->sieving;
    g_autoptr(VarveRows) rows = vv_sql_stream(&load->sql, query);
    for (*keys = 0; vv_rows_next(rows, load->sql.error); ++*keys) {
        if (sieving->roll != NULL) {
            vv_roll_forget(sieving->roll, vv_rows_int(rows, KEY_ID), vv_rows_flag(rows, IS_OPEN));
        }
        if (sieving->draft != NULL) {
            vv_cache_put(sieving->draft, vv_rows_int(rows, KEY_ID), fingerprint_in(rows));
        }
    }
    return vv_rows_ok(rows);
}

/* Gives up the roll and the draft if they are wrong about too many keys. */
static VvOk forget(VvLoad *load, VvStatement query) {
    int64_t keys = 0;
    const bool done = tell(load, query, &keys);
    if (keys >= most_patches(load)) {
        g_clear_pointer(&load->sieving.roll, vv_roll_free);
        g_clear_pointer(&load->sieving.draft, vv_cache_draft_free);
    }
    return done;
}

/* Of the open versions, or with `is_late` of those that hold at the delivery's time. */
static VvOk forget_outdated(VvLoad *load, bool is_late) {
    return vv_tuning_expect(&load->sql, load->facts.stored_rows) &&
           forget(load, SQL(sieve, outdated, VV_FLAG("is_late", is_late),
                            VV_INT("known_at", vv_cache_state(load->sieving.cache)->load),
                            VV_INT("most", most_patches(load)))) &&
           vv_tuning_finish(&load->sql, 0, 0);
}

static VvOk catch_up(VvLoad *load) {
    const VvFacts *facts = &load->facts;
    const VvCacheState *state = vv_cache_state(load->sieving.cache);
    const bool is_behind =
        vv_log_entry(load->log, load->log->entries->len - 1)->load != state->load;
    const bool has_events = has_row_times(load) && facts->previous_full < state->latest;
    const bool may_correct = !facts->in_order && vv_table_has_policy(load->table, VV_ON_IGNORE);
    return ((!is_behind && facts->is_newest) || forget_outdated(load, !facts->is_newest)) &&
           ((!has_events && !may_correct) ||
            forget(load,
                   SQL(sieve, unsettled, VV_FLAG("has_events", has_events),
                       VV_FLAG("may_correct", may_correct), VV_INT("most", most_patches(load)))));
}

VvOk vv_load_read_roll(VvLoad *load) {
    VvSieving *sieving = &load->sieving;
    const gint64 started = g_get_monotonic_time();
    sieving->roll = vv_cache_read(sieving->cache, load->facts.last_key_id);
    vv_trace(vv_engine_monitor(load->sql.engine), started, "reading the cache", NULL);
    if (sieving->roll == NULL) {
        g_clear_pointer(&sieving->cache, vv_cache_close);
        return true;
    }
    if (is_remembered(load)) {
        sieving->draft = vv_cache_draft(load->delivery->cache_path, sieving->cache);
    }
    /* Or the engine would fill its whole share with the pages that it scans. */
    const int64_t held =
        vv_roll_bytes(load->facts.last_key_id) + vv_load_share(load, VV_KEPT_SHARE);
    return vv_tuning_set_aside(&load->sql, held) && catch_up(load) &&
           (sieving->roll != NULL || vv_tuning_set_aside(&load->sql, 0));
}

/* Renewing */

/* A row's own time that does not count is no event, and so nothing would tell when it comes to. */
static VvOk bound_row_times(const VvLoad *load, VvCacheState *state) {
    VvTime bound = load->facts.previous_full;
    if (load->facts.corrected_load != 0) {
        g_autoptr(VarveRows) row =
            vv_sql_row(&load->sql, SQL(sieve, previous_batch,
                                       VV_INT("corrected_load", load->facts.corrected_load)));
        if (row == NULL) {
            return false;
        }
        bound = MAX(bound, vv_rows_time(row, 0));
    }
    state->bound = MAX(state->bound, bound);
    state->latest = MAX(state->latest, load->entry.stated_at);
    return true;
}

static VvOk put_staged(VvLoad *load, VvCacheState *state) {
    VvSieving *sieving = &load->sieving;
    const VvArgument has_repeats = VV_FLAG("has_repeats", vv_load_is_sifted(load));
    int64_t keys = 0;
    if (sieving->draft != NULL &&
        (load->staging == VV_STAGE_SIEVED || load->entry.rows < most_patches(load))) {
        *state = *vv_cache_state(sieving->cache);
        return tell(load,
                    SQL(sieve, changed_fingerprints, has_repeats,
                        VV_FLAG("is_restated", load->writing == VV_WRITE_STATEMENTS)),
                    &keys);
    }
    g_clear_pointer(&sieving->draft, vv_cache_draft_free);
    sieving->draft = vv_cache_draft(load->delivery->cache_path, NULL);
    return sieving->draft == NULL ||
           (vv_tuning_expect(&load->sql, load->entry.rows) &&
            tell(load, SQL(sieve, all_fingerprints, has_repeats), &keys) &&
            vv_tuning_finish(&load->sql, 0, 0));
}

/* A late delivery may have rewritten every open version, which the next need not find out. */
static VvOk follow_late(VvLoad *load, VvCacheState *state) {
    VvSieving *sieving = &load->sieving;
    *state = *vv_cache_state(sieving->cache);
    sieving->draft = vv_cache_draft(load->delivery->cache_path, sieving->cache);
    return sieving->draft == NULL || forget_outdated(load, false);
}

static VvOk fill_draft(VvLoad *load, VvCacheState *state) {
    if (!load->facts.is_newest) {
        return load->sieving.cache == NULL || follow_late(load, state);
    }
    if (!load->facts.is_empty && !put_staged(load, state)) {
        return false;
    }
    const bool ids_are_places =
        load->writing == VV_WRITE_FIRST && load->entry.counts.added == load->entry.rows;
    if (load->facts.is_empty && !ids_are_places) {
        g_clear_pointer(&load->sieving.draft, vv_cache_draft_free);
    }
    return !has_row_times(load) || bound_row_times(load, state);
}

VvOk vv_load_draft_cache(VvLoad *load) {
    VvSieving *sieving = &load->sieving;
    VvCacheState state = {.seed = sieving->seed, .bound = VV_NO_TIME, .latest = VV_NO_TIME};
    if (sieving->sieve == NULL || !load->delivery->renews_cache) {
        return true;
    }
    if (!fill_draft(load, &state) ||
        (sieving->draft != NULL && !read_stamp(load, load->entry.load, &state.stamp))) {
        return false;
    }
    if (sieving->draft != NULL) {
        state.load = load->entry.load;
        vv_cache_seal(sieving->draft, &state, load->facts.is_empty ? load->entry.rows : -1);
        load->outcome->cache = g_steal_pointer(&sieving->draft);
    }
    return true;
}

void vv_load_close_cache(VvLoad *load) {
    VvSieving *sieving = &load->sieving;
    g_clear_pointer(&sieving->roll, vv_roll_free);
    g_clear_pointer(&sieving->sieve, vv_sieve_free);
    g_clear_pointer(&sieving->draft, vv_cache_draft_free);
    g_clear_pointer(&sieving->cache, vv_cache_close);
    if (sieving->listed != NULL) {
        g_string_free(sieving->listed, TRUE);
    }
}
