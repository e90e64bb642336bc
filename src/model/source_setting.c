/* The table setting `source`. What is written never holds a password. */
#include "base/connection.h"
#include "model/setting.h"

static const char *const EXAMPLE =
    "write it like {url: \"postgresql://user:${PASSWORD}@host/db\", query: SELECT * FROM t}, or "
    "with odbc: and a connection string in place of url";

/* Messages never show the value. */
static VvOk read_member(const VvNode *map, const char *name, char **member, VarveError *error) {
    const VvNode *node = vv_node_get(map, name);
    if (node == NULL) {
        return true;
    }
    if (node->kind != VV_NODE_TEXT || node->text[0] == '\0') {
        vv_node_fail(node, error, "the source's %s needs one value", name);
        return vv_hint(error, "put it in quotes if it holds braces, brackets or commas");
    }
    g_free(*member);
    *member = g_strstrip(g_strdup(node->text));
    return true;
}

static VvOk check_source(const VvNode *node, const VvQuerySource *source, VarveError *error) {
    if (source->query == NULL || (source->url == NULL) == (source->odbc == NULL)) {
        vv_node_fail(node, error, "source needs a query, and either url or odbc");
        return vv_hint(error, "%s", EXAMPLE);
    }
    if (source->url != NULL && !vv_connection_is_url(source->url) &&
        !g_regex_match_simple("^\\$\\{\\w+\\}[^@]*$", source->url, 0, 0)) {
        vv_node_fail(node, error, "the source's url must start with postgresql://");
        return vv_hint(error, "for any other database, give odbc: and a connection string");
    }
    return true;
}

static VvOk read_source(const VvSetting *setting, const VvNode *node, void *owner,
                        VarveError *error) {
    static const char *const members[] = {"url", "odbc", "query", "watermark", NULL};
    VvQuerySource *source = &((VvTable *)owner)->source;
    return (node->kind != VV_NODE_MAP || vv_node_check_map(node, setting->name, members, error)) &&
           read_member(node, "url", &source->url, error) &&
           read_member(node, "odbc", &source->odbc, error) &&
           read_member(node, "query", &source->query, error) &&
           read_member(node, "watermark", &source->watermark, error) &&
           check_source(node, source, error);
}

static VvNode *write_source(G_GNUC_UNUSED const VvSetting *setting, const void *owner) {
    const VvQuerySource *source = &((const VvTable *)owner)->source;
    if (source->query == NULL) {
        return NULL;
    }
    g_autofree char *connection =
        vv_connection_redact(source->url != NULL ? source->url : source->odbc);
    VvNode *map = vv_node_new(VV_NODE_MAP);
    vv_node_put(map, source->url != NULL ? "url" : "odbc", vv_node_text(connection));
    vv_node_put(map, "query", vv_node_text(source->query));
    vv_node_put(map, "watermark", vv_node_text(source->watermark));
    return map;
}

/* A first source, or the same question put to another address. */
static bool only_connects(const void *before, const void *after) {
    const VvQuerySource *old = &((const VvTable *)before)->source;
    const VvQuerySource *new = &((const VvTable *)after)->source;
    return old->query == NULL || (g_strcmp0(old->query, new->query) == 0 &&
                                  g_strcmp0(old->watermark, new->watermark) == 0);
}

const VvValueKind vv_source_kind = {
    .read = read_source, .write = write_source, .only_adds = only_connects};
