#include "web/routes.h"

#include <string.h>

#include "base/options.h"
#include "base/rows.h"
#include "base/text.h"
#include "web/download.h"

#define DEFAULT_LIMIT "100"
enum { MOST_ROWS = 10000 };

struct Route {
    const char *path;
    VarveStatus (*call)(Varve *varve, const Request *request, VarveRows **rows, VarveError *error);
    const VvOption *options; /* the parameters beside the subject and "format"; or NULL */
    const char *subject;     /* the parameter that gives the call's argument, or NULL */
    bool needs_subject;
    VvOption bound; /* the option that keeps its JSON from holding a whole table, if it needs one */
    bool is_slow;   /* it reads every row */
};

static VvOptions options_of(const Request *request) {
    return (VvOptions)request->options->pdata;
}

static VarveStatus tables(Varve *varve, G_GNUC_UNUSED const Request *request, VarveRows **rows,
                          VarveError *error) {
    return varve_tables(varve, rows, error);
}

static VarveStatus loads(Varve *varve, const Request *request, VarveRows **rows,
                         VarveError *error) {
    return varve_log_page(varve, request->subject, options_of(request), rows, error);
}

static VarveStatus show(Varve *varve, const Request *request, VarveRows **rows, VarveError *error) {
    return varve_show(varve, request->subject, options_of(request), rows, error);
}

static VarveStatus history(Varve *varve, const Request *request, VarveRows **rows,
                           VarveError *error) {
    return varve_history(varve, request->subject, (const char *const *)request->key->pdata,
                         options_of(request), rows, error);
}

static VarveStatus changes(Varve *varve, const Request *request, VarveRows **rows,
                           VarveError *error) {
    return varve_changes(varve, request->subject, options_of(request), rows, error);
}

static VarveStatus errors(Varve *varve, const Request *request, VarveRows **rows,
                          VarveError *error) {
    return varve_errors(varve, request->subject, options_of(request), rows, error);
}

static VarveStatus contracts(Varve *varve, G_GNUC_UNUSED const Request *request, VarveRows **rows,
                             VarveError *error) {
    return varve_contracts(varve, rows, error);
}

static VarveStatus snapshots(Varve *varve, const Request *request, VarveRows **rows,
                             VarveError *error) {
    return varve_snapshot_list(varve, request->subject, rows, error);
}

static VarveStatus objects(Varve *varve, const Request *request, VarveRows **rows,
                           VarveError *error) {
    return varve_objects(varve, request->subject, options_of(request), rows, error);
}

static VarveStatus times(Varve *varve, const Request *request, VarveRows **rows,
                         VarveError *error) {
    return varve_times(varve, request->subject, options_of(request), rows, error);
}

static VarveStatus status(Varve *varve, const Request *request, VarveRows **rows,
                          VarveError *error) {
    return varve_status(varve, request->subject, options_of(request), rows, error);
}

static VarveStatus syncs(Varve *varve, const Request *request, VarveRows **rows,
                         VarveError *error) {
    return varve_syncs(varve, options_of(request), rows, error);
}

static VarveStatus lineage(Varve *varve, G_GNUC_UNUSED const Request *request, VarveRows **rows,
                           VarveError *error) {
    return varve_lineage(varve, rows, error);
}

static VarveStatus findings(Varve *varve, const Request *request, VarveRows **rows,
                            VarveError *error) {
    return varve_snapshot_verify(varve, request->subject, rows, error);
}

static VarveStatus revision(Varve *varve, G_GNUC_UNUSED const Request *request, VarveRows **rows,
                            VarveError *error) {
    g_autofree char *text = NULL;
    if (varve_revision(varve, &text, error) == VARVE_OK) {
        *rows = vv_rows_in_memory();
        vv_rows_add_column(*rows, "revision", (VvType){.kind = VARVE_TEXT});
        vv_rows_add(*rows, VV_WORDS(text));
    }
    return error->status;
}

static const Route ROUTES[] = {
    {"/api/revision", .call = revision},
    {"/api/status", status, vv_status_options, .subject = "table"},
    {"/api/syncs", syncs, vv_syncs_options, .bound = VV_OPT_LAST},
    {"/api/tables", .call = tables},
    {"/api/lineage", .call = lineage},
    {"/api/log", loads, vv_page_options, .subject = "table"},
    {"/api/times", times, vv_times_options, "table", true, .bound = VV_OPT_SAMPLE},
    {"/api/show", show, vv_show_options, "table", true, .bound = VV_OPT_LIMIT},
    {"/api/history", history, VV_OPTION_LIST(VV_OPT_KEY, VV_OPT_KNOWN_AT, VV_OPT_NULL_AS), "table",
     .needs_subject = true},
    {"/api/changes", changes, vv_changes_options, "table", true, .bound = VV_OPT_LIMIT},
    {"/api/errors", errors, vv_page_options, "table", true, .bound = VV_OPT_LIMIT},
    {"/api/contracts", .call = contracts},
    {"/api/snapshots", snapshots, .subject = "snapshot"},
    {"/api/snapshot-findings", findings, .subject = "snapshot", .is_slow = true},
    {"/api/objects", objects, vv_objects_options, .subject = "name"},
};

static VvOption find_option(const Route *route, const char *name) {
    return route->options != NULL ? vv_option_find(route->options, name) : VV_NO_OPTION;
}

static bool takes(const Route *route, VvOption option) {
    return find_option(route, vv_option_name(option)) == option;
}

const Route *route_find(const char *path) {
    for (size_t i = 0; i < G_N_ELEMENTS(ROUTES); i++) {
        if (g_str_equal(ROUTES[i].path, path)) {
            return &ROUTES[i];
        }
    }
    return NULL;
}

typedef struct {
    Request *request;
    GHashTable *seen;
    VarveError *error;
} Reading;

static bool refuse(VarveError *error, const char *name, const char *fault) {
    g_autofree char *shown = vv_excerpt(name, -1);
    vv_fail(error, VARVE_USAGE, "the parameter %s %s", shown, fault);
    return vv_hint(error, "docs/reference/web.md lists the parameters of each route");
}

static VvOk take_parameter(const Reading *reading, const char *name, const char *value) {
    Request *request = reading->request;
    const bool is_subject = g_strcmp0(name, request->route->subject) == 0;
    const bool is_format = g_str_equal(name, "format");
    const VvOption option = find_option(request->route, name);
    if (!is_subject && !is_format && option == VV_NO_OPTION) {
        return refuse(reading->error, name, "is unknown");
    }
    if (option == VV_OPT_KEY) {
        g_ptr_array_add(request->key, (char *)value);
    } else if (!g_hash_table_add(reading->seen, (char *)name)) {
        return refuse(reading->error, name, "is given twice");
    } else if (is_subject) {
        request->subject = value;
    } else if (is_format) {
        request->is_download = g_str_equal(value, "csv");
        return request->is_download || g_str_equal(value, "json") ||
               refuse(reading->error, name, "must be json or csv");
    } else if (vv_option_type(option) != VV_FLAG_OPTION ||
               g_ascii_strcasecmp(value, "false") != 0) {
        /* A switch that is off says no more than its absence. */
        g_ptr_array_add(request->options, (char *)name);
        g_ptr_array_add(request->options, (char *)value);
    }
    return true;
}

static enum MHD_Result read_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                      size_t name_length, const char *value, size_t length) {
    (void)kind;
    const Reading *reading = context;
    value = value != NULL ? value : "";
    bool is_text =
        g_utf8_validate_len(name, name_length, NULL) && g_utf8_validate_len(value, length, NULL);
    bool is_taken = is_text ? take_parameter(reading, name, value)
                            : refuse(reading->error, name, "is not UTF-8 text");
    return is_taken ? MHD_YES : MHD_NO;
}

/* JSON is built in memory, so it never holds a whole table. */
static VvOk bound_rows(Request *request, VarveError *error) {
    if (takes(request->route, VV_OPT_KEY) && request->key->len == 0) {
        return refuse(error, "key", "is missing");
    }
    const VvOption bound = request->route->bound;
    if (bound == VV_NO_OPTION || vv_option_flag(options_of(request), VV_OPT_SUMMARY)) {
        return true;
    }
    int64_t limit = -1;
    if (!vv_option_parse(options_of(request), bound, &limit, error)) {
        return false;
    }
    if (limit < 0) {
        g_ptr_array_add(request->options, (char *)vv_option_name(bound));
        g_ptr_array_add(request->options, DEFAULT_LIMIT);
    }
    return limit <= MOST_ROWS ||
           refuse(error, vv_option_name(bound), "is over 10000; ask for format=csv instead");
}

VvOk request_read(Request *request, const Route *route, struct MHD_Connection *connection,
                  VarveError *error) {
    *request = (Request){.route = route,
                         .key = g_ptr_array_new_null_terminated(1, NULL, TRUE),
                         .options = g_ptr_array_new_null_terminated(1, NULL, TRUE)};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    MHD_get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, read_parameter,
                                &(Reading){request, seen, error});
    return error->status == VARVE_OK &&
           (request->subject != NULL || !route->needs_subject ||
            refuse(error, route->subject, "is missing")) &&
           (request->is_download || bound_rows(request, error));
}

void request_clear(Request *request) {
    g_clear_pointer(&request->key, g_ptr_array_unref);
    g_clear_pointer(&request->options, g_ptr_array_unref);
}

bool request_is_slow(const Request *request) {
    return request->is_download || request->route->is_slow ||
           vv_option_flag(options_of(request), VV_OPT_BY_LOAD);
}

Reply request_answer(const Request *request, Varve *varve) {
    VarveError error = {0};
    g_autoptr(Notices) notices = notices_listen(varve);
    g_autoptr(VarveRows) rows = NULL;
    /* Trouble that a call has found, and gives rows about, is its answer. */
    if (request->route->call(varve, request, &rows, &error) != VARVE_OK && rows == NULL) {
        return reply_failure(&error);
    }
    if (!request->is_download) {
        return reply_json(rows, notices);
    }
    g_autofree char *name = download_name(strrchr(request->route->path, '/') + 1, request->subject,
                                          options_of(request));
    return reply_csv(rows, name);
}
