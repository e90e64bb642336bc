/* From nodes to YAML text. */
#include "model/node.h"

#include <string.h>
#include <yaml.h>

/* libyaml quotes only what its syntax needs. Other readers would also take these for a number, a
 * date, a boolean or null. */
static bool could_be_misread(const char *text) {
    static const char *const words[] = {"null", "true", "false", "yes", "no",
                                        "on",   "off",  "y",     "n",   NULL};
    g_autofree char *lower = g_ascii_strdown(text, -1);
    bool starts_as_word = g_ascii_isalpha(text[0]) || text[0] == '_' || (guchar)text[0] >= 0x80;
    return !starts_as_word || g_strv_contains(words, lower);
}

static int add_scalar(yaml_document_t *document, const VvNode *node) {
    g_autofree char *text = g_utf8_make_valid(node->text, -1);
    bool is_quoted = (!node->is_bare && could_be_misread(text)) || strpbrk(text, ",\n") != NULL;
    return yaml_document_add_scalar(document, NULL, (yaml_char_t *)text, -1,
                                    is_quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
                                              : YAML_ANY_SCALAR_STYLE);
}

static int add_node(yaml_document_t *document, const VvNode *node) {
    if (node->text != NULL) {
        return add_scalar(document, node);
    }
    if (node->kind == VV_NODE_LIST) {
        int list = yaml_document_add_sequence(
            document, NULL, node->is_bare ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
        for (guint i = 0; i < node->items->len; i++) {
            yaml_document_append_sequence_item(document, list,
                                               add_node(document, node->items->pdata[i]));
        }
        return list;
    }
    int map = yaml_document_add_mapping(
        document, NULL, node->is_bare ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE);
    for (guint i = 0; i < node->items->len; i++) {
        int key = add_node(document, node->keys->pdata[i]);
        yaml_document_append_mapping_pair(document, map, key,
                                          add_node(document, node->items->pdata[i]));
    }
    return map;
}

static int append_output(void *out, unsigned char *bytes, size_t length) {
    g_string_append_len(out, (const char *)bytes, (gssize)length);
    return 1;
}

char *vv_node_to_yaml(const VvNode *node) {
    yaml_document_t document;
    yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1);
    add_node(&document, node);

    GString *out = g_string_new("");
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append_output, out);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    yaml_emitter_dump(&emitter, &document); /* frees the document */
    yaml_emitter_close(&emitter);
    yaml_emitter_delete(&emitter);
    return g_string_free(out, FALSE);
}
