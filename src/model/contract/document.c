/* Contracts as text: `contracts` in varve.yml, and one version in the catalogue. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "model/contract/contract.h"

const char *const vv_contract_table_members[] = {"columns", "delivers", "renamed", "from",
                                                 "map",     "derive",   "where",   NULL};

static char *stripped(const VvNode *node) {
    return g_strstrip(g_strdup(node->kind == VV_NODE_NULL ? "" : node->text));
}

static VvOk read_name(const VvNode *node, const char *setting, GPtrArray *names,
                      VarveError *error) {
    g_autofree char *name = node->kind == VV_NODE_TEXT ? stripped(node) : NULL;
    if (name == NULL || name[0] == '\0') {
        vv_node_fail(node, error, "%s holds something that is not a name", setting);
        return vv_hint(error, "write plain names, and put one such as null in quotes");
    }
    if (vv_names_find(names, name) >= 0) {
        g_autofree char *shown = vv_excerpt(name, -1);
        vv_node_fail(node, error, "%s lists %s twice", setting, shown);
        return vv_hint(error, "names ignore case and outer spaces; keep one of the two");
    }
    g_ptr_array_add(names, g_steal_pointer(&name));
    return true;
}

static VvOk read_names(const VvNode *table, const char *setting, GPtrArray *names,
                       VarveError *error) {
    const VvNode *node = vv_node_get(table, setting);
    if (node == NULL || node->kind == VV_NODE_NULL) {
        return true;
    }
    if (node->kind != VV_NODE_LIST || node->items->len == 0) {
        vv_node_fail(node, error, "%s of a contract must be a list of names", setting);
        return vv_hint(error, "write it like %s: [id, amount]; types belong under `tables`",
                       setting);
    }
    bool ok = true;
    for (guint i = 0; ok && i < node->items->len; i++) {
        ok = read_name(node->items->pdata[i], setting, names, error);
    }
    return ok;
}

static VvOk read_text(const VvNode *node, const char *what, char **text, VarveError *error) {
    if (node != NULL && node->kind != VV_NODE_TEXT && node->kind != VV_NODE_NULL) {
        vv_node_fail(node, error, "%s must be one piece of text", what);
        return vv_hint(error, "put it in quotes");
    }
    *text = node != NULL ? stripped(node) : NULL;
    return true;
}

static VvOk read_rules(const VvNode *table, const char *setting, GPtrArray *rules,
                       VarveError *error) {
    const VvNode *node = vv_node_get(table, setting);
    g_autoptr(GPtrArray) names = vv_strings_new();
    bool ok = node == NULL || vv_node_check_map(node, setting, NULL, error);
    for (guint i = 0; ok && node != NULL && i < node->keys->len; i++) {
        const VvNode *name = node->keys->pdata[i];
        VvRule *rule = g_new0(VvRule, 1);
        rule->name = stripped(name);
        g_ptr_array_add(rules, rule);
        g_autofree char *what = g_strdup_printf("%s of %s", setting, rule->name);
        ok = read_name(name, setting, names, error) &&
             read_text(node->items->pdata[i], what, &rule->value, error);
    }
    return ok;
}

static VvOk read_table(const VvNode *name, const VvNode *node, VvContract *contract,
                       VarveError *error) {
    g_autofree char *plain = stripped(name);
    VvContractTable *table = vv_contract_add_table(contract, plain);
    table->place = name->line > 0 ? g_strdup_printf("%s, line %zu", name->path, name->line) : NULL;
    g_autofree char *what =
        g_strdup_printf("contract version %" PRId64 ", table %s", contract->version, table->name);
    return vv_node_check_map(node, what, vv_contract_table_members, error) &&
           read_names(node, "columns", table->columns, error) &&
           read_names(node, "delivers", table->delivers, error) &&
           read_rules(node, "renamed", table->renamed, error) &&
           read_rules(node, "map", table->map, error) &&
           read_rules(node, "derive", table->derive, error) &&
           read_text(vv_node_get(node, "from"), "from", &table->from, error) &&
           read_text(vv_node_get(node, "where"), "where", &table->where, error);
}

static VvOk read_version(const VvNode *node, int64_t after, int64_t *version, VarveError *error) {
    const VvNode *number = vv_node_get(node, "version");
    if (number == NULL || number->kind != VV_NODE_TEXT ||
        !g_ascii_string_to_signed(number->text, 10, 1, G_MAXINT32, version, NULL)) {
        vv_node_fail(number != NULL ? number : node, error,
                     "a contract needs a version, which is a whole number from 1");
        return vv_hint(error, "write version: %" PRId64, after + 1);
    }
    if (*version <= after) {
        vv_node_fail(number, error, "contract version %" PRId64 " follows version %" PRId64,
                     *version, after);
        return vv_hint(error, "list each version once, in rising order");
    }
    return true;
}

static VvOk read_contract(const VvNode *node, int64_t after, VvModel *model, VarveError *error) {
    static const char *const KNOWN[] = {"version", "tables", NULL};
    int64_t version = 0;
    if (!vv_node_check_map(node, "a contract", KNOWN, error) ||
        !read_version(node, after, &version, error)) {
        return false;
    }
    const VvNode *tables = vv_node_get(node, "tables");
    if (tables == NULL || tables->kind != VV_NODE_MAP || tables->keys->len == 0) {
        vv_node_fail(tables != NULL ? tables : node, error,
                     "contract version %" PRId64 " names no tables", version);
        return vv_hint(error, "write it like tables: {customer: {columns: [id, name]}}");
    }
    VvContract *contract = vv_model_add_version(model, version);
    g_autoptr(GPtrArray) names = vv_strings_new();
    bool ok = true;
    for (guint i = 0; ok && i < tables->keys->len; i++) {
        ok = read_name(tables->keys->pdata[i], "tables", names, error) &&
             read_table(tables->keys->pdata[i], tables->items->pdata[i], contract, error);
    }
    return ok;
}

VvOk vv_contracts_read(const VvNode *node, VvModel *model, VarveError *error) {
    if (node == NULL || node->kind == VV_NODE_NULL) {
        return true;
    }
    if (node->kind != VV_NODE_LIST) {
        vv_node_fail(node, error, "contracts must be a list of versions");
        return vv_hint(error, "start each one with a dash, as in `- version: 1`");
    }
    bool ok = true;
    for (guint i = 0; ok && i < node->items->len; i++) {
        const VvContract *last = vv_model_contract(model, 0);
        ok = read_contract(node->items->pdata[i], last != NULL ? last->version : 0, model, error);
    }
    return ok;
}

static VvNode *write_rules(const GPtrArray *rules) {
    VvNode *map = rules->len > 0 ? vv_node_new(VV_NODE_MAP) : NULL;
    for (guint i = 0; i < rules->len; i++) {
        const VvRule *rule = rules->pdata[i];
        vv_node_put(map, rule->name, vv_node_text(rule->value));
    }
    return map;
}

VvNode *vv_contract_table_write(const VvContractTable *table) {
    VvNode *node = vv_node_new(VV_NODE_MAP);
    vv_node_put(node, "columns", vv_node_strings(table->columns));
    vv_node_put(node, "delivers", vv_node_strings(table->delivers));
    vv_node_put(node, "renamed", write_rules(table->renamed));
    vv_node_put(node, "from", vv_node_text(table->from));
    vv_node_put(node, "map", write_rules(table->map));
    vv_node_put(node, "derive", write_rules(table->derive));
    vv_node_put(node, "where", vv_node_text(table->where));
    return node;
}

static VvNode *write_contract(const VvContract *contract) {
    VvNode *node = vv_node_new(VV_NODE_MAP);
    vv_node_put(node, "version", vv_node_count(contract->version));
    VvNode *tables = vv_node_new(VV_NODE_MAP);
    vv_node_put(node, "tables", tables);
    for (guint i = 0; i < contract->tables->len; i++) {
        const VvContractTable *table = contract->tables->pdata[i];
        vv_node_put(tables, table->name, vv_contract_table_write(table));
    }
    return node;
}

VvNode *vv_contracts_write(const VvModel *model) {
    VvNode *list = model->contracts->len > 0 ? vv_node_new(VV_NODE_LIST) : NULL;
    for (guint i = 0; i < model->contracts->len; i++) {
        g_ptr_array_add(list->items, write_contract(model->contracts->pdata[i]));
    }
    return list;
}

char *vv_contract_encode(const VvContract *contract) {
    g_autoptr(VvNode) node = write_contract(contract);
    return vv_node_to_ordered_json(node);
}

VvOk vv_contract_decode(VvModel *model, const char *text, VarveError *error) {
    g_autoptr(VvNode) node = vv_node_from_json(text, strlen(text), NULL, error);
    if (node != NULL && read_contract(node, 0, model, error)) {
        return true;
    }
    vv_fail(error, VARVE_FAILURE, "cannot read the contract stored in the warehouse: %s",
            error->message);
    return vv_hint(error, "a newer varve may have written it; upgrade varve");
}
