/* A document as a tree of text, shared by YAML and JSON. Scalars are never interpreted here, so
 * `no` and `007` reach a setting as they were written. */
#ifndef VV_MODEL_NODE_NODE_H
#define VV_MODEL_NODE_NODE_H

#include "base/error.h"

typedef enum { VV_NODE_NULL, VV_NODE_TEXT, VV_NODE_LIST, VV_NODE_MAP } VvNodeKind;

typedef struct {
    VvNodeKind kind;
    char *text;       /* of a scalar; a null keeps its spelling */
    bool is_bare;     /* written without quotes; a list or map: on one line */
    GPtrArray *keys;  /* of a map: one scalar per item */
    GPtrArray *items; /* of a list or map */
    const char *path; /* borrowed; NULL if it came from no file */
    size_t line;      /* 0 if unknown */
    size_t weight;    /* roughly its bytes with every YAML alias expanded */
} VvNode;

VvNode *vv_node_new(VvNodeKind kind);
/* NULL gives NULL. */
VvNode *vv_node_text(const char *text);
/* A number or a boolean. */
VvNode *vv_node_literal(const char *text);
VvNode *vv_node_count(int64_t count);
/* A list of strings; NULL if there are none. */
VvNode *vv_node_strings(const GPtrArray *strings);
VvNode *vv_node_ref(VvNode *node);
void vv_node_unref(VvNode *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvNode, vv_node_unref)

/* Takes `value`. NULL adds nothing. */
void vv_node_put(VvNode *map, const char *key, VvNode *value);
/* NULL if `map` is NULL, is no map or lacks the key. */
const VvNode *vv_node_get(const VvNode *map, const char *key);
/* One value is as good as a list of one: the items of a list, or else the node alone. */
guint vv_node_length(const VvNode *node);
const VvNode *vv_node_item(const VvNode *node, guint index);
/* On one line, for messages: [a, b]. */
char *vv_node_describe(const VvNode *node);

/* VARVE_USAGE, with the node's file and line in front. Returns false. */
bool vv_node_fail(const VvNode *node, VarveError *error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Puts the node's file and line in front of an error. Returns false. */
bool vv_node_locate(const VvNode *node, VarveError *error);
/* Fails unless `node` is a map, or null, whose keys are all among the NULL-terminated `known`.
 * With `known` NULL any key will do. `what` names the node in the message. */
VvOk vv_node_check_map(const VvNode *node, const char *what, const char *const *known,
                       VarveError *error);

/* An empty document is a null node. `path` must outlive the tree. */
VvNode *vv_node_from_yaml(const char *text, size_t length, const char *path, VarveError *error);
VvNode *vv_node_from_json(const char *text, size_t length, const char *path, VarveError *error);
char *vv_node_to_yaml(const VvNode *node);
char *vv_node_to_json(const VvNode *node);
/* Keeps the order of a map's keys, which vv_node_to_json sorts. */
char *vv_node_to_ordered_json(const VvNode *node);

#endif
