/* Between nodes and JSON. */
#include "model/node/node.h"

#include <jansson.h>
#include <stdlib.h>

static VvNode *scalar_from(const json_t *json) {
    if (json_is_string(json)) {
        return vv_node_text(json_string_value(json));
    }
    char *text = json_dumps(json, JSON_ENCODE_ANY);
    VvNode *node = vv_node_literal(text);
    node->kind = json_is_null(json) ? VV_NODE_NULL : VV_NODE_TEXT;
    free(text);
    return node;
}

static VvNode *node_from(json_t *json, const char *path) {
    VvNode *node = NULL;
    if (json_is_object(json)) {
        node = vv_node_new(VV_NODE_MAP);
        const char *name = NULL;
        json_t *value = NULL;
        json_object_foreach(json, name, value) {
            VvNode *key = vv_node_text(name);
            key->path = path;
            g_ptr_array_add(node->keys, key);
            g_ptr_array_add(node->items, node_from(value, path));
        }
    } else if (json_is_array(json)) {
        node = vv_node_new(VV_NODE_LIST);
        for (size_t i = 0; i < json_array_size(json); i++) {
            g_ptr_array_add(node->items, node_from(json_array_get(json, i), path));
        }
    } else {
        node = scalar_from(json);
    }
    node->path = path;
    return node;
}

VvNode *vv_node_from_json(const char *text, size_t length, const char *path, VarveError *error) {
    json_error_t problem;
    json_t *json = json_loadb(text, length, JSON_REJECT_DUPLICATES, &problem);
    if (json == NULL) {
        vv_node_fail(&(VvNode){.path = path, .line = (size_t)MAX(problem.line, 0)}, error,
                     "invalid JSON: %s", problem.text);
        return NULL;
    }
    VvNode *node = node_from(json, path);
    json_decref(json);
    return node;
}

static json_t *json_from(const VvNode *node) {
    if (node->text != NULL) {
        json_t *literal = node->is_bare ? json_loads(node->text, JSON_DECODE_ANY, NULL) : NULL;
        g_autofree char *valid = g_utf8_make_valid(node->text, -1);
        return literal != NULL ? literal : json_string(valid);
    }
    json_t *json = node->kind == VV_NODE_MAP ? json_object() : json_array();
    for (guint i = 0; i < node->items->len; i++) {
        json_t *item = json_from(node->items->pdata[i]);
        if (node->kind == VV_NODE_MAP) {
            const VvNode *key = node->keys->pdata[i];
            json_object_set_new(json, key->text, item);
        } else {
            json_array_append_new(json, item);
        }
    }
    return json;
}

static char *dump(const VvNode *node, size_t flags) {
    json_t *json = json_from(node);
    char *text = json_dumps(json, JSON_COMPACT | flags); /* from malloc, like GLib's strings */
    json_decref(json);
    return text;
}

char *vv_node_to_json(const VvNode *node) {
    return dump(node, JSON_SORT_KEYS);
}

char *vv_node_to_ordered_json(const VvNode *node) {
    return dump(node, 0);
}
