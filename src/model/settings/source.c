/* A table's `source`, and the connections that `sources` have too. Neither a message nor what is
 * written ever holds a password. */
#include "base/connection.h"
#include "model/settings/kinds.h"

#define MEMBER(type) G_STRUCT_MEMBER(type, owner, setting->offset)

static VvOk read_hidden(const VvSetting *setting, const VvNode *node, void *owner,
                        VarveError *error) {
    if (node->kind != VV_NODE_TEXT || node->text[0] == '\0') {
        vv_node_fail(node, error, "the source's %s needs one value", setting->name);
        return vv_hint(error, "put it in quotes if it holds braces, brackets or commas");
    }
    g_free(MEMBER(char *));
    MEMBER(char *) = g_strstrip(g_strdup(node->text));
    return true;
}

static VvOk read_url(const VvSetting *setting, const VvNode *node, void *owner, VarveError *error) {
    if (!read_hidden(setting, node, owner, error)) {
        return false;
    }
    if (vv_connection_is_url(MEMBER(char *)) ||
        g_regex_match_simple("^\\$\\{\\w+\\}[^@]*$", MEMBER(char *), 0, 0)) {
        return true;
    }
    vv_node_fail(node, error, "the source's url must start with postgresql://");
    return vv_hint(error, "for any other database, give odbc: and a connection string; for an "
                          "address of files, give a table `source: {files: ADDRESS}`");
}

static VvNode *write_plain(const VvSetting *setting, const void *owner) {
    return vv_node_text(MEMBER(char *));
}

static VvNode *write_connection(const VvSetting *setting, const void *owner) {
    g_autofree char *shown = MEMBER(char *) != NULL ? vv_connection_redact(MEMBER(char *)) : NULL;
    return vv_node_text(shown);
}

static VvNode *write_files(const VvSetting *setting, const void *owner) {
    g_autofree char *shown = MEMBER(char *) != NULL ? vv_location_redact(MEMBER(char *)) : NULL;
    return vv_node_text(shown);
}

static const VvValueKind plain_kind = {.read = read_hidden, .write = write_plain};
static const VvValueKind files_kind = {.read = read_hidden, .write = write_files};
const VvValueKind vv_url_kind = {.read = read_url, .write = write_connection};
const VvValueKind vv_location_kind = {.read = read_hidden, .write = write_connection};

/* clang-format off */
#define OWN(member) .offset = offsetof(VvTableSource, member)
static const VvSetting MEMBERS[] = {
    {"url", .kind = &vv_url_kind, OWN(url)},
    {"odbc", .kind = &vv_location_kind, OWN(odbc)},
    {"query", .kind = &plain_kind, OWN(query)},
    {"watermark", .kind = &plain_kind, OWN(watermark)},
    {"lookback", .kind = &vv_span_kind, OWN(lookback)},
    {"files", .kind = &files_kind, OWN(files)},
    {"at", .kind = &vv_choice_kind, OWN(dating), .choices = VV_WORDS("mtime", "name", "now"),
     .standard = "mtime"},
    {"ready", .kind = &plain_kind, OWN(ready)},
    {0},
};
/* clang-format on */

/* What is wrong with the members together, or NULL. */
static const char *find_fault(const VvNode *node, const VvTableSource *source) {
    const int connections = (source->url != NULL) + (source->odbc != NULL);
    const bool asks = connections > 0 || source->query != NULL;
    if (source->lookback.unit != VV_NO_SPAN && source->watermark == NULL) {
        return "source has a lookback, but no watermark";
    }
    if (source->files != NULL) {
        return asks || source->watermark != NULL ? "source is either files or a query" : NULL;
    }
    if (source->ready != NULL || vv_node_get(node, "at") != NULL) {
        return "source has `at` or `ready`, but no files";
    }
    const bool is_whole =
        asks ? source->query != NULL && connections == 1 : source->watermark != NULL;
    return is_whole ? NULL : "source needs a query, and either url or odbc; or else files";
}

static VvOk read_source(const VvSetting *setting, const VvNode *node, void *owner,
                        VarveError *error) {
    VvTableSource *source = &((VvTable *)owner)->source;
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    vv_settings_list(MEMBERS, known);
    if ((node->kind == VV_NODE_MAP &&
         !vv_node_check_map(node, setting->name, (const char *const *)known->pdata, error)) ||
        !vv_settings_read(MEMBERS, node, source, error)) {
        return false;
    }
    const char *fault = find_fault(node, source);
    if (fault == NULL) {
        return true;
    }
    vv_node_fail(node, error, "%s", fault);
    return vv_hint(error,
                   "write it like {url: \"postgresql://user:${PASSWORD}@host/db\", query: SELECT * "
                   "FROM t}, or with odbc: and a connection string in place of url, or like "
                   "{files: \"drop/price_*.csv\", at: name}");
}

static VvNode *write_source(G_GNUC_UNUSED const VvSetting *setting, const void *owner) {
    g_autoptr(VvNode) map = vv_node_new(VV_NODE_MAP);
    vv_settings_write(MEMBERS, &((const VvTable *)owner)->source, map);
    return map->items->len > 0 ? g_steal_pointer(&map) : NULL;
}

/* Only another question to a database needs `apply`. */
static bool keeps_query(const void *before, const void *after) {
    const VvTableSource *old = &((const VvTable *)before)->source;
    const VvTableSource *new = &((const VvTable *)after)->source;
    return old->query == NULL || (g_strcmp0(old->query, new->query) == 0 &&
                                  g_strcmp0(old->watermark, new->watermark) == 0);
}

const VvValueKind vv_source_kind = {
    .read = read_source, .write = write_source, .only_adds = keeps_query};
