/* Gives up a file that was refused, or that keeps failing. */
#include "base/text.h"
#include "command/sync/kinds.h"

/* Whether `path` ends in the whole names of `ending`. */
static bool ends_in(const char *path, const char *ending) {
    while (g_str_has_prefix(ending, "./") || g_str_has_prefix(ending, "../")) {
        ending = strchr(ending, '/') + 1;
    }
    const size_t before = strlen(path) - strlen(ending);
    return g_str_has_suffix(path, ending) && (before == 0 || path[before - 1] == '/');
}

static gboolean is_same_file(gconstpointer run, gconstpointer file) {
    return g_str_equal(((const VvRun *)run)->file, file);
}

static bool refuse(const char *given, const GPtrArray *runs, bool is_ambiguous, VarveError *error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (guint i = 0; i < runs->len; i++) {
        g_ptr_array_add(files, (char *)((const VvRun *)runs->pdata[i])->file);
    }
    g_autofree char *listed = vv_join(files, ", ");
    vv_fail(error, VARVE_USAGE, "%s refused or failed file is called %s",
            is_ambiguous ? "more than one" : "no", given);
    return files->len > 0 ? vv_hint(error, "name one of %s", listed)
                          : vv_hint(error, "`varve status` names any that are open");
}

/* Among `open`, the rows of the one file that `given` names: exactly, or else by an ending. */
static GPtrArray *choose(const char *given, GPtrArray *open, VarveError *error) {
    const bool is_exact = g_ptr_array_find_with_equal_func(open, given, is_same_file, NULL);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    bool is_ambiguous = false;
    for (guint i = 0; i < open->len; i++) {
        VvRun *run = open->pdata[i];
        if (is_exact ? is_same_file(run, given)
                     : ends_in(run->file, given) || ends_in(given, run->file)) {
            g_ptr_array_add(chosen, run);
            is_ambiguous |= !is_same_file(chosen->pdata[0], run->file);
        }
    }
    if (chosen->len == 0 || is_ambiguous) {
        refuse(given, is_ambiguous ? chosen : open, is_ambiguous, error);
        return NULL;
    }
    return g_steal_pointer(&chosen);
}

VvOk vv_sync_dismiss(const VvJob *job, GPtrArray *names, VarveError *error) {
    VvLedger *ledger = job->ledger;
    g_autoptr(GArray) runs = vv_runs_standing(ledger->session->engine, ledger->texts, error);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (guint i = 0; runs != NULL && i < runs->len; i++) {
        VvRun *run = &g_array_index(runs, VvRun, i);
        if (run->file != NULL && (names->len == 0 || vv_names_find(names, run->table) >= 0)) {
            g_ptr_array_add(open, run);
        }
    }
    g_autoptr(GPtrArray) chosen =
        runs != NULL ? choose(vv_option_text(job->options, VV_OPT_DISMISS), open, error) : NULL;
    for (guint i = 0; chosen != NULL && i < chosen->len; i++) {
        VvRun run = *(const VvRun *)chosen->pdata[i];
        run.outcome = VV_DISMISSED;
        run.message = run.hint = NULL;
        vv_ledger_note(ledger, run);
        vv_notify(&ledger->session->varve->monitor, VARVE_NOTE, NULL,
                  "%s: %s is given up, unless its content changes", run.table, run.file);
        vv_names_add(names, run.table);
    }
    return chosen != NULL;
}
