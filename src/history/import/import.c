#include "history/import/import.h"

#include <inttypes.h>

#include "history/erase/suppress.h"
#include "history/import/steps.h"
#include "history/store/storage.h"
#include "history/store/table_scope.h"
#include "history/store/tuning.h"

/* The columns of sql/import/summary.sql. */
enum { VERSIONS, OFFERED, EARLIEST, LATEST, KEEPS_ROW_IDS, LAST_GIVEN_ID };

static VvOk check_table_is_empty(const VvLog *log, const VvTable *table, VarveError *error) {
    for (guint i = log->entries->len; i-- > 0;) {
        const VvLogEntry *past = vv_log_entry(log, i);
        if (vv_entry_stands(log, past)) {
            vv_fail(error, VARVE_REFUSED, "%s has a history already: load %" PRId64 " stands",
                    table->name, past->load);
            return vv_hint(error, "import into a new table, or undo this one's loads first");
        }
    }
    return true;
}

static char *source_of(const VvImportRequest *request) {
    return request->source != NULL ? g_strdup(request->source) : vv_file_label(request->path);
}

static char *column_numbers(const VvImport *import) {
    GString *numbers = g_string_new("");
    for (guint i = 0; i < import->table->columns->len; i++) {
        const VvColumn *column = import->table->columns->pdata[i];
        if (column->stored != NULL &&
            vv_input_has_column(import->input, vv_table_column(import->file_table, column->name))) {
            g_string_append_printf(numbers, "%s%d", numbers->len > 0 ? "," : "", column->number);
        }
    }
    return g_string_free(numbers, FALSE);
}

static void describe_import(VvImport *import) {
    VvScope *scope = vv_table_scope(import->sql.engine, import->table);
    import->sql.scope = scope;
    vv_scope_int(scope, "load", import->entry.load);
    vv_scope_int(scope, "last_row_id", import->entry.last_row_id);
    vv_scope_int(scope, "shown", VV_IMPORT_PROBLEMS_SHOWN);
    vv_scope_text(scope, "source", import->entry.source);
    vv_scope_sql(scope, "input", vv_input_relation(import->input));
    vv_scope_flag(scope, "is_first", false);
    vv_scope_flag(scope, "is_sieved", false);
    vv_scope_flag(scope, "by_day", import->table->by_day);
    vv_import_describe_columns(import);
}

static VvOk stage(VvImport *import, const VvLog *log) {
    bool staged = vv_sql_bring(&import->sql, SQL(import, stage), &import->entry.rows);
    return vv_input_check(import->input, import->sql.error) && staged &&
           vv_suppress(&import->sql, log, &import->entry.suppressed) &&
           vv_import_check_rows(import);
}

static VvOk build_timeline(const VvImport *import) {
    const VvSql *sql = &import->sql;
    return vv_sql_run(sql, SQL(load, add_keys)) && vv_sql_make(sql, SQL(import, spans), NULL) &&
           vv_import_check_overlaps(import) &&
           (!import->table->by_day || vv_sql_make(sql, SQL(import, midnights), NULL)) &&
           vv_sql_make(sql, SQL(import, timeline), NULL);
}

static void tell_outcome(const VvImport *import, int64_t versions, int64_t dropped) {
    VvMonitor *monitor = vv_engine_monitor(import->sql.engine);
    const VvLogEntry *entry = &import->entry;
    vv_notify(monitor, VARVE_NOTE, NULL, "%s holds %" PRId64 " version%s, from %s to %s",
              import->name, versions, versions == 1 ? "" : "s",
              vv_time_text(entry->earliest_at).text, vv_time_text(entry->latest_at).text);
    if (dropped > 0) {
        vv_notify(monitor, VARVE_NOTE, NULL, "dropped %" PRId64 " empty version%s", dropped,
                  dropped == 1 ? ", which ends where it starts" : "s, which end where they start");
    }
    if (entry->latest_at > vv_time_now() + VV_DAY) {
        vv_notify(monitor, VARVE_WARNING,
                  "if that date means \"still open\", undo the import and empty it in the file",
                  "%s speaks of %s, more than a day ahead, and no load can be dated before that",
                  import->name, vv_time_text(entry->latest_at).text);
    }
}

static VvOk write_versions(VvImport *import) {
    const VvSql *sql = &import->sql;
    VvLogEntry *entry = &import->entry;
    g_autoptr(VarveRows) summary = vv_sql_row(sql, SQL(import, summary));
    if (summary == NULL) {
        return false;
    }
    int64_t versions = vv_rows_int(summary, VERSIONS);
    if (versions == 0) {
        vv_fail(sql->error, VARVE_REFUSED, "%s holds no version to import", import->name);
        return vv_hint(sql->error, "check the export, or start the table with `varve load`");
    }
    bool keeps_row_ids = vv_rows_flag(summary, KEEPS_ROW_IDS);
    entry->versions = versions;
    entry->earliest_at = vv_rows_time(summary, EARLIEST);
    entry->delivered_at = entry->stated_at = entry->latest_at = vv_rows_time(summary, LATEST);
    entry->last_row_id =
        keeps_row_ids ? vv_rows_int(summary, LAST_GIVEN_ID) : entry->last_row_id + versions;
    vv_scope_flag(sql->scope, "keeps_row_ids", keeps_row_ids);
    vv_scope_time(sql->scope, "at", entry->stated_at);
    if (!vv_sql_run(sql, SQL(import, insert)) || !vv_sql_run(sql, SQL(import, add_delivery))) {
        return false;
    }
    tell_outcome(import, versions, vv_rows_int(summary, OFFERED) - versions);
    if (!keeps_row_ids && import->style.by_role[VV_ROLE_ROW_ID] != NULL) {
        vv_notify(vv_engine_monitor(sql->engine), VARVE_WARNING, NULL,
                  "the row ids in %s are missing, repeated or used before; the versions got new "
                  "ones",
                  import->name);
    }
    return true;
}

static VvOk run_steps(VvImport *import, const VvLog *log, const VvTable *applied,
                      bool *table_changed) {
    const VvSql *sql = &import->sql;
    if (!vv_import_bind(import) ||
        !vv_storage_sync(sql->engine, applied, import->table, table_changed, sql->error)) {
        return false;
    }
    g_autofree char *source = source_of(import->request);
    g_autofree char *numbers = column_numbers(import);
    VvLogEntry *entry = &import->entry;
    entry->mode = "import";
    entry->source = source;
    entry->column_numbers = numbers;
    entry->digest = vv_input_digest(import->input);
    describe_import(import);
    return stage(import, log) && vv_tuning_expect(sql, entry->rows) && build_timeline(import) &&
           write_versions(import) && vv_tuning_finish(sql, entry->rows, 0) &&
           vv_log_count_changes(sql, entry) && vv_log_append(sql, entry);
}

VvOk vv_import(VvEngine *engine, const VvTable *applied, VvTable *table,
               const VvImportRequest *request, VvLoadOutcome *outcome, VarveError *error) {
    g_autoptr(VvLog) log = vv_log_read(engine, table->name, error);
    if (log == NULL || !check_table_is_empty(log, table, error)) {
        return false;
    }
    const char *paths[] = {request->path, NULL};
    VvImport import = {
        .sql = {engine, NULL, error},
        .request = request,
        .name = g_str_equal(request->path, "-") ? "standard input" : request->path,
        .table = table,
        .input = request->extract != NULL
                     ? vv_input_open_extract(engine, request->extract, error)
                     : vv_input_open_for(engine, table, paths, request->options, error),
        .style.all = g_ptr_array_new(),
        .entry = vv_log_start_entry(log),
    };
    *outcome = (VvLoadOutcome){.load = import.entry.load};
    bool done = import.input != NULL && run_steps(&import, log, applied, &outcome->table_changed);
    vv_scope_free(import.sql.scope);
    vv_input_close(import.input);
    vv_table_free(import.file_table);
    g_ptr_array_unref(import.style.all);
    return done;
}
