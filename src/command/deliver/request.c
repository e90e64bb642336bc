/* What the options of a load ask for, and whether the table allows it. */
#include "command/deliver/deliver.h"

#include "base/text.h"
#include "history/log/log.h"
#include "model/settings/settings.h"

static VvOk check_overwrite(const Varve *varve, const VvTable *table, VvOptions options,
                            VarveError *error) {
    const VvTable *wanted = vv_model_table(varve->wanted, table->name);
    if ((wanted != NULL && wanted->settings.mode == VV_OVERWRITE) ||
        vv_option_flag(options, VV_OPT_YES) || vv_option_flag(options, VV_OPT_DRY_RUN)) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "an overwrite deletes the history of %s and cannot be undone",
            table->name);
    return vv_hint(error, "pass --yes to go ahead, or use --mode reload, which keeps the history");
}

static VvOk check_entity(const VvTable *table, VvOptions options, VarveError *error) {
    if (!vv_option_is_given(options, VV_OPT_ENTITY) || table->entity_column != NULL) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "--entity needs a column to fill, and %s has none", table->name);
    return vv_hint(error, "set entity_column for the table in varve.yml");
}

static VvOk check_replacement(VvOptions options, VarveError *error) {
    if (!vv_option_is_given(options, VV_OPT_REPLACES) || !vv_option_is_given(options, VV_OPT_AT)) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "--replaces loads at the time of the load that it replaces");
    return vv_hint(error, "leave --at out; for another time, undo the load and load again");
}

static VvOk check_mode(const VvTable *table, const VvSettings *settings, VvOptions options,
                       VarveError *error) {
    if (vv_table_appends(table) != (settings->mode == VV_APPEND)) {
        vv_fail(error, VARVE_USAGE, "%s has the mode %s, and takes no delivery in the mode %s",
                table->name, vv_mode_name(table->settings.mode), vv_mode_name(settings->mode));
        return vv_hint(error, vv_table_appends(table)
                                  ? "leave --mode out; for another mode, give it that and a `key` "
                                    "in varve.yml and run `varve rebuild`, or `varve drop` it"
                                  : "its rows would no longer be one for each key: to go ahead, "
                                    "give it `mode: append` in varve.yml and run `varve apply`");
    }
    if (settings->mode != VV_WINDOW && vv_option_is_given(options, VV_OPT_WINDOW_FROM)) {
        vv_fail(error, VARVE_USAGE, "--window-from is for the mode window, and this delivery is %s",
                vv_mode_name(settings->mode));
        return vv_hint(error, "pass --mode window --window COLUMN too, or set both in varve.yml");
    }
    if (vv_settings_unwrap(settings) && settings->mode == VV_FULL &&
        vv_option_is_given(options, VV_OPT_MODE)) {
        vv_fail(error, VARVE_USAGE, "events are a delta, and cannot be loaded with --mode full");
        return vv_hint(error, "leave --mode out; for a plain extract, pass --envelope none");
    }
    return true;
}

static VvOk check(const Varve *varve, const VvTable *table, const VvSettings *settings,
                  VvOptions options, VarveError *error) {
    g_autoptr(VvFileLayout) reading = vv_file_layout_new((VvOptions)settings->read, error);
    return reading != NULL && check_mode(table, settings, options, error) &&
           vv_table_check(table, settings, error) && check_entity(table, options, error) &&
           check_replacement(options, error) &&
           (settings->mode != VV_OVERWRITE || check_overwrite(varve, table, options, error));
}

VvTable *vv_request_table(const VvSession *session, const char *name, VvOptions options,
                          VarveError *error) {
    g_autoptr(VvTable) table =
        vv_session_next_table(session, name, VV_FOR_DELIVERY, options, error);
    g_autoptr(VvSettings) settings =
        table == NULL ? NULL : vv_settings_override(&table->settings, options, error);
    return settings != NULL && check(session->varve, table, settings, options, error)
               ? g_steal_pointer(&table)
               : NULL;
}

/* These choose the delivery's table or time, or only guard it. Mode, entity, contract and
 * delivery are compared by themselves, and a query by its result. */
static const VvOption NEUTRAL[] = {
    VV_OPT_REPLACES,   VV_OPT_ENTITY,   VV_OPT_KEY,    VV_OPT_AT,          VV_OPT_YES,
    VV_OPT_KEEP_GOING, VV_OPT_DRY_RUN,  VV_OPT_MODE,   VV_OPT_EXPECT_ROWS, VV_OPT_MAX_DELETES,
    VV_OPT_CONTRACT,   VV_OPT_DELIVERY, VV_OPT_QUERY,  VV_OPT_NO_CACHE,    VV_OPT_MAX_CHANGES,
    VV_OPT_MAX_ADDS,   VV_OPT_DISMISS,  VV_OPT_FOLLOW, VV_NO_OPTION};

char *vv_request_flags(VvOptions options) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (VvOptions pair = options; pair != NULL && pair[0] != NULL; pair += 2) {
        if (vv_option_find(NEUTRAL, pair[0]) == VV_NO_OPTION) {
            g_ptr_array_add(names, (char *)pair[0]);
        }
    }
    vv_strings_sort(names);
    GString *flags = g_string_new("");
    for (guint i = 0; i < names->len; i++) {
        const VvOption option = vv_option_find(vv_load_options, names->pdata[i]);
        vv_flags_append(flags, names->pdata[i], vv_option_text(options, option));
    }
    return g_string_free(flags, FALSE);
}
