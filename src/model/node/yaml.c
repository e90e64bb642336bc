/* Between nodes and YAML. An alias shares its anchor's node, but is charged in full. */
#include "model/node/node.h"

#include <string.h>
#include <yaml.h>

#include "base/text.h"

enum { DEEPEST = 32, NODE_WEIGHT = 16, HEAVIEST = 16 << 20 };

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *text, *path;
    GHashTable *anchors;
    size_t weight;
    VarveError *error;
} Reader;

static VvNode *read_node(Reader *reader, int depth);

static bool fail_syntax(const Reader *reader) {
    const yaml_parser_t *parser = &reader->parser;
    VvNode place = {.path = reader->path, .line = parser->problem_mark.line + 1};
    if (parser->error == YAML_READER_ERROR) {
        for (size_t i = 0; i < parser->problem_offset; i++) {
            place.line += reader->text[i] == '\n';
        }
        vv_node_fail(&place, reader->error, "invalid YAML: %s", parser->problem);
        return vv_hint(reader->error, "save the file as UTF-8 text");
    }
    g_autofree char *context =
        parser->context == NULL
            ? g_strdup("")
            : g_strdup_printf(" %s from line %zu", parser->context, parser->context_mark.line + 1);
    vv_node_fail(&place, reader->error, "invalid YAML: %s%s",
                 parser->problem != NULL ? parser->problem : "out of memory", context);
    return vv_hint(reader->error, "indent with spaces, close every bracket, and quote text that "
                                  "holds any of : , # %% [ ] { }");
}

static VvOk advance(Reader *reader) {
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || fail_syntax(reader);
}

static bool fail_here(const Reader *reader, const char *message, const char *hint) {
    VvNode place = {.path = reader->path, .line = reader->event.start_mark.line + 1};
    vv_node_fail(&place, reader->error, "%s", message);
    return vv_hint(reader->error, "%s", hint);
}

static VvOk charge(Reader *reader, size_t weight) {
    reader->weight += weight;
    return reader->weight <= HEAVIEST ||
           fail_here(reader, "the model is over 16 MiB with its YAML aliases expanded",
                     "use fewer aliases inside aliases");
}

static VvOk read_scalar(Reader *reader, VvNode *node) {
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
    const yaml_event_t *event = &reader->event;
    node->text = g_strdup((const char *)event->data.scalar.value);
    node->is_bare = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (node->is_bare && g_strv_contains(nulls, node->text)) {
        node->kind = VV_NODE_NULL;
    }
    if (strlen(node->text) != event->data.scalar.length) {
        return fail_here(reader, "text cannot hold a NUL character", "remove it");
    }
    return charge(reader, event->data.scalar.length);
}

static VvOk read_list(Reader *reader, VvNode *list, int depth) {
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT) {
            return true;
        }
        VvNode *item = read_node(reader, depth + 1);
        if (item == NULL) {
            return false;
        }
        g_ptr_array_add(list->items, item);
    }
    return false;
}

static void add_pair(VvNode *map, GHashTable *seen, VvNode *key, VvNode *value) {
    g_hash_table_insert(seen, key->text, key);
    g_ptr_array_add(map->keys, vv_node_ref(key));
    g_ptr_array_add(map->items, vv_node_ref(value));
}

/* `<<: *defaults`, or a list of such: the map's own pairs win, then the earlier source. */
static VvOk merge(VvNode *map, GHashTable *seen, const VvNode *source, VarveError *error) {
    for (guint s = 0; s < vv_node_length(source); s++) {
        const VvNode *from = vv_node_item(source, s);
        if (!vv_node_check_map(from, "<<", NULL, error)) {
            return false;
        }
        for (guint i = 0; i < from->keys->len; i++) {
            VvNode *key = from->keys->pdata[i];
            if (!g_hash_table_contains(seen, key->text)) {
                add_pair(map, seen, key, from->items->pdata[i]);
            }
        }
    }
    return true;
}

static VvOk check_key(const VvNode *key, GHashTable *seen, VarveError *error) {
    if (key->text == NULL) {
        vv_node_fail(key, error, "a name must be text, not a list or a map");
        return vv_hint(error, "put it in quotes");
    }
    const VvNode *first = g_hash_table_lookup(seen, key->text);
    if (first != NULL) {
        g_autofree char *shown = vv_excerpt(key->text, -1);
        vv_node_fail(key, error, "%s is given twice, first on line %zu", shown, first->line);
        return vv_hint(error, "keep one of the two");
    }
    return true;
}

static VvOk read_map(Reader *reader, VvNode *map, int depth) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(VvNode) merged = NULL;
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT) {
            return merged == NULL || merge(map, seen, merged, reader->error);
        }
        g_autoptr(VvNode) key = read_node(reader, depth + 1);
        if (key == NULL || !check_key(key, seen, reader->error) || !advance(reader)) {
            return false;
        }
        g_autoptr(VvNode) value = read_node(reader, depth + 1);
        if (value == NULL) {
            return false;
        }
        if (!key->is_bare || !g_str_equal(key->text, "<<")) {
            add_pair(map, seen, key, value);
        } else if (merged == NULL) {
            merged = vv_node_ref(value);
        } else {
            return fail_here(reader, "<< is given twice", "merge several with <<: [*a, *b]");
        }
    }
    return false;
}

static VvNode *read_alias(Reader *reader) {
    VvNode *node = g_hash_table_lookup(reader->anchors, reader->event.data.alias.anchor);
    if (node == NULL) {
        fail_here(reader, "this YAML alias names no earlier anchor",
                  "quote text that starts with *");
        return NULL;
    }
    return charge(reader, node->weight) ? vv_node_ref(node) : NULL;
}

/* Reads the node that starts at the current event, and stops on its last event. */
static VvNode *read_node(Reader *reader, int depth) {
    const yaml_event_t *event = &reader->event;
    if (event->type == YAML_ALIAS_EVENT) {
        return read_alias(reader);
    }
    if (depth > DEEPEST) {
        fail_here(reader, "the model is nested too deeply", "look for unclosed brackets");
        return NULL;
    }
    size_t weight_before = reader->weight;
    g_autoptr(VvNode) node = vv_node_new(VV_NODE_TEXT);
    node->path = reader->path;
    node->line = event->start_mark.line + 1;
    g_autofree char *anchor = NULL;
    bool ok = false;
    if (event->type == YAML_SEQUENCE_START_EVENT) {
        node->kind = VV_NODE_LIST;
        anchor = g_strdup((const char *)event->data.sequence_start.anchor);
        ok = read_list(reader, node, depth);
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        node->kind = VV_NODE_MAP;
        anchor = g_strdup((const char *)event->data.mapping_start.anchor);
        ok = read_map(reader, node, depth);
    } else {
        anchor = g_strdup((const char *)event->data.scalar.anchor);
        ok = read_scalar(reader, node);
    }
    if (!ok || !charge(reader, NODE_WEIGHT)) {
        return NULL;
    }
    node->weight = reader->weight - weight_before;
    if (anchor != NULL) {
        g_hash_table_replace(reader->anchors, g_steal_pointer(&anchor), vv_node_ref(node));
    }
    return g_steal_pointer(&node);
}

/* Steps over the current event and a boundary of the stream or document that follows it. */
static VvOk pass_boundary(Reader *reader) {
    if (!advance(reader)) {
        return false;
    }
    return advance(reader);
}

static VvNode *read_document(Reader *reader) {
    if (!pass_boundary(reader)) {
        return NULL;
    }
    if (reader->event.type == YAML_STREAM_END_EVENT) {
        return vv_node_new(VV_NODE_NULL);
    }
    g_autoptr(VvNode) root = advance(reader) ? read_node(reader, 0) : NULL;
    if (root == NULL || !pass_boundary(reader)) {
        return NULL;
    }
    if (reader->event.type != YAML_STREAM_END_EVENT) {
        fail_here(reader, "a second YAML document starts here", "keep the model in one document");
        return NULL;
    }
    return g_steal_pointer(&root);
}

VvNode *vv_node_from_yaml(const char *text, size_t length, const char *path, VarveError *error) {
    g_autoptr(GHashTable) anchors =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)vv_node_unref);
    Reader reader = {.text = text, .path = path, .anchors = anchors, .error = error};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, length);
    VvNode *root = read_document(&reader);
    bool is_bad_syntax = reader.parser.error != YAML_NO_ERROR;
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    if (is_bad_syntax) {
        /* libyaml refuses some valid JSON, such as an emoji escaped as a surrogate pair. */
        VarveError ignored = {0};
        root = vv_node_from_json(text, length, path, &ignored);
        if (root != NULL) {
            vv_error_clear(error);
        }
    }
    return root;
}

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
