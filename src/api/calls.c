/* The calls of varve.h that do work. Each checks its arguments and runs one command. */
#include "base/text.h"
#include "command/apply/apply.h"
#include "command/ask/ask.h"
#include "command/copy/copy.h"
#include "command/describe/describe.h"
#include "command/erase/erase.h"
#include "command/import/import.h"
#include "command/init/init.h"
#include "command/load/load.h"
#include "command/maintain/maintain.h"
#include "command/repair/repair.h"
#include "command/snapshot/snapshot.h"
#include "command/status/status.h"
#include "command/sync/sync.h"
#include "command/undo/undo.h"

/* Every call starts by forgetting the last one's error, and an interrupt that came after it. */
static void reset(Varve *varve, VarveError *error) {
    vv_error_clear(error);
    atomic_store(&varve->monitor.interrupted, false);
}

static VvOk start(Varve *varve, VvOptions options, const VvOption *known, VarveError *error) {
    reset(varve, error);
    return vv_options_check(options, known, error);
}

/* A command may give rows and fail too, so the status is the error's. `out` may be NULL. */
static VarveStatus give_rows(VarveRows *rows, VarveRows **out, const VarveError *error) {
    if (out != NULL) {
        *out = rows;
    } else {
        varve_rows_free(rows);
    }
    return error->status;
}

/* GLib allocates with malloc, so the caller may use free. */
static VarveStatus give_text(char *text, char **out, const VarveError *error) {
    if (out != NULL) {
        *out = text;
    } else {
        g_free(text);
    }
    return error->status;
}

static bool refuse(VarveError *error, const char *message, const char *hint) {
    vv_fail(error, VARVE_USAGE, "%s", message);
    return vv_hint(error, "%s", hint);
}

static const char *or_empty(const char *name) {
    return name != NULL ? name : "";
}

VarveStatus varve_load(Varve *varve, const char *table, const char *const *files,
                       const char *const *options, VarveRows **report, VarveError *error) {
    const bool ok = start(varve, options, vv_load_options, error);
    return give_rows(ok ? vv_command_load(varve, table, files, NULL, options, error) : NULL, report,
                     error);
}

static VvOk check_stream(const struct ArrowArrayStream *stream, VarveError *error) {
    return (stream != NULL && stream->release != NULL) ||
           refuse(error, "the Arrow stream has been released", "a stream can be read only once");
}

static void release_stream(struct ArrowArrayStream *stream) {
    if (stream != NULL && stream->release != NULL) {
        stream->release(stream);
    }
}

VarveStatus varve_load_arrow(Varve *varve, const char *table, struct ArrowArrayStream *stream,
                             const char *const *options, VarveRows **report, VarveError *error) {
    const bool ok = start(varve, options, vv_load_options, error) && check_stream(stream, error);
    VarveRows *rows = ok ? vv_command_load(varve, table, NULL, stream, options, error) : NULL;
    release_stream(stream);
    return give_rows(rows, report, error);
}

VarveStatus varve_sync(Varve *varve, const char *const *names, const char *const *options,
                       VarveRows **report, VarveError *error) {
    const bool ok = start(varve, options, vv_sync_options, error);
    return give_rows(ok ? vv_command_sync(varve, names, options, error) : NULL, report, error);
}

VarveStatus varve_status(Varve *varve, const char *table, const char *const *options,
                         VarveRows **rows, VarveError *error) {
    const bool ok = start(varve, options, vv_status_options, error);
    return give_rows(ok ? vv_command_status(varve, table, options, error) : NULL, rows, error);
}

VarveStatus varve_undo(Varve *varve, const char *table, const char *const *options,
                       VarveRows **report, VarveError *error) {
    const bool ok = start(varve, options, vv_undo_options, error);
    return give_rows(ok ? vv_command_undo(varve, table, options, error) : NULL, report, error);
}

static VvOk check_erasure(const char *const *key, VvOptions options, VarveError *error) {
    const bool has_column = vv_option_is_given(options, VV_OPT_COLUMN);
    const int subjects =
        (key != NULL && key[0] != NULL) + has_column + vv_option_is_given(options, VV_OPT_KEYS);
    if (subjects != 1) {
        return refuse(error,
                      subjects == 0 ? "an erasure needs a key"
                                    : "an erasure takes a key, --keys or --column, but only one",
                      "give one value per key column, or --keys FILE, or --column NAME");
    }
    if (!vv_option_flag(options, VV_OPT_CASCADE)) {
        return true;
    }
    if (has_column) {
        return refuse(error, "--cascade does not go with --column",
                      "erase the column from each table that has it");
    }
    return !vv_option_flag(options, VV_OPT_LIFT) ||
           refuse(error, "--cascade does not go with --lift",
                  "--lift alone lets new rows refer to the key again; lift the other tables' "
                  "erased keys in those tables");
}

VarveStatus varve_erase(Varve *varve, const char *table, const char *const *key,
                        const char *const *options, VarveRows **report, VarveError *error) {
    const bool ok =
        start(varve, options, vv_erase_options, error) && check_erasure(key, options, error);
    return give_rows(ok ? vv_command_erase(varve, table, key, options, error) : NULL, report,
                     error);
}

VarveStatus varve_drop(Varve *varve, const char *table, const char *const *options,
                       VarveRows **report, VarveError *error) {
    const bool ok = start(varve, options, vv_drop_options, error);
    return give_rows(ok ? vv_command_drop(varve, or_empty(table), options, error) : NULL, report,
                     error);
}

VarveStatus varve_rename(Varve *varve, const char *table, const char *new_name,
                         const char *const *options, VarveRows **report, VarveError *error) {
    const bool ok = start(varve, options, vv_rename_options, error);
    return give_rows(
        ok ? vv_command_rename(varve, or_empty(table), or_empty(new_name), options, error) : NULL,
        report, error);
}

VarveStatus varve_rebuild(Varve *varve, const char *table, const char *const *options,
                          VarveRows **report, VarveError *error) {
    const bool ok = start(varve, options, vv_rebuild_options, error);
    return give_rows(ok ? vv_command_rebuild(varve, table, options, error) : NULL, report, error);
}

VarveStatus varve_prune(Varve *varve, const char *table, const char *const *options,
                        VarveRows **report, VarveError *error) {
    const bool ok = start(varve, options, vv_prune_options, error);
    return give_rows(ok ? vv_command_prune(varve, table, options, error) : NULL, report, error);
}

VarveStatus varve_maintain(Varve *varve, const char *const *tables, const char *const *options,
                           VarveRows **report, VarveError *error) {
    const bool ok = start(varve, options, vv_maintain_options, error);
    return give_rows(ok ? vv_command_maintain(varve, tables, options, error) : NULL, report, error);
}

VarveStatus varve_copy(Varve *varve, const char *const *options, VarveRows **report,
                       VarveError *error) {
    const bool ok = start(varve, options, vv_copy_options, error) &&
                    (vv_option_is_given(options, VV_OPT_TO) ||
                     refuse(error, "a copy needs a place to go",
                            "pass --to with the path of a new file, or the URL of a database"));
    return give_rows(ok ? vv_command_copy(varve, options, error) : NULL, report, error);
}

static VvOk check_import(VvOptions options, VarveError *error) {
    return vv_option_is_given(options, VV_OPT_STYLE) ||
           refuse(error, "an import needs to know which tool kept the history",
                  "pass --style yres, wherescape, vault, bragi or dbt");
}

VarveStatus varve_import(Varve *varve, const char *table, const char *file,
                         const char *const *options, VarveRows **report, VarveError *error) {
    const bool ok = start(varve, options, vv_import_options, error) && check_import(options, error);
    return give_rows(ok ? vv_command_import(varve, table, file, NULL, options, error) : NULL,
                     report, error);
}

VarveStatus varve_import_arrow(Varve *varve, const char *table, struct ArrowArrayStream *stream,
                               const char *const *options, VarveRows **report, VarveError *error) {
    const bool ok = start(varve, options, vv_import_options, error) &&
                    check_import(options, error) && check_stream(stream, error);
    VarveRows *rows = ok ? vv_command_import(varve, table, NULL, stream, options, error) : NULL;
    release_stream(stream);
    return give_rows(rows, report, error);
}

VarveStatus varve_apply(Varve *varve, const char *const *options, VarveRows **plan,
                        VarveError *error) {
    const bool ok = start(varve, options, vv_apply_options, error);
    return give_rows(ok ? vv_command_apply(varve, options, error) : NULL, plan, error);
}

VarveStatus varve_init(Varve *varve, const char *const *files, const char *const *options,
                       char **yaml, VarveError *error) {
    const bool ok = start(varve, options, vv_init_options, error) &&
                    ((files != NULL && files[0] != NULL) ||
                     refuse(error, "there is no file to examine", "name one or more extracts"));
    return give_text(ok ? vv_command_init(varve, files, options, error) : NULL, yaml, error);
}

/* `fixed` are the options that do not go with a snapshot, and `own` a switch that needs one. */
static VvOk check_snapshot_reading(VvOptions options, const VvOption *fixed, VvOption own,
                                   VarveError *error) {
    const VvOption given = vv_options_first(options, fixed);
    if (!vv_option_is_given(options, VV_OPT_SNAPSHOT)) {
        if (!vv_option_flag(options, own)) {
            return true;
        }
        vv_fail(error, VARVE_USAGE, "--%s needs --snapshot", vv_option_name(own));
        return vv_hint(error, "`varve snapshot list` gives their numbers");
    }
    if (given == VV_NO_OPTION) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "--snapshot does not go with --%s", vv_option_name(given));
    return vv_hint(error, "a snapshot fixes its times, contract and rules; "
                          "`varve snapshot list` shows them");
}

VarveStatus varve_show(Varve *varve, const char *table, const char *const *options,
                       VarveRows **rows, VarveError *error) {
    const VvOption *fixed =
        VV_OPTION_LIST(VV_OPT_AT, VV_OPT_KNOWN_AT, VV_OPT_CONTRACT, VV_OPT_RULES);
    if (!check_snapshot_reading(options, fixed, VV_OPT_RESTATED, error) ||
        !start(varve, options, vv_show_options, error)) {
        return give_rows(NULL, rows, error);
    }
    table = or_empty(table);
    return give_rows(vv_option_is_given(options, VV_OPT_SNAPSHOT)
                         ? vv_command_snapshot_show(varve, table, options, error)
                         : vv_command_show(varve, table, options, error),
                     rows, error);
}

VarveStatus varve_history(Varve *varve, const char *table, const char *const *key,
                          const char *const *options, VarveRows **rows, VarveError *error) {
    const bool ok = start(varve, options, vv_history_options, error);
    return give_rows(ok ? vv_command_history(varve, table, key, options, error) : NULL, rows,
                     error);
}

/* While the switch `kind` is on, only the options `left` go with it. */
static VvOk check_kind(VvOptions options, VvOption kind, const VvOption *left, VarveError *error) {
    for (VvOptions given = options; vv_option_flag(options, kind) && *given != NULL; given += 2) {
        if (vv_option_find(left, *given) == VV_NO_OPTION) {
            vv_fail(error, VARVE_USAGE, "--%s does not go with --%s", *given, vv_option_name(kind));
            return vv_hint(error, "leave out one of them");
        }
    }
    return true;
}

VarveStatus varve_changes(Varve *varve, const char *table, const char *const *options,
                          VarveRows **rows, VarveError *error) {
    const VvOption *fixed = VV_OPTION_LIST(VV_OPT_FROM, VV_OPT_TO, VV_OPT_LOAD, VV_OPT_EACH);
    if (!check_snapshot_reading(options, fixed, VV_OPT_BY_LOAD, error) ||
        !start(varve, options, vv_changes_options, error) ||
        !check_kind(options, VV_OPT_BY_LOAD, vv_causes_options, error) ||
        !check_kind(options, VV_OPT_SUMMARY, vv_summary_options, error)) {
        return give_rows(NULL, rows, error);
    }
    return give_rows(vv_option_is_given(options, VV_OPT_SNAPSHOT)
                         ? vv_command_snapshot_changes(varve, or_empty(table), options, error)
                         : vv_command_changes(varve, table, options, error),
                     rows, error);
}

VarveStatus varve_times(Varve *varve, const char *table, const char *const *options,
                        VarveRows **rows, VarveError *error) {
    const bool ok = start(varve, options, vv_times_options, error);
    return give_rows(ok ? vv_command_times(varve, table, options, error) : NULL, rows, error);
}

VarveStatus varve_errors(Varve *varve, const char *table, const char *const *options,
                         VarveRows **rows, VarveError *error) {
    const bool ok = start(varve, options, vv_page_options, error);
    return give_rows(ok ? vv_command_errors(varve, table, options, error) : NULL, rows, error);
}

VarveStatus varve_tables(Varve *varve, VarveRows **rows, VarveError *error) {
    reset(varve, error);
    return give_rows(vv_command_tables(varve, error), rows, error);
}

VarveStatus varve_contracts(Varve *varve, VarveRows **rows, VarveError *error) {
    reset(varve, error);
    return give_rows(vv_command_contracts(varve, error), rows, error);
}

VarveStatus varve_lineage(Varve *varve, VarveRows **rows, VarveError *error) {
    reset(varve, error);
    return give_rows(vv_command_lineage(varve, error), rows, error);
}

VarveStatus varve_log(Varve *varve, const char *table, VarveRows **rows, VarveError *error) {
    return varve_log_page(varve, table, NULL, rows, error);
}

VarveStatus varve_log_page(Varve *varve, const char *table, const char *const *options,
                           VarveRows **rows, VarveError *error) {
    const bool ok = start(varve, options, vv_page_options, error);
    return give_rows(ok ? vv_command_log(varve, table, options, error) : NULL, rows, error);
}

VarveStatus varve_syncs(Varve *varve, const char *const *options, VarveRows **rows,
                        VarveError *error) {
    const bool ok = start(varve, options, vv_syncs_options, error);
    return give_rows(ok ? vv_command_syncs(varve, options, error) : NULL, rows, error);
}

VarveStatus varve_revision(Varve *varve, char **revision, VarveError *error) {
    reset(varve, error);
    return give_text(vv_command_revision(varve, error), revision, error);
}

VarveStatus varve_query(Varve *varve, const char *sql, VarveRows **rows, VarveError *error) {
    reset(varve, error);
    return give_rows(vv_command_query(varve, sql, error), rows, error);
}

VarveStatus varve_verify(Varve *varve, const char *table, VarveRows **findings, VarveError *error) {
    reset(varve, error);
    return give_rows(vv_command_verify(varve, table, error), findings, error);
}

static VvOk parse_versions(const char *text, int64_t versions[2], VarveError *error) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    if (g_strv_length(words) == 2 &&
        g_ascii_string_to_signed(words[0], 10, 0, G_MAXINT64, &versions[0], NULL) &&
        g_ascii_string_to_signed(words[1], 10, 0, G_MAXINT64, &versions[1], NULL)) {
        return true;
    }
    g_autofree char *shown = vv_excerpt(text, -1);
    vv_fail(error, VARVE_USAGE, "--diff needs two version numbers, not %s", shown);
    return vv_hint(error, "write `varve objects NAME --diff 1 2`");
}

static VvOk check_diff(const char *name, const char *diff, int64_t versions[2], VarveError *error) {
    if (!parse_versions(diff, versions, error)) {
        return false;
    }
    if (name == NULL) {
        vv_fail(error, VARVE_USAGE, "--diff needs the name of an object");
        return vv_hint(error, "write `varve objects NAME --diff %s`", diff);
    }
    return true;
}

VarveStatus varve_objects(Varve *varve, const char *name, const char *const *options,
                          VarveRows **rows, VarveError *error) {
    const char *diff = vv_option_text(options, VV_OPT_DIFF);
    int64_t versions[2] = {0};
    const bool ok = start(varve, options, vv_objects_options, error) &&
                    (diff == NULL || check_diff(name, diff, versions, error));
    return give_rows(ok ? vv_command_objects(varve, name, diff != NULL ? versions : NULL, error)
                        : NULL,
                     rows, error);
}

VarveStatus varve_model(Varve *varve, char **yaml, VarveError *error) {
    reset(varve, error);
    return give_text(vv_command_model(varve, error), yaml, error);
}

VarveStatus varve_model_for(Varve *varve, const char *tool, char **yaml, VarveError *error) {
    const bool ok = start(varve, VV_WORDS(vv_option_name(VV_OPT_FOR), tool != NULL ? tool : ""),
                          VV_OPTION_LIST(VV_OPT_FOR), error);
    return give_text(ok ? vv_command_dbt_sources(varve, error) : NULL, yaml, error);
}

VarveStatus varve_sql(Varve *varve, const char *table, const char *const *options, char **sql,
                      VarveError *error) {
    const bool ok = start(varve, options, vv_sql_options, error);
    return give_text(ok ? vv_command_sql(varve, table, options, error) : NULL, sql, error);
}

VarveStatus varve_snapshot_create(Varve *varve, const char *const *options, VarveRows **report,
                                  VarveError *error) {
    const bool ok = start(varve, options, vv_snapshot_options, error);
    return give_rows(ok ? vv_command_snapshot_create(varve, options, error) : NULL, report, error);
}

VarveStatus varve_snapshot_drop(Varve *varve, const char *snapshot, const char *const *options,
                                VarveRows **report, VarveError *error) {
    const bool ok = start(varve, options, vv_drop_options, error) &&
                    (snapshot != NULL || refuse(error, "which snapshot is to be dropped?",
                                                "`varve snapshot list` gives their numbers"));
    return give_rows(ok ? vv_command_snapshot_drop(varve, snapshot, options, error) : NULL, report,
                     error);
}

VarveStatus varve_snapshot_list(Varve *varve, const char *snapshot, VarveRows **rows,
                                VarveError *error) {
    reset(varve, error);
    return give_rows(vv_command_snapshot_list(varve, snapshot, error), rows, error);
}

VarveStatus varve_snapshot_verify(Varve *varve, const char *snapshot, VarveRows **findings,
                                  VarveError *error) {
    reset(varve, error);
    return give_rows(vv_command_snapshot_verify(varve, snapshot, error), findings, error);
}
