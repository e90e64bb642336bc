/* Keeps the sieve's cache in step with a table's open versions. */
#include <string.h>

#include "history/load/steps.h"
#include "history/store/tuning.h"

/* The columns of sql/sieve/prints.sql. */
enum { KEY_ID, IS_OPEN, PRINT };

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
    VvLayout *layout = vv_input_layout(load->input);
    if (load->delivery->cache_path == NULL || !vv_sieve_suits(layout)) {
        return true;
    }
    if (load->log->entries->len > 0) {
        VvDigestText stamp;
        if (!read_stamp(load, &stamp)) {
            return false;
        }
        load->cache = vv_cache_open(load->delivery->cache_path, stamp);
        vv_scope_flag(load->sql.scope, "has_prints", true);
    }
    load->seed = load->cache != NULL ? vv_cache_seed(load->cache)
                                     : (uint64_t)g_random_int() << 32 | g_random_int();
    load->sieve = vv_sieve_new(layout, load->table, load->seed);
    return true;
}

static VvPrint print_in(const VarveRows *rows) {
    size_t length = 0;
    const char *hex = varve_rows_text(rows, PRINT, &length);
    if (hex == NULL || length != 2 * sizeof(VvPrint)) {
        return vv_rows_flag(rows, IS_OPEN) ? VV_PRINT_UNKNOWN : VV_PRINT_OF_NO_ROW;
    }
    VvPrint print;
    for (size_t i = 0; i < sizeof print; i++) {
        ((unsigned char *)&print)[i] = (unsigned char)(g_ascii_xdigit_value(hex[2 * i]) << 4 |
                                                       g_ascii_xdigit_value(hex[2 * i + 1]));
    }
    return print;
}

static VvOk put_staged_prints(const VvLoad *load, VvCacheDraft *draft) {
    const VvSql *sql = &load->sql;
    if (!load->is_sieved && !vv_tuning_expect(sql, load->entry.rows)) {
        return false;
    }
    g_autoptr(VarveRows) rows = vv_sql_stream(sql, SQL(sieve, prints));
    while (rows != NULL && varve_rows_next(rows, sql->error)) {
        VvPrint print = print_in(rows);
        vv_cache_put(draft, vv_rows_int(rows, KEY_ID), &print, 1);
    }
    return sql->error->status == VARVE_OK && (load->is_sieved || vv_tuning_finish(sql, 0, 0));
}

VvOk vv_load_draft_cache(const VvLoad *load, VvCacheDraft **out) {
    const VvLogEntry *entry = &load->entry;
    bool was_empty = load->log->entries->len == 0;
    bool ids_are_places = load->is_first && entry->counts.added == entry->rows;
    if (load->sieve == NULL || !load->delivery->renews_cache || (was_empty && !ids_are_places)) {
        return true;
    }
    g_autoptr(VvCacheDraft) draft = vv_cache_draft(load->delivery->cache_path, load->seed,
                                                   load->is_sieved ? load->cache : NULL);
    if (draft == NULL || (was_empty && !vv_sieve_print_all(load->sieve, draft))) {
        return true;
    }
    VvDigestText stamp;
    if ((!was_empty && !put_staged_prints(load, draft)) || !read_stamp(load, &stamp)) {
        return false;
    }
    vv_cache_seal(draft, stamp);
    *out = g_steal_pointer(&draft);
    return true;
}
