#include "model/node/node.h"

#include <string.h>

#include "base/text.h"

VvNode *vv_node_new(VvNodeKind kind) {
    VvNode *node = g_rc_box_new0(VvNode);
    node->kind = kind;
    node->keys = g_ptr_array_new_with_free_func((GDestroyNotify)vv_node_unref);
    node->items = g_ptr_array_new_with_free_func((GDestroyNotify)vv_node_unref);
    return node;
}

VvNode *vv_node_text(const char *text) {
    if (text == NULL) {
        return NULL;
    }
    VvNode *node = vv_node_new(VV_NODE_TEXT);
    node->text = g_strdup(text);
    return node;
}

VvNode *vv_node_literal(const char *text) {
    VvNode *node = vv_node_new(VV_NODE_TEXT);
    node->text = g_strdup(text);
    node->is_bare = true;
    return node;
}

VvNode *vv_node_count(int64_t count) {
    g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, count);
    return vv_node_literal(text);
}

VvNode *vv_node_strings(const GPtrArray *strings) {
    if (strings->len == 0) {
        return NULL;
    }
    VvNode *list = vv_node_new(VV_NODE_LIST);
    list->is_bare = true;
    for (guint i = 0; i < strings->len; i++) {
        g_ptr_array_add(list->items, vv_node_text(strings->pdata[i]));
    }
    return list;
}

VvNode *vv_node_ref(VvNode *node) {
    return g_rc_box_acquire(node);
}

static void clear_node(void *data) {
    VvNode *node = data;
    g_free(node->text);
    g_ptr_array_unref(node->keys);
    g_ptr_array_unref(node->items);
}

void vv_node_unref(VvNode *node) {
    g_rc_box_release_full(node, clear_node);
}

void vv_node_put(VvNode *map, const char *key, VvNode *value) {
    if (value != NULL) {
        g_ptr_array_add(map->keys, vv_node_text(key));
        g_ptr_array_add(map->items, value);
    }
}

const VvNode *vv_node_get(const VvNode *map, const char *key) {
    for (guint i = 0; map != NULL && i < map->keys->len; i++) {
        const VvNode *name = map->keys->pdata[i];
        if (g_str_equal(name->text, key)) {
            return map->items->pdata[i];
        }
    }
    return NULL;
}

guint vv_node_length(const VvNode *node) {
    return node->kind == VV_NODE_LIST ? node->items->len : 1;
}

const VvNode *vv_node_item(const VvNode *node, guint index) {
    return node->kind == VV_NODE_LIST ? node->items->pdata[index] : node;
}

/* Differences are found by comparing these texts, so the one name "a, b" must not look like two. */
static void describe_scalar(const char *text, GString *out) {
    bool is_nested = out->len > 0;
    if (!is_nested || strpbrk(text, ",\"") == NULL) {
        g_string_append(out, text);
        return;
    }
    g_autoptr(GString) inner = g_string_new(text);
    g_string_replace(inner, "\"", "\"\"", 0);
    g_string_append_printf(out, "\"%s\"", inner->str);
}

static void describe(const VvNode *node, GString *out) {
    if (node->text != NULL) {
        describe_scalar(node->text, out);
        return;
    }
    bool is_map = node->kind == VV_NODE_MAP;
    g_string_append_c(out, is_map ? '{' : '[');
    for (guint i = 0; i < node->items->len; i++) {
        g_string_append(out, i > 0 ? ", " : "");
        if (is_map) {
            describe(node->keys->pdata[i], out);
            g_string_append(out, ": ");
        }
        describe(node->items->pdata[i], out);
    }
    g_string_append_c(out, is_map ? '}' : ']');
}

char *vv_node_describe(const VvNode *node) {
    GString *out = g_string_new("");
    describe(node, out);
    return g_string_free(out, FALSE);
}

bool vv_node_locate(const VvNode *node, VarveError *error) {
    if (node->path != NULL && node->line > 0) {
        vv_error_prefix(error, "%s, line %zu", node->path, node->line);
    } else if (node->path != NULL) {
        vv_error_prefix(error, "%s", node->path);
    }
    return false;
}

bool vv_node_fail(const VvNode *node, VarveError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    vv_fail(error, VARVE_USAGE, "%s", message);
    return vv_node_locate(node, error);
}

static bool fail_unknown(const VvNode *key, const char *what, const char *const *known,
                         VarveError *error) {
    g_autofree char *shown = vv_excerpt(key->text, -1);
    vv_node_fail(key, error, "unknown setting %s in %s", shown, what);
    const char *nearest = vv_nearest(key->text, known);
    if (nearest != NULL) {
        return vv_hint(error, "did you mean %s?", nearest);
    }
    g_autofree char *all = g_strjoinv(", ", (char **)known);
    return vv_hint(error, "the settings here are %s", all);
}

VvOk vv_node_check_map(const VvNode *node, const char *what, const char *const *known,
                       VarveError *error) {
    if (node->kind != VV_NODE_MAP && node->kind != VV_NODE_NULL) {
        g_autofree char *found = vv_node_describe(node);
        g_autofree char *shown = vv_excerpt(found, -1);
        vv_node_fail(node, error, "%s must hold `name: value` pairs, not %s", what, shown);
        return known == NULL ? vv_hint(error, "write each name with a colon and without a dash")
                             : vv_hint(error, "write it like {%s: ...}", known[0]);
    }
    for (guint i = 0; known != NULL && i < node->keys->len; i++) {
        const VvNode *key = node->keys->pdata[i];
        if (!g_strv_contains(known, key->text)) {
            return fail_unknown(key, what, known, error);
        }
    }
    return true;
}
