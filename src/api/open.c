/* The life of a handle. */
#include <math.h>

#include "base/connection.h"
#include "base/text.h"
#include "command/session.h"
#include "model/document.h"

static const char DEFAULT_MODEL[] = "varve.yml";
static const char DEFAULT_WAREHOUSE[] = "warehouse.duckdb";
enum { DEFAULT_WAIT_SECONDS = 60 };

const char *varve_version(void) {
    return VARVE_VERSION;
}

static bool refuse_value(const char *option, const char *text, const char *hint,
                         VarveError *error) {
    g_autofree char *value = vv_excerpt(text, -1);
    vv_fail(error, VARVE_USAGE, "--%s cannot be %s", option, value);
    return vv_hint(error, "%s", hint);
}

static VvOk read_wait(const char *text, double *seconds, VarveError *error) {
    if (text == NULL) {
        *seconds = DEFAULT_WAIT_SECONDS;
        return true;
    }
    char *end = NULL;
    *seconds = g_ascii_strtod(text, &end);
    if (end == text || *end != '\0' || !isfinite(*seconds) || *seconds < 0) {
        return refuse_value("wait", text, "give a number of seconds, such as --wait 10", error);
    }
    return true;
}

/* Bytes in one `unit`, or 0 if there is no such unit. */
static double unit_size(const char *unit) {
    static const struct {
        const char *name;
        double size;
    } UNITS[] = {{"KB", 1e3}, {"MB", 1e6},     {"GB", 1e9},     {"TB", 1e12},    {"M", 1e6},
                 {"G", 1e9},  {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}};
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++) {
        if (g_ascii_strcasecmp(unit, UNITS[i].name) == 0) {
            return UNITS[i].size;
        }
    }
    return 0;
}

static VvOk read_memory(const char *text, int64_t *bytes, VarveError *error) {
    if (text == NULL) {
        return true;
    }
    char *unit = NULL;
    const double amount = g_ascii_strtod(text, &unit);
    const double size = amount * unit_size(*unit == ' ' ? unit + 1 : unit);
    if (!isfinite(size) || size < 1 || size > 0x1p62) {
        return refuse_value("memory", text, "give a size with its unit, such as 512MB or 2GB",
                            error);
    }
    *bytes = (int64_t)size;
    return true;
}

static VvOk read_model(Varve *varve, const char *path, VarveError *error) {
    if (path == NULL && g_file_test(DEFAULT_MODEL, G_FILE_TEST_EXISTS)) {
        path = DEFAULT_MODEL;
    }
    varve->model_path = g_strdup(path);
    varve->wanted = path != NULL ? vv_model_read_file(path, error) : vv_model_new();
    return varve->wanted != NULL;
}

static VvOk choose_location(Varve *varve, const char *db, VarveError *error) {
    /* Most likely an unset shell variable: falling back would write to the wrong warehouse. */
    if (db != NULL && *db == '\0') {
        return refuse_value("db", db, "give the path or URL of the warehouse", error);
    }
    const char *given = db != NULL ? db : g_getenv("VARVE_DB");
    g_autofree char *folder = NULL;
    if (given == NULL || *given == '\0') {
        given = varve->wanted->warehouse;
        folder = given != NULL ? g_path_get_dirname(varve->model_path) : NULL;
    }
    varve->location = vv_location_expand(given != NULL ? given : DEFAULT_WAREHOUSE,
                                         folder != NULL ? folder : ".", error);
    if (varve->location == NULL) {
        vv_error_prefix(error, "the warehouse");
    }
    return varve->location != NULL;
}

VarveStatus varve_open(const char *const *options, Varve **varve, VarveError *error) {
    static const char *const KNOWN[] = {"db", "model", "wait", "memory", NULL};
    vv_error_clear(error);
    Varve *handle = g_new0(Varve, 1);
    g_mutex_init(&handle->monitor.progress_lock);
    if (vv_options_check(options, KNOWN, error) &&
        read_wait(vv_option(options, "wait"), &handle->wait_seconds, error) &&
        read_memory(vv_option(options, "memory"), &handle->memory_bytes, error) &&
        read_model(handle, vv_option(options, "model"), error) &&
        choose_location(handle, vv_option(options, "db"), error)) {
        *varve = handle;
        return VARVE_OK;
    }
    varve_close(handle);
    *varve = NULL;
    return error->status;
}

void varve_close(Varve *varve) {
    if (varve == NULL) {
        return;
    }
    g_clear_pointer(&varve->wanted, vv_model_free);
    g_mutex_clear(&varve->monitor.progress_lock);
    g_free(varve->location);
    g_free(varve->model_path);
    g_free(varve);
}

void varve_listen(Varve *varve, const VarveListener *listener) {
    varve->monitor.listener = listener != NULL ? *listener : (VarveListener){0};
}

void varve_interrupt(Varve *varve) {
    atomic_store(&varve->monitor.interrupted, true);
}
