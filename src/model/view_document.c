#include "model/view_document.h"

#include <string.h>

#include "base/text.h"
#include "model/setting.h"
#include "model/view.h"

static const char *const BOOLEANS[] = {"false", "true", NULL};

static const VvSetting SETTINGS[] = {
    {.name = "sql", .kind = &vv_text_kind, .offset = offsetof(VvView, sql)},
    {.name = "persist",
     .kind = &vv_switch_kind,
     .offset = offsetof(VvView, persists),
     .choices = BOOLEANS,
     .standard = "false"},
    {0},
};

static const VvSetting STATE[] = {
    {.name = "name", .kind = &vv_text_kind, .offset = offsetof(VvView, name)},
    {.name = "is_made",
     .kind = &vv_switch_kind,
     .offset = offsetof(VvView, is_made),
     .choices = BOOLEANS},
    {0},
};

static void trim_statement(char *sql) {
    g_strstrip(sql);
    while (g_str_has_suffix(sql, ";")) {
        sql[strlen(sql) - 1] = '\0';
        g_strchomp(sql);
    }
}

/* A value that was merely left blank removes nothing. */
static bool asks_for_removal(const VvNode *node) {
    return node->kind == VV_NODE_NULL && node->text != NULL && node->text[0] != '\0';
}

static VvOk read_view(const VvNode *name, const VvNode *node, VvModel *model, VarveError *error) {
    static const char *const KNOWN[] = {"sql", "persist", NULL};
    g_autofree char *shown = vv_excerpt(name->text, -1);
    g_autofree char *what = g_strdup_printf("view %s", shown);
    if (vv_name_equal(name->text, "") || vv_model_view(model, name->text) != NULL) {
        vv_node_fail(name, error, "the name of %s is blank or taken", what);
        return vv_hint(error, "names ignore case and outer spaces; give each view its own");
    }
    VvView *view = vv_model_add_view(model, name->text);
    if (asks_for_removal(node)) {
        return true;
    }
    if (node->kind != VV_NODE_TEXT && (!vv_node_check_map(node, what, KNOWN, error) ||
                                       !vv_settings_read(SETTINGS, node, view, error))) {
        return false;
    }
    if (view->sql != NULL) {
        trim_statement(view->sql);
    }
    if (view->sql == NULL || view->sql[0] == '\0') {
        vv_node_fail(name, error, "%s has no `sql`", what);
        return vv_hint(error, "write NAME: {sql: \"SELECT ...\"}, or NAME: null to remove it");
    }
    return true;
}

VvOk vv_views_read(const VvNode *node, VvModel *model, VarveError *error) {
    if (node == NULL) {
        return true;
    }
    bool ok = vv_node_check_map(node, "views", NULL, error);
    for (guint i = 0; ok && i < node->keys->len; i++) {
        ok = read_view(node->keys->pdata[i], node->items->pdata[i], model, error);
    }
    return ok;
}

static VvNode *write_view(const VvView *view) {
    VvNode *node = vv_node_new(VV_NODE_MAP);
    vv_settings_write(SETTINGS, view, node);
    return node;
}

VvNode *vv_views_write(const VvModel *model) {
    VvNode *node = model->views->len > 0 ? vv_node_new(VV_NODE_MAP) : NULL;
    for (guint i = 0; i < model->views->len; i++) {
        const VvView *view = model->views->pdata[i];
        vv_node_put(node, view->name, write_view(view));
    }
    return node;
}

char *vv_view_encode(const VvView *view) {
    g_autoptr(VvNode) node = write_view(view);
    vv_settings_write(STATE, view, node);
    return vv_node_to_json(node);
}

VvOk vv_view_decode(VvModel *model, const char *text, VarveError *error) {
    g_autoptr(VvNode) node = vv_node_from_json(text, strlen(text), NULL, error);
    VvView *view = vv_model_add_view(model, NULL);
    if (node != NULL && vv_settings_read(SETTINGS, node, view, error) &&
        vv_settings_read(STATE, node, view, error) && view->name != NULL && view->sql != NULL) {
        return true;
    }
    vv_fail(error, VARVE_FAILURE, "cannot read the view stored in the warehouse");
    return vv_hint(error, "a newer varve may have written it; upgrade varve");
}
