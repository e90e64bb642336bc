/* What can be done with any list of settings. */
#include "model/settings/settings.h"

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
