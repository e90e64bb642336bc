/* Every setting there is, but the entries of `read`. Names and spellings here are part of the
 * stored format. */
#include <string.h>

#include "base/text.h"
#include "model/settings/kinds.h"

#define TABLE(member) .offset = offsetof(VvTable, member)
#define DELIVERY(member) .offset = offsetof(VvSettings, member)
#define SOURCE(member) .offset = offsetof(VvDatabaseSource, member)
#define VIEW(member) .offset = offsetof(VvView, member)
#define COLUMN(member) .offset = offsetof(VvColumn, member)

static const char *const policies[] = {"version", "ignore", "overwrite", NULL};
static const char *const booleans[] = {"false", "true", NULL};

/* clang-format off */
const VvSetting vv_model_settings[] = {
    {"warehouse", .kind = &vv_text_kind, .offset = offsetof(VvModel, warehouse)},
    {0},
};

const VvSetting vv_source_settings[] = {
    {"url", .kind = &vv_url_kind, SOURCE(url)},
    {"odbc", .kind = &vv_location_kind, SOURCE(odbc)},
    {"tables", .kind = &vv_names_kind, SOURCE(tables)},
    {"capture", .kind = &vv_switch_kind, SOURCE(follows_log), .choices = VV_WORDS("tables", "log"),
     .standard = "tables"},
    {"prefix", .kind = &vv_text_kind, SOURCE(prefix)},
    {"every", .kind = &vv_period_kind, SOURCE(schedule.every)},
    {"grace", .kind = &vv_span_kind, SOURCE(schedule.grace)},
    {0},
};

const VvSetting vv_table_settings[] = {
    {"key", .kind = &vv_key_kind, TABLE(key), .fixed_because = "the history is kept per key"},
    {"schema", .kind = &vv_name_kind, TABLE(schema), .standard = "his"},
    {"on_change", .kind = &vv_choice_kind, TABLE(on_change), .choices = policies,
     .first_choice = VV_ON_VERSION, .standard = "version"},
    {"partition", .kind = &vv_names_kind, TABLE(partition), .may_be_set_late = true,
     .is_freed_by_undo = true, .fixed_because = "earlier deliveries spoke for the old partitions"},
    {"entity_column", .kind = &vv_name_kind, TABLE(entity_column),
     .fixed_because = "the entity is part of the key and of what each delivery spoke for"},
    {"grain", .kind = &vv_switch_kind, TABLE(by_day), .choices = VV_WORDS("instant", "day"),
     .standard = "instant", .is_freed_by_undo = true,
     .fixed_because = "the stored times have the old grain"},
    {"track", .kind = &vv_track_kind, .choices = VV_WORDS("source", "contract")},
    {"styles", .kind = &vv_styles_kind},
    {"record_source", .kind = &vv_switch_kind, TABLE(names_source_in_full),
     .choices = VV_WORDS("short", "full"), .standard = "short"},
    {"checks", .kind = &vv_checks_kind},
    {"source", .kind = &vv_source_kind},
    {"derived", .kind = &vv_query_kind, TABLE(derived),
     .fixed_because = "a derived table holds the results of one query"},
    {"every", .kind = &vv_period_kind, TABLE(schedule.every), .describes_input = true},
    {"grace", .kind = &vv_span_kind, TABLE(schedule.grace), .describes_input = true},
    {"aliases", .kind = &vv_names_kind, TABLE(aliases), .describes_input = true},
    {"retired", .kind = &vv_switch_kind, TABLE(retired), .choices = booleans, .standard = "false",
     .describes_input = true},
    {"references", .kind = &vv_references_kind, .describes_input = true},
    {"retention", .kind = &vv_span_kind, TABLE(retention), .describes_input = true},
    {"persist", .kind = &vv_switch_kind, TABLE(persists), .choices = booleans, .standard = "false"},
    {"json", .kind = &vv_switch_kind, TABLE(shows_json), .choices = VV_WORDS("text", "native"),
     .standard = "text"},
    {"hash", .kind = &vv_choice_kind, TABLE(hash), .choices = vv_hash_names,
     .standard = "sha256-128", .fixed_because = "the stored hashes would match no new ones"},
    {0},
};

const VvSetting vv_table_state[] = {
    {"key_kind", .kind = &vv_choice_kind, TABLE(key_kind),
     .choices = VV_WORDS("open", "given", "required", "all_columns", "first_columns")},
    {"brought_by", .kind = &vv_text_kind, TABLE(brought_by)},
    {"origin", .kind = &vv_text_kind, TABLE(origin)},
    {"rewritten_by", .kind = &vv_int64_kind, TABLE(horizon.rewritten_by), .standard = "0"},
    {"known_from", .kind = &vv_int64_kind, TABLE(horizon.known_from), .standard = "0"},
    {"pruned_by", .kind = &vv_int64_kind, TABLE(horizon.pruned_by), .standard = "0"},
    {"pruned_to", .kind = &vv_time_kind, TABLE(horizon.pruned_to)},
    {"rekeyed_by", .kind = &vv_int64_kind, TABLE(horizon.rekeyed_by), .standard = "0"},
    {"rekeyed_to", .kind = &vv_time_kind, TABLE(horizon.rekeyed_to)},
    {"erased_columns", .kind = &vv_names_kind, TABLE(erased_columns)},
    {"has_imported_ids", .kind = &vv_switch_kind, TABLE(has_imported_ids), .choices = booleans,
     .standard = "false"},
    {0},
};

const VvSetting vv_delivery_settings[] = {
    {"mode", .kind = &vv_choice_kind, .option = VV_OPT_MODE, DELIVERY(mode), .standard = "full"},
    {"time_column", .kind = &vv_name_kind, .option = VV_OPT_TIME_COLUMN, DELIVERY(time_column)},
    {"batch_column", .kind = &vv_name_kind, .option = VV_OPT_BATCH_COLUMN, DELIVERY(batch_column)},
    {"delete_marker", .kind = &vv_marker_kind, .option = VV_OPT_DELETE_MARKER},
    {"sequence", .kind = &vv_name_kind, .option = VV_OPT_SEQUENCE, DELIVERY(sequence)},
    {"window", .kind = &vv_name_kind, .option = VV_OPT_WINDOW, DELIVERY(window)},
    {"unchanged", .kind = &vv_unchanged_kind, .option = VV_OPT_UNCHANGED, .describes_input = true},
    {"duplicates", .kind = &vv_choice_kind, .option = VV_OPT_DUPLICATES, DELIVERY(duplicates),
     .first_choice = VV_DUPLICATES_REFUSE},
    {"max_deletes", .kind = &vv_limit_kind, .option = VV_OPT_MAX_DELETES, DELIVERY(max_deletes)},
    {"max_changes", .kind = &vv_limit_kind, .option = VV_OPT_MAX_CHANGES, DELIVERY(max_changes)},
    {"max_adds", .kind = &vv_limit_kind, .option = VV_OPT_MAX_ADDS, DELIVERY(max_adds)},
    {"bad_rows", .kind = &vv_switch_kind, .option = VV_OPT_BAD_ROWS, DELIVERY(rejects_bad_rows),
     .standard = "refuse"},
    {"short_rows", .kind = &vv_switch_kind, .option = VV_OPT_SHORT_ROWS, DELIVERY(pads_short_rows),
     .standard = "bad"},
    {"missing_columns", .kind = &vv_switch_kind, .option = VV_OPT_MISSING_COLUMNS,
     DELIVERY(empties_missing), .standard = "refuse"},
    {"time_zone", .kind = &vv_zone_kind, .option = VV_OPT_TIME_ZONE, DELIVERY(time_zone),
     .standard = "UTC"},
    {"read", .kind = &vv_read_kind, .describes_input = true},
    {0},
};

const VvSetting vv_column_settings[] = {
    {"type", .kind = &vv_type_kind},
    {"format", .kind = &vv_text_kind, COLUMN(format)},
    {"required", .kind = &vv_switch_kind, COLUMN(required), .choices = booleans,
     .standard = "false"},
    {"aliases", .kind = &vv_names_kind, COLUMN(aliases)},
    {"on_change", .kind = &vv_choice_kind, COLUMN(on_change), .choices = policies,
     .first_choice = VV_ON_VERSION},
    {"from", .kind = &vv_text_kind, COLUMN(from), .describes_input = true},
    {"nulls", .kind = &vv_nulls_kind, .describes_input = true},
    {"retired", .kind = &vv_switch_kind, COLUMN(retired), .choices = booleans, .standard = "false"},
    {0},
};

const VvSetting vv_column_state[] = {
    {"type_is_declared", .kind = &vv_switch_kind, COLUMN(type_is_declared), .choices = booleans},
    {"stored", .kind = &vv_text_kind, COLUMN(stored)},
    {"number", .kind = &vv_int_kind, COLUMN(number), .standard = "0"},
    {"since_load", .kind = &vv_int64_kind, COLUMN(since_load), .standard = "0"},
    {"contract_names", .kind = &vv_names_kind, COLUMN(contract_names)},
    {"varies_by_contract", .kind = &vv_switch_kind, COLUMN(varies_by_contract),
     .choices = booleans, .standard = "false"},
    {"settled_format", .kind = &vv_text_kind, COLUMN(settled_format)},
    {"unifies_numbers", .kind = &vv_switch_kind, COLUMN(unifies_numbers), .choices = booleans,
     .standard = "false"},
    {"until_load", .kind = &vv_int64_kind, COLUMN(until_load), .standard = "0"},
    {"place", .kind = &vv_int_kind, COLUMN(place), .standard = "0"},
    {"successor", .kind = &vv_text_kind, COLUMN(successor)},
    {0},
};

const VvSetting vv_view_settings[] = {
    {"sql", .kind = &vv_text_kind, VIEW(sql)},
    {"persist", .kind = &vv_switch_kind, VIEW(persists), .choices = booleans, .standard = "false"},
    {0},
};

const VvSetting vv_view_state[] = {
    {"name", .kind = &vv_text_kind, VIEW(name)},
    {"is_made", .kind = &vv_switch_kind, VIEW(is_made), .choices = booleans},
    {0},
};
/* clang-format on */

static VvOk set_from_flag(const VvSetting *setting, const char *value, VvSettings *settings,
                          VarveError *error) {
    g_autofree char *spelling = g_strconcat("--", vv_option_name(setting->option), NULL);
    VvSetting as_flag = *setting;
    as_flag.name = spelling;
    const VvValueKind *kind = setting->kind;
    g_autoptr(VvNode) node =
        kind->from_flag != NULL ? kind->from_flag(value, error) : vv_node_text(value);
    return node != NULL && kind->read(&as_flag, node, settings, error);
}

VvOk vv_settings_take(VvSettings *settings, VvOption option, const char *value, VarveError *error) {
    for (int role = 0; role < VV_STEERING_ROLES; role++) {
        if (option == vv_role_option(role) && g_str_equal(value, VV_NO_COLUMN)) {
            vv_role_assign(settings, role, NULL);
            return true;
        }
    }
    const VvSetting *setting = vv_delivery_settings;
    while (setting->option != option) {
        g_assert(setting->name != NULL);
        setting++;
    }
    return set_from_flag(setting, value, settings, error);
}

VvSettings *vv_settings_override(const VvSettings *settings, VvOptions options, VarveError *error) {
    g_autoptr(VvSettings) copy = vv_settings_copy(settings);
    for (const VvSetting *setting = vv_delivery_settings; setting->name != NULL; setting++) {
        const char *value = vv_option_text(options, setting->option);
        if (value != NULL && !vv_settings_take(copy, setting->option, value, error)) {
            return NULL;
        }
    }
    for (const VvSetting *setting = vv_read_settings; setting->name != NULL; setting++) {
        const char *value = vv_option_text(options, setting->option);
        if (value != NULL) {
            vv_options_set(&copy->read, setting->option, value);
        }
    }
    return g_steal_pointer(&copy);
}

char *vv_roles_encode(const VvSettings *settings, unsigned recalled) {
    g_autoptr(VvSettings) roles = vv_settings_new();
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    for (int role = 0; role < VV_STEERING_ROLES; role++) {
        vv_role_assign(roles, role, settings);
        if ((recalled & 1U << role) != 0) {
            g_ptr_array_add(flags, (char *)vv_role_flag(role));
        }
    }
    g_autoptr(VvNode) node = vv_node_new(VV_NODE_MAP);
    vv_settings_write(vv_delivery_settings, roles, node);
    if (settings->mode == VV_WINDOW) {
        vv_node_put(node, "window", vv_node_text(settings->window));
        vv_node_put(node, "window_from", vv_node_text(settings->window_from));
    }
    vv_node_put(node, "recalled", vv_node_strings(flags));
    return vv_node_to_json(node);
}

VvOk vv_roles_decode(const char *text, VvSettings *settings, unsigned *recalled,
                     VarveError *error) {
    g_autoptr(VvNode) node = vv_node_from_json(text, strlen(text), NULL, error);
    const VvNode *flags = vv_node_get(node, "recalled");
    const VvNode *from = vv_node_get(node, "window_from");
    g_free(settings->window_from);
    settings->window_from = from != NULL ? g_strdup(from->text) : NULL;
    *recalled = 0;
    for (guint i = 0; flags != NULL && flags->kind == VV_NODE_LIST && i < flags->items->len; i++) {
        for (int role = 0; role < VV_STEERING_ROLES; role++) {
            const VvNode *flag = flags->items->pdata[i];
            *recalled |= (unsigned)(g_strcmp0(flag->text, vv_role_flag(role)) == 0) << role;
        }
    }
    return node != NULL && vv_settings_read(vv_delivery_settings, node, settings, error);
}
