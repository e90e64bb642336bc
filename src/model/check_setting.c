/* The table setting `checks`: a mapping from names to SQL conditions. */
#include <string.h>

#include "base/text.h"
#include "model/setting.h"

/* `quote` is at an opening quote. Returns the closing one, or NULL. A doubled quote reads as two
 * quoted texts side by side, which ends at the same place. */
static const char *skip_quoted(const char *quote) {
    return strchr(quote + 1, *quote);
}

/* In E'...' a backslash hides a quote. */
static bool opens_escape_string(const char *condition, const char *at) {
    return *at == '\'' && at > condition && g_ascii_tolower(at[-1]) == 'e' &&
           (at - 1 == condition || !g_ascii_isalpha(at[-2]));
}

/* A condition is pasted between parentheses, and must stay inside them. Returns NULL, or what could
 * let it out. The rarer ways of quoting are refused because engines end them differently. */
static const char *find_escape(const char *condition) {
    int depth = 0;
    for (const char *at = condition; *at != '\0'; at++) {
        if (*at == '$' || opens_escape_string(condition, at)) {
            return "quotes in another way than '...' and \"...\"";
        }
        if (*at == ';') {
            return "has a semicolon";
        }
        if (g_str_has_prefix(at, "--") || g_str_has_prefix(at, "/*")) {
            return "has an SQL comment";
        }
        if (*at == '\'' || *at == '"') {
            at = skip_quoted(at);
        }
        if (at == NULL) {
            return "has an unclosed quote";
        }
        depth += (*at == '(') - (*at == ')');
        if (depth < 0) {
            break;
        }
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
