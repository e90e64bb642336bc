#include "base/text.h"
#include "command/load/request.h"
#include "history/log/log.h"
#include "read/input.h"

static const char *const OWN[] = {"replaces",   "entity",  "key",      "at",          "yes",
                                  "keep-going", "dry-run", "source",   "expect-rows", "contract",
                                  "delivery",   "query",   "no-cache", NULL};
/* These choose the delivery's table or time, or only guard it. Mode, entity, contract and
 * delivery are compared by themselves, and a query by its result. */
static const char *const NEUTRAL[] = {
    "replaces",    "entity",      "key",      "at",       "yes",   "keep-going", "dry-run", "mode",
    "expect-rows", "max-deletes", "contract", "delivery", "query", "no-cache",   NULL};

static GPtrArray *known_options(void) {
    const char *const *lists[] = {OWN, vv_settings_flags(), vv_input_flags()};
    GPtrArray *known = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (const char *const *name = lists[i]; *name != NULL; name++) {
            g_ptr_array_add(known, (gpointer)*name);
        }
    }
    return known;
}

VvOk vv_load_options_check(VvOptions options, VarveError *error) {
    g_autoptr(GPtrArray) known = known_options();
    g_ptr_array_add(known, NULL);
    return vv_options_check(options, (const char *const *)known->pdata, error);
}

VvSettings *vv_load_options_settings(const VvTable *table, VvOptions options, VarveError *error) {
    g_autoptr(VvSettings) settings = vv_settings_copy(&table->settings);
    for (const char *const *flag = vv_settings_flags(); *flag != NULL; flag++) {
        const char *value = vv_option(options, *flag);
        if (value != NULL && !vv_settings_set(settings, *flag, value, error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&settings);
}

char *vv_load_options_flags(VvOptions options) {
    g_autoptr(GPtrArray) known = known_options();
    vv_strings_sort(known);
    GString *flags = g_string_new("");
    for (guint i = 0; i < known->len; i++) {
        const char *name = known->pdata[i];
        const char *value = vv_option(options, name);
        if (value != NULL && !g_strv_contains(NEUTRAL, name)) {
            vv_flags_append(flags, name, value);
        }
    }
    return g_string_free(flags, FALSE);
}
