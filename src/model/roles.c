#include "model/roles.h"

#include <string.h>

#include "base/text.h"
#include "model/setting.h"

static const struct {
    const char *flag, *title;
    size_t offset;
} ROLES[] = {
    [VV_TIME_ROLE] = {"time-column", "time column", offsetof(VvSettings, time_column)},
    [VV_BATCH_ROLE] = {"batch-column", "batch column", offsetof(VvSettings, batch_column)},
    [VV_SEQUENCE_ROLE] = {"sequence", "sequence column", offsetof(VvSettings, sequence)},
    [VV_MARKER_ROLE] = {"delete-marker", "delete marker column",
                        offsetof(VvSettings, marker_column)},
};

const char *vv_role_flag(VvSteering role) {
    return ROLES[role].flag;
}

const char *vv_role_title(VvSteering role) {
    return ROLES[role].title;
}

const char *vv_role_column(const VvSettings *settings, VvSteering role) {
    return G_STRUCT_MEMBER(const char *, settings, ROLES[role].offset);
}

void vv_role_assign(VvSettings *settings, VvSteering role, const VvSettings *from) {
    char **column = &G_STRUCT_MEMBER(char *, settings, ROLES[role].offset);
    g_free(*column);
    *column = from != NULL ? g_strdup(vv_role_column(from, role)) : NULL;
    if (role == VV_MARKER_ROLE) {
        g_ptr_array_unref(settings->marker_values);
        settings->marker_values =
            from != NULL ? vv_strings_copy(from->marker_values) : vv_strings_new();
    }
}

int vv_role_of(const VvTable *table, const VvSettings *settings, const VvColumn *column) {
    for (int role = 0; role < VV_STEERING_ROLES; role++) {
        const char *name = vv_role_column(settings, role);
        if (name != NULL && vv_table_column(table, name) == column) {
            return role;
        }
    }
    return -1;
}

char *vv_roles_encode(const VvSettings *settings, unsigned recalled) {
    g_autoptr(VvSettings) roles = vv_settings_new();
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    for (int role = 0; role < VV_STEERING_ROLES; role++) {
        vv_role_assign(roles, role, settings);
        if ((recalled & 1U << role) != 0) {
            g_ptr_array_add(flags, (char *)ROLES[role].flag);
        }
    }
    g_autoptr(VvNode) node = vv_node_new(VV_NODE_MAP);
    vv_settings_write(vv_delivery_settings, roles, node);
    vv_node_put(node, "recalled", vv_node_strings(flags));
    return vv_node_to_json(node);
}

VvOk vv_roles_decode(const char *text, VvSettings *settings, unsigned *recalled,
                     VarveError *error) {
    g_autoptr(VvNode) node = vv_node_from_json(text, strlen(text), NULL, error);
    const VvNode *flags = vv_node_get(node, "recalled");
    *recalled = 0;
    for (guint i = 0; flags != NULL && flags->kind == VV_NODE_LIST && i < flags->items->len; i++) {
        for (int role = 0; role < VV_STEERING_ROLES; role++) {
            const VvNode *flag = flags->items->pdata[i];
            *recalled |= (unsigned)(g_strcmp0(flag->text, ROLES[role].flag) == 0) << role;
        }
    }
    return node != NULL && vv_settings_read(vv_delivery_settings, node, settings, error);
}
