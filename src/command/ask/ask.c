#include "command/ask/ask.h"

#include <inttypes.h>

#include "history/ask/ask.h"
#include "history/runs/runs.h"
#include "history/store/store.h"
#include "history/verify/verify.h"
#include "model/contract/contract.h"
#include "publish/contracts/contracts.h"
#include "publish/objects/objects.h"
#include "publish/query/query.h"
#include "publish/styles/styles.h"

typedef struct {
    /* The table as it was at the load in question. */
    VvTable *(*subject)(const VvQuestion *question);
    VarveRows *(*answer)(const VvQuestion *question);
} QuestionKind;

static VarveRows *ask_stored(const VvSession *session, const QuestionKind *kind, const char *name,
                             const char *const *key, VvOptions options, VarveError *error) {
    const VvTable *stored = vv_session_stored_table(session, name, error);
    if (stored == NULL) {
        return NULL;
    }
    g_autoptr(VvScope) named = vv_scope_new(NULL);
    vv_scope_text(named, "table_name", stored->name);
    g_autoptr(VvTable) table =
        kind->subject(&(VvQuestion){{session->engine, named, error}, stored, options, key});
    if (table == NULL) {
        return NULL;
    }
    g_autoptr(VvScope) scope = vv_table_scope(session->engine, table);
    return kind->answer(&(VvQuestion){{session->engine, scope, error}, table, options, key});
}

static VarveRows *ask(Varve *varve, const QuestionKind *kind, const char *name,
                      const char *const *key, VvOptions options, VarveError *error) {
    VvSession *session = vv_session_open(varve, VV_READ, error);
    return session == NULL
               ? NULL
               : vv_session_stream(session, ask_stored(session, kind, name, key, options, error));
}

static bool is_paged(const VvQuestion *question) {
    return vv_options_first(question->options, vv_page_options) != VV_NO_OPTION;
}

/* Takes `query`, which is NULL after a failure. */
static VarveRows *page_by_key(const VvQuestion *question, char *query) {
    g_autofree char *taken = query;
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (guint i = 0; i < question->table->key->len; i++) {
        g_ptr_array_add(order,
                        vv_table_column(question->table, question->table->key->pdata[i])->name);
    }
    if (vv_option_flag(question->options, VV_OPT_EACH)) {
        g_ptr_array_add(order, "_at");
    }
    const VvSql *sql = &question->sql;
    return taken == NULL ? NULL
                         : vv_ask_mark_json(vv_page_rows(sql->engine, taken, order,
                                                         question->options, sql->error),
                                            question->table);
}

static VarveRows *answer_show(const VvQuestion *question) {
    return is_paged(question) ? page_by_key(question, vv_ask_show_query(question))
                              : vv_ask_show(question);
}

/* The latest version that publishes a table of this name, or 0. */
static int64_t last_version_with(const VvModel *model, const char *name) {
    for (guint i = model->contracts->len; i-- > 0;) {
        const VvContract *contract = model->contracts->pdata[i];
        if (vv_contract_table(contract, name) != NULL) {
            return contract->version;
        }
    }
    return 0;
}

static VarveRows *show_published(const VvSession *session, const char *name, VvOptions options,
                                 VarveError *error) {
    VvReading reading = {
        .table = name,
        .structure =
            vv_option_integer(options, VV_OPT_CONTRACT, last_version_with(session->applied, name)),
        .rules = vv_option_integer(options, VV_OPT_RULES, 0),
    };
    /* Times are read in the zone of its first stored table. */
    g_autoptr(GPtrArray) sources = vv_contract_sources(session->applied, &reading);
    g_autoptr(VvTable) in_utc = vv_table_new(name);
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    const VvQuestion question = {{session->engine, scope, error},
                                 sources->len > 0 ? sources->pdata[0] : in_utc,
                                 options,
                                 NULL};
    VvViewpoint viewpoint = {0};
    if (!vv_ask_viewpoint(&question, &viewpoint)) {
        return NULL;
    }
    for (guint i = 1; i < sources->len; i++) {
        if (!vv_horizon_check_question(sources->pdata[i], viewpoint.at, viewpoint.known_at,
                                       error)) {
            return NULL;
        }
    }
    reading.at = viewpoint.at;
    reading.known_at = viewpoint.known_at;
    return vv_contract_rows(session->engine, session->applied, &reading, options, error);
}

static VarveRows *show(const VvSession *session, const char *name, VvOptions options,
                       VarveError *error) {
    const VvModel *model = session->applied;
    if (vv_option_is_given(options, VV_OPT_CONTRACT) || vv_option_is_given(options, VV_OPT_RULES) ||
        (vv_model_table(model, name) == NULL && last_version_with(model, name) > 0)) {
        return show_published(session, name, options, error);
    }
    static const QuestionKind SHOW = {.subject = vv_ask_known_table, .answer = answer_show};
    return ask_stored(session, &SHOW, name, NULL, options, error);
}

VarveRows *vv_command_show(Varve *varve, const char *table, VvOptions options, VarveError *error) {
    VvSession *session = vv_session_open(varve, VV_READ, error);
    return session == NULL ? NULL
                           : vv_session_stream(session, show(session, table, options, error));
}

static VarveRows *answer_history(const VvQuestion *question) {
    return vv_option_is_given(question->options, VV_OPT_STYLE) ? vv_styles_history(question)
                                                               : vv_ask_history(question);
}

VarveRows *vv_command_history(Varve *varve, const char *table, const char *const *key,
                              VvOptions options, VarveError *error) {
    static const QuestionKind HISTORY = {vv_ask_known_table, answer_history};
    return ask(varve, &HISTORY, table, key, options, error);
}

static VarveRows *answer_changes(const VvQuestion *question) {
    return is_paged(question) ? page_by_key(question, vv_ask_changes_query(question))
                              : vv_ask_changes(question);
}

VarveRows *vv_command_changes(Varve *varve, const char *table, VvOptions options,
                              VarveError *error) {
    const QuestionKind changes = {vv_ask_changed_table, vv_option_flag(options, VV_OPT_SUMMARY)
                                                            ? vv_ask_summary
                                                            : answer_changes};
    return ask(varve, &changes, table, NULL, options, error);
}

static VarveRows *answer_errors(const VvQuestion *question) {
    const VvSql *sql = &question->sql;
    g_autofree char *view = g_strconcat(question->table->name, "_errors", NULL);
    vv_scope_qualified(sql->scope, "errors", question->table->schema, view);
    g_autofree char *query = vv_sql_render(sql, SQL(ask, errors));
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    static const char *const ORDER[] = {"_load", "_source", "_line", "_reason", "_record"};
    for (size_t i = 0; i < G_N_ELEMENTS(ORDER); i++) {
        g_ptr_array_add(order, (char *)ORDER[i]);
    }
    return query != NULL ? vv_page_rows(sql->engine, query, order, question->options, sql->error)
                         : NULL;
}

VarveRows *vv_command_errors(Varve *varve, const char *table, VvOptions options,
                             VarveError *error) {
    static const QuestionKind ERRORS = {vv_ask_known_table, answer_errors};
    return ask(varve, &ERRORS, table, NULL, options, error);
}

VarveRows *vv_command_times(Varve *varve, const char *table, VvOptions options, VarveError *error) {
    static const QuestionKind TIMES = {vv_ask_known_table, vv_ask_times};
    return ask(varve, &TIMES, table, NULL, options, error);
}

VarveRows *vv_command_log(Varve *varve, const char *name, VvOptions options, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_open_or_empty(varve, error);
    if (session == NULL) {
        return NULL;
    }
    name = session->is_stand_in ? NULL : name;
    const VvTable *table = name != NULL ? vv_model_need_table(session->applied, name, error) : NULL;
    g_autofree char *query =
        name == NULL || table != NULL
            ? vv_ask_log_query(session->engine, session->applied->format, table, error)
            : NULL;
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_ptr_array_add(order, "load");
    return query != NULL
               ? vv_rows_detach(vv_page_rows(session->engine, query, order, options, error), error)
               : NULL;
}

VarveRows *vv_command_syncs(Varve *varve, VvOptions options, VarveError *error) {
    enum { DEFAULT_SYNCS = 10 };
    g_autoptr(VvSession) session = vv_session_open_or_empty(varve, error);
    const int64_t count = vv_option_integer(options, VV_OPT_LAST, DEFAULT_SYNCS);
    return session != NULL ? vv_runs_list_syncs(session->engine, count, error) : NULL;
}

char *vv_command_revision(Varve *varve, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_open_or_empty(varve, error);
    return session != NULL ? vv_catalogue_revision(session->engine, error) : NULL;
}

VarveRows *vv_command_query(Varve *varve, const char *sql, VarveError *error) {
    VvSession *session = vv_session_open(varve, VV_READ, error);
    return session == NULL
               ? NULL
               : vv_session_stream(session, vv_engine_fetch_untrusted(session->engine, sql, error));
}

static VarveRows *verify_tables(const VvSession *session, const char *name, VarveError *error) {
    const VvTable *only = name != NULL ? vv_model_need_table(session->applied, name, error) : NULL;
    if (name != NULL && only == NULL) {
        return NULL;
    }
    g_autoptr(VarveRows) findings = vv_findings_new();
    int64_t count = 0;
    for (guint i = 0; i < session->applied->tables->len; i++) {
        const VvTable *table = session->applied->tables->pdata[i];
        if ((only == NULL || table == only) && vv_storage_exists(table) &&
            !vv_verify_table(session->engine, table, findings, &count, error)) {
            return NULL;
        }
    }
    if (count > 0) {
        vv_fail(error, VARVE_FAILURE, "the history is damaged: %" PRId64 " %s", count,
                count == 1 ? "finding" : "findings");
        vv_hint(error, "stop loading and keep a copy; if varve_store or varve_meta was edited by "
                       "hand, restore a backup");
    }
    return g_steal_pointer(&findings);
}

VarveRows *vv_command_verify(Varve *varve, const char *table, VarveError *error) {
    g_autoptr(VvSession) session = vv_session_open(varve, VV_READ, error);
    return session != NULL ? verify_tables(session, table, error) : NULL;
}

VarveRows *vv_command_objects(Varve *varve, const char *name, const int64_t *versions,
                              VarveError *error) {
    g_autoptr(VvSession) session = vv_session_open_or_empty(varve, error);
    if (session == NULL) {
        return NULL;
    }
    if (name == NULL) {
        return vv_objects_list(session->engine, error);
    }
    return versions == NULL
               ? vv_objects_versions(session->engine, name, error)
               : vv_objects_diff(session->engine, name, versions[0], versions[1], error);
}
