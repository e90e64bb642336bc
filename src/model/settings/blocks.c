/* The table settings that are blocks of their own: checks and references. */
#include <string.h>

#include "base/sql/lexer/lexer.h"
#include "base/text.h"
#include "model/settings/kinds.h"

/* `checks`: a mapping from names to SQL conditions. */

/* In E'...' a backslash hides a quote. */
static bool opens_escape_string(const char *condition, const char *at) {
    return *at == '\'' && at > condition && g_ascii_tolower(at[-1]) == 'e' &&
           (at - 1 == condition || !g_ascii_isalpha(at[-2]));
}

/* A condition is pasted between parentheses, and must stay inside them. Returns NULL, or what could
 * let it out. The rarer ways of quoting are refused because engines end them differently. */
static const char *find_escape(const char *condition) {
    int depth = 0;
    for (const char *at = condition; *at != '\0' && depth >= 0;) {
        const VvToken token = vv_sql_token(at, VV_SYNTAX_STANDARD);
        if (*at == '$' || opens_escape_string(condition, at)) {
            return "quotes in another way than '...' and \"...\"";
        }
        if (*at == ';') {
            return "has a semicolon";
        }
        if (token.kind == VV_TOKEN_COMMENT || token.kind == VV_TOKEN_UNCLOSED) {
            return *at == '-' || *at == '/' ? "has an SQL comment" : "has an unclosed quote";
        }
        depth += (*at == '(') - (*at == ')');
        at = vv_token_end(token);
    }
    return depth != 0 ? "has unbalanced parentheses" : NULL;
}

static const char *find_problem(const VvTable *table, const VvNode *name, const VvNode *condition) {
    if (vv_name_equal(name->text, "") || vv_names_find(table->check_names, name->text) >= 0) {
        return "needs a name of its own";
    }
    if (condition->kind != VV_NODE_TEXT || vv_name_equal(condition->text, "")) {
        return "needs a condition";
    }
    return find_escape(condition->text);
}

static VvOk read_checks(const VvSetting *setting, const VvNode *node, void *owner,
                        VarveError *error) {
    VvTable *table = owner;
    if (!vv_node_check_map(node, setting->name, NULL, error)) {
        return false;
    }
    for (guint i = 0; node->kind == VV_NODE_MAP && i < node->keys->len; i++) {
        const VvNode *name = node->keys->pdata[i];
        const VvNode *condition = node->items->pdata[i];
        const char *problem = find_problem(table, name, condition);
        if (problem != NULL) {
            vv_node_fail(name, error, "table %s: check %s %s", table->name, name->text, problem);
            return vv_hint(error, "write one SQL condition, like checks: {positive: amount > 0}");
        }
        g_ptr_array_add(table->check_names, g_strdup(name->text));
        g_ptr_array_add(table->check_conditions, g_strdup(condition->text));
    }
    return true;
}

static VvNode *write_checks(G_GNUC_UNUSED const VvSetting *setting, const void *owner) {
    const VvTable *table = owner;
    VvNode *map = table->check_names->len > 0 ? vv_node_new(VV_NODE_MAP) : NULL;
    for (guint i = 0; i < table->check_names->len; i++) {
        vv_node_put(map, table->check_names->pdata[i],
                    vv_node_text(table->check_conditions->pdata[i]));
    }
    return map;
}

static bool only_adds_checks(const void *before, const void *after) {
    const VvTable *old = before;
    const VvTable *next = after;
    for (guint i = 0; i < old->check_names->len; i++) {
        int place = vv_names_find(next->check_names, old->check_names->pdata[i]);
        if (place < 0 ||
            !g_str_equal(old->check_conditions->pdata[i], next->check_conditions->pdata[place])) {
            return false;
        }
    }
    return true;
}

const VvValueKind vv_checks_kind = {
    .read = read_checks, .write = write_checks, .only_adds = only_adds_checks};

/* `references`: a mapping from tables to a list of columns, or to a list of such lists. */

static VvOk read_reference(const char *target, const VvNode *node, VvTable *table,
                           VarveError *error) {
    static const VvSetting COLUMNS = {"references", .kind = &vv_names_kind,
                                      .offset = offsetof(VvReference, columns)};
    if (vv_node_length(node) == 0) {
        vv_node_fail(node, error, "a reference needs its columns");
        return vv_hint(error, "write it like references: {customer: [customer_id]}");
    }
    return vv_names_kind.read(&COLUMNS, node, vv_table_add_reference(table, target), error);
}

static VvOk read_references(const VvSetting *setting, const VvNode *node, void *owner,
                            VarveError *error) {
    bool ok = vv_node_check_map(node, setting->name, NULL, error);
    for (guint i = 0; ok && node->kind == VV_NODE_MAP && i < node->keys->len; i++) {
        const char *target = ((const VvNode *)node->keys->pdata[i])->text;
        const VvNode *value = node->items->pdata[i];
        const bool has_several =
            vv_node_length(value) > 0 && vv_node_item(value, 0)->kind == VV_NODE_LIST;
        for (guint j = 0; ok && j < (has_several ? vv_node_length(value) : 1); j++) {
            ok = read_reference(target, has_several ? vv_node_item(value, j) : value, owner, error);
        }
    }
    return ok;
}

static VvNode *write_references_to(const VvTable *table, const char *target) {
    g_autoptr(VvNode) lists = vv_node_new(VV_NODE_LIST);
    lists->is_bare = true;
    for (guint i = 0; i < table->references->len; i++) {
        const VvReference *reference = table->references->pdata[i];
        if (g_str_equal(reference->table, target)) {
            g_ptr_array_add(lists->items, vv_node_strings(reference->columns));
        }
    }
    return vv_node_ref(lists->items->len == 1 ? lists->items->pdata[0] : lists);
}

static VvNode *write_references(G_GNUC_UNUSED const VvSetting *setting, const void *owner) {
    const VvTable *table = owner;
    VvNode *map = table->references->len > 0 ? vv_node_new(VV_NODE_MAP) : NULL;
    for (guint i = 0; i < table->references->len; i++) {
        const char *target = ((const VvReference *)table->references->pdata[i])->table;
        if (vv_node_get(map, target) == NULL) {
            vv_node_put(map, target, write_references_to(table, target));
        }
    }
    return map;
}

const VvValueKind vv_references_kind = {.read = read_references, .write = write_references};
