/* The life of a handle. */
#include "base/connection.h"
#include "command/session/session.h"
#include "model/document/document.h"

enum { DEFAULT_WAIT_SECONDS = 60 };

const char *varve_version(void) {
    return VARVE_VERSION;
}

static VvOk read_model(Varve *varve, const char *path, VarveError *error) {
    if (path == NULL && g_file_test(VV_DEFAULT_MODEL, G_FILE_TEST_EXISTS)) {
        path = VV_DEFAULT_MODEL;
    }
    varve->model_path = g_strdup(path);
    varve->wanted = path != NULL ? vv_model_read_file(path, error) : vv_model_new();
    return varve->wanted != NULL;
}

static VvOk choose_location(Varve *varve, const char *db, VarveError *error) {
    /* Most likely an unset shell variable: falling back would write to the wrong warehouse. */
    if (db != NULL && *db == '\0') {
        vv_option_refuse(VV_OPT_DB, db, error);
        return vv_hint(error, "give the path or URL of the warehouse");
    }
    const char *given = db != NULL ? db : g_getenv("VARVE_DB");
    g_autofree char *folder = NULL;
    if (given == NULL || *given == '\0') {
        given = varve->wanted->warehouse;
        folder = given != NULL ? g_path_get_dirname(varve->model_path) : NULL;
    }
    varve->location = vv_location_expand(given != NULL ? given : VV_DEFAULT_WAREHOUSE,
                                         folder != NULL ? folder : ".", error);
    if (varve->location == NULL) {
        vv_error_prefix(error, "the warehouse");
    }
    return varve->location != NULL;
}

VarveStatus varve_open(const char *const *options, Varve **varve, VarveError *error) {
    vv_error_clear(error);
    Varve *handle = g_atomic_rc_box_new0(Varve);
    g_mutex_init(&handle->monitor.progress_lock);
    if (vv_options_check(options, vv_open_options, error) &&
        read_model(handle, vv_option_text(options, VV_OPT_MODEL), error) &&
        choose_location(handle, vv_option_text(options, VV_OPT_DB), error)) {
        handle->wait_seconds = vv_option_seconds(options, VV_OPT_WAIT, DEFAULT_WAIT_SECONDS);
        handle->memory_bytes = vv_option_integer(options, VV_OPT_MEMORY, 0);
        *varve = handle;
        return VARVE_OK;
    }
    varve_close(handle);
    *varve = NULL;
    return error->status;
}

void varve_close(Varve *varve) {
    if (varve != NULL) {
        varve_listen(varve, NULL);
        vv_handle_hold(varve, false);
        vv_handle_release(varve);
    }
}

void varve_listen(Varve *varve, const VarveListener *listener) {
    varve->monitor.listener = listener != NULL ? *listener : (VarveListener){0};
}

void varve_hold(Varve *varve, bool holds) {
    vv_handle_hold(varve, holds);
}

void varve_interrupt(Varve *varve) {
    atomic_store(&varve->monitor.interrupted, true);
}
