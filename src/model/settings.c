/* Every setting there is. Names and spellings here are part of the stored format. */
#include "model/setting.h"

#include "base/text.h"
#include "model/roles.h"

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define TABLE(member) .offset = offsetof(VvTable, member)
#define DELIVERY(member) .offset = offsetof(VvSettings, member)
#define COLUMN(member) .offset = offsetof(VvColumn, member)

static const char *const modes[] = {"full", "delta", "reload", "overwrite", NULL};
static const char *const hashes[] = {"sha256-128", "sha256", "sha512", "md5", NULL};
static const char *const policies[] = {"version", "ignore", "overwrite", NULL};
static const char *const booleans[] = {"false", "true", NULL};

const VvSetting vv_model_settings[] = {
    {.name = "warehouse", .kind = &vv_text_kind, .offset = offsetof(VvModel, warehouse)},
    {0},
};

const VvSetting vv_table_settings[] = {
    {.name = "key",
     .kind = &vv_key_kind,
     TABLE(key),
     .fixed_because = "the history is kept per key"},
    {.name = "schema", .kind = &vv_name_kind, TABLE(schema), .standard = "his"},
    {.name = "on_change",
     .kind = &vv_choice_kind,
     TABLE(on_change),
     .choices = policies,
     .first_choice = VV_ON_VERSION,
     .standard = "version"},
    {.name = "partition",
     .kind = &vv_names_kind,
     TABLE(partition),
     .may_be_set_late = true,
     .is_freed_by_undo = true,
     .fixed_because = "earlier deliveries spoke for the old partitions"},
    {.name = "entity_column",
     .kind = &vv_name_kind,
     TABLE(entity_column),
     .fixed_because = "the entity is part of the key and of what each delivery spoke for"},
    {.name = "grain",
     .kind = &vv_switch_kind,
     TABLE(by_day),
     .choices = CHOICES("instant", "day"),
     .standard = "instant",
     .is_freed_by_undo = true,
     .fixed_because = "the stored times have the old grain"},
    {.name = "track", .kind = &vv_track_kind, .choices = CHOICES("source", "contract")},
    {.name = "styles", .kind = &vv_styles_kind},
    {.name = "checks", .kind = &vv_checks_kind},
    {.name = "source", .kind = &vv_source_kind},
    {.name = "persist",
     .kind = &vv_switch_kind,
     TABLE(persists),
     .choices = booleans,
     .standard = "false"},
    {.name = "hash",
     .kind = &vv_choice_kind,
     TABLE(hash),
     .choices = hashes,
     .standard = "sha256-128",
     .fixed_because = "the stored hashes would match no new ones"},
    {0},
};

const VvSetting vv_table_state[] = {
    {.name = "key_kind",
     .kind = &vv_choice_kind,
     TABLE(key_kind),
     .choices = CHOICES("open", "given", "required", "all_columns")},
    {0},
};

const VvSetting vv_delivery_settings[] = {
    {.name = "mode",
     .flag = "mode",
     .kind = &vv_choice_kind,
     DELIVERY(mode),
     .choices = modes,
     .standard = "full"},
    {.name = "time_column", .flag = "time-column", .kind = &vv_name_kind, DELIVERY(time_column)},
    {.name = "batch_column", .flag = "batch-column", .kind = &vv_name_kind, DELIVERY(batch_column)},
    {.name = "delete_marker", .flag = "delete-marker", .kind = &vv_marker_kind},
    {.name = "sequence", .flag = "sequence", .kind = &vv_name_kind, DELIVERY(sequence)},
    {.name = "duplicates",
     .flag = "duplicates",
     .kind = &vv_choice_kind,
     DELIVERY(duplicates),
     .choices = CHOICES("refuse", "first", "last", "reject"),
     .first_choice = VV_DUPLICATES_REFUSE},
    {.name = "max_deletes", .flag = "max-deletes", .kind = &vv_limit_kind, DELIVERY(max_deletes)},
    {.name = "bad_rows",
     .flag = "bad-rows",
     .kind = &vv_switch_kind,
     DELIVERY(rejects_bad_rows),
     .choices = CHOICES("refuse", "reject"),
     .standard = "refuse"},
    {.name = "short_rows",
     .flag = "short-rows",
     .kind = &vv_switch_kind,
     DELIVERY(pads_short_rows),
     .choices = CHOICES("bad", "pad"),
     .standard = "bad"},
    {.name = "missing_columns",
     .flag = "missing-columns",
     .kind = &vv_switch_kind,
     DELIVERY(empties_missing),
     .choices = CHOICES("refuse", "empty"),
     .standard = "refuse"},
    {.name = "time_zone",
     .flag = "time-zone",
     .kind = &vv_zone_kind,
     DELIVERY(time_zone),
     .standard = "UTC"},
    {0},
};

const VvSetting vv_column_settings[] = {
    {.name = "type", .kind = &vv_type_kind},
    {.name = "format", .kind = &vv_text_kind, COLUMN(format)},
    {.name = "required",
     .kind = &vv_switch_kind,
     COLUMN(required),
     .choices = booleans,
     .standard = "false"},
    {.name = "aliases", .kind = &vv_names_kind, COLUMN(aliases)},
    {.name = "on_change",
     .kind = &vv_choice_kind,
     COLUMN(on_change),
     .choices = policies,
     .first_choice = VV_ON_VERSION},
    {0},
};

const VvSetting vv_column_state[] = {
    {.name = "type_is_declared",
     .kind = &vv_switch_kind,
     COLUMN(type_is_declared),
     .choices = booleans},
    {.name = "stored", .kind = &vv_text_kind, COLUMN(stored)},
    {.name = "number", .kind = &vv_int_kind, COLUMN(number), .standard = "0"},
    {.name = "since_load", .kind = &vv_int64_kind, COLUMN(since_load), .standard = "0"},
    {.name = "contract_names", .kind = &vv_names_kind, COLUMN(contract_names)},
    {.name = "varies_by_contract",
     .kind = &vv_switch_kind,
     COLUMN(varies_by_contract),
     .choices = booleans,
     .standard = "false"},
    {.name = "settled_format", .kind = &vv_text_kind, COLUMN(settled_format)},
    {.name = "until_load", .kind = &vv_int64_kind, COLUMN(until_load), .standard = "0"},
    {.name = "place", .kind = &vv_int_kind, COLUMN(place), .standard = "0"},
    {.name = "successor", .kind = &vv_text_kind, COLUMN(successor)},
    {0},
};

const char *vv_mode_name(VvMode mode) {
    return modes[mode];
}

const char *vv_hash_name(VvHash hash) {
    return hashes[hash];
}

const VvSetting *vv_setting_find(const VvSetting *settings, const char *name) {
    while (settings->name != NULL && !g_str_equal(settings->name, name)) {
        settings++;
    }
    return settings->name != NULL ? settings : NULL;
}

VvOk vv_settings_read(const VvSetting *settings, const VvNode *map, void *owner,
                      VarveError *error) {
    for (const VvSetting *setting = settings; setting->name != NULL; setting++) {
        const VvNode *node = vv_node_get(map, setting->name);
        if (node != NULL && !setting->kind->read(setting, node, owner, error)) {
            return false;
        }
    }
    return true;
}

void vv_settings_write(const VvSetting *settings, const void *owner, VvNode *map) {
    for (const VvSetting *setting = settings; setting->name != NULL; setting++) {
        g_autoptr(VvNode) node = setting->kind->write(setting, owner);
        if (node != NULL &&
            (setting->standard == NULL || g_strcmp0(node->text, setting->standard) != 0)) {
            vv_node_put(map, setting->name, vv_node_ref(node));
        }
    }
}

void vv_settings_list(const VvSetting *settings, GPtrArray *names) {
    for (; settings->name != NULL; settings++) {
        g_ptr_array_add(names, (void *)settings->name);
    }
}

char *vv_setting_text(const VvSetting *setting, const void *owner) {
    g_autoptr(VvNode) node = setting->kind->write(setting, owner);
    return node != NULL ? vv_node_describe(node) : g_strdup(setting->standard);
}

const char *const *vv_settings_flags(void) {
    static const char *flags[G_N_ELEMENTS(vv_delivery_settings)];
    static GMutex lock;
    g_mutex_lock(&lock);
    for (size_t i = 0; flags[i] != vv_delivery_settings[i].flag; i++) {
        flags[i] = vv_delivery_settings[i].flag;
    }
    g_mutex_unlock(&lock);
    return flags;
}

static VvOk set_from_flag(const VvSetting *setting, const char *value, VvSettings *settings,
                          VarveError *error) {
    g_autofree char *spelling = g_strconcat("--", setting->flag, NULL);
    VvSetting as_flag = *setting;
    as_flag.name = spelling;
    const VvValueKind *kind = setting->kind;
    g_autoptr(VvNode) node =
        kind->from_flag != NULL ? kind->from_flag(value, error) : vv_node_text(value);
    return node != NULL && kind->read(&as_flag, node, settings, error);
}

VvOk vv_settings_set(VvSettings *settings, const char *flag, const char *value, VarveError *error) {
    for (int role = 0; role < VV_STEERING_ROLES; role++) {
        if (g_str_equal(flag, vv_role_flag(role)) && g_str_equal(value, VV_NO_COLUMN)) {
            vv_role_assign(settings, role, NULL);
            return true;
        }
    }
    for (const VvSetting *setting = vv_delivery_settings; setting->name != NULL; setting++) {
        if (g_str_equal(setting->flag, flag)) {
            return set_from_flag(setting, value, settings, error);
        }
    }
    vv_fail(error, VARVE_USAGE, "unknown option --%s", flag);
    const char *nearest = vv_nearest(flag, vv_settings_flags());
    return nearest != NULL && vv_hint(error, "did you mean --%s?", nearest);
}
