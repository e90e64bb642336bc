#include "web/routes.h"

#include <string.h>

#include "base/options.h"
#include "base/rows.h"
#include "base/text.h"

#define DEFAULT_LIMIT "100"
enum { MOST_ROWS = 10000 };

struct Route {
    const char *path;
    const char *subject; /* the parameter that gives the call's argument, or NULL */
    bool needs_subject;
    const VvOption *options; /* the other parameters, beside "format"; or NULL */
    VarveStatus (*call)(Varve *varve, const Request *request, VarveRows **rows, VarveError *error);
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
    return varve_log(varve, request->subject, rows, error);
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

static const Route ROUTES[] = {
    {"/api/tables", NULL, false, NULL, tables},
    {"/api/log", "table", false, NULL, loads},
    {"/api/show", "table", true, vv_show_options, show},
    {"/api/history", "table", true, VV_OPTION_LIST(VV_OPT_KEY, VV_OPT_KNOWN_AT), history},
    {"/api/changes", "table", true, vv_changes_options, changes},
    {"/api/errors", "table", true, vv_page_options, errors},
    {"/api/contracts", NULL, false, NULL, contracts},
    {"/api/snapshots", "snapshot", false, NULL, snapshots},
    {"/api/objects", "name", false, vv_objects_options, objects},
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
    return vv_hint(error, "docs/web.md lists the parameters of each route");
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
    if (!takes(request->route, VV_OPT_LIMIT) ||
        vv_option_flag(options_of(request), VV_OPT_SUMMARY)) {
        return true;
    }
    int64_t limit = -1;
    if (!vv_option_parse(options_of(request), VV_OPT_LIMIT, &limit, error)) {
        return false;
    }
    if (limit < 0) {
        g_ptr_array_add(request->options, (char *)vv_option_name(VV_OPT_LIMIT));
        g_ptr_array_add(request->options, DEFAULT_LIMIT);
    }
    return limit <= MOST_ROWS ||
           refuse(error, "limit", "is over 10000; ask for format=csv instead");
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

Reply request_answer(const Request *request, Varve *varve) {
    VarveError error = {0};
    g_autoptr(VarveRows) rows = NULL;
    if (request->route->call(varve, request, &rows, &error) != VARVE_OK) {
        return reply_failure(&error);
    }
    const char *name =
        request->subject != NULL ? request->subject : strrchr(request->route->path, '/') + 1;
    return request->is_download ? reply_csv(rows, name) : reply_json(rows);
}
