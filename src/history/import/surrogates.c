/* Adopts the ids that Yres's SurrogateKeys gave a table's keys. */
#include <inttypes.h>

#include "base/connection.h"
#include "base/text.h"
#include "engine/embedded.h"
#include "history/import/private.h"
#include "history/store/store.h"

enum { PROBLEMS_SHOWN = 10 };
/* The columns of import/bad_given_keys. */
enum { LINE, PROBLEM, TOTAL };

static const char HINT[] = "export intKey, jsonKey and TableName, and check --key; if an undone "
                           "load is in the way, first `varve drop` the table";

static void declare(VvTable *table, const char *name, VarveType kind) {
    VvColumn *column = vv_table_add_column(table, name);
    column->type.kind = kind;
    column->type_is_declared = column->required = true;
}

static VvTable *table_of_file(void) {
    VvTable *table = vv_table_new(VV_SURROGATES_VIEW);
    declare(table, "intKey", VARVE_INTEGER);
    declare(table, "jsonKey", VARVE_TEXT);
    g_ptr_array_add(table->key, g_strdup("intKey"));
    table->key_kind = VV_KEY_GIVEN;
    return table;
}

static void describe_key(const VvSql *sql, const VvEngine *embedded, const VvTable *table) {
    for (guint i = 0; i < table->key->len; i++) {
        const VvColumn *column = vv_table_column(table, table->key->pdata[i]);
        VvScope *item = vv_scope_add_column(sql->scope, "members", embedded, table, column);
        g_autofree char *member = vv_column_json_member(column);
        g_autofree char *text = g_strdup_printf("_text_%u", i + 1);
        vv_scope_text(item, "member", member);
        vv_scope_name(item, "text", text);
    }
    g_autofree char *key = vv_join(table->key, ", ");
    vv_scope_text(sql->scope, "expected", key);
    vv_scope_int(sql->scope, "member_count", table->key->len);
    vv_scope_flag(sql->scope, "is_utc", false);
}

static void describe_file(VvScope *scope, const VvTable *file, const VvInput *input) {
    const VvColumn *name = vv_table_column(file, "TableName");
    vv_scope_sql(scope, "input", vv_input_relation(input));
    vv_scope_name(scope, "int_key", vv_table_column(file, "intKey")->stored);
    vv_scope_name(scope, "json_key", vv_table_column(file, "jsonKey")->stored);
    vv_scope_flag(scope, "has_table_name", name != NULL);
    if (name != NULL) {
        vv_scope_name(scope, "table_name_column", name->stored);
    }
}

static VvOk stage(const VvSql *sql, const VvImport *import, int64_t *count) {
    g_autoptr(VvTable) file = table_of_file();
    g_autoptr(VvInput) input = vv_input_open(sql->engine, VV_WORDS(import->request->keys_path),
                                             &(VvForeknowledge){.table = file}, sql->error);
    const VvBinding binding = {
        .table = file, .settings = &file->settings, .load = import->entry.load};
    if (input == NULL) {
        return false;
    }
    if (!vv_input_bind(input, &binding, sql->error)) {
        return vv_hint(sql->error, "%s", HINT);
    }
    const VvEngine *embedded = vv_engine_embedded(sql->engine, sql->error);
    if (embedded == NULL) {
        return false;
    }
    describe_file(sql->scope, file, input);
    describe_key(sql, embedded, import->table);
    const bool staged = vv_sql_bring(sql, SQL(import, given_keys), count);
    return vv_input_check(input, sql->error) && staged;
}

static VvOk check_rows(const VvSql *sql, const char *name) {
    g_autoptr(GString) list = g_string_new("");
    g_autoptr(VarveRows) rows =
        vv_sql_stream(sql, SQL(import, bad_given_keys, VV_INT("shown", PROBLEMS_SHOWN)));
    int64_t total = 0;
    while (vv_rows_next(rows, sql->error)) {
        g_string_append_printf(list, "\n  line %" PRId64 ": %s", vv_rows_int(rows, LINE),
                               varve_rows_text(rows, PROBLEM, NULL));
        total = vv_rows_int(rows, TOTAL);
    }
    if (!vv_rows_ok(rows) || total == 0) {
        return vv_rows_ok(rows);
    }
    vv_fail(sql->error, VARVE_REFUSED, "%s has %s:%s", name, vv_count(total, "bad row").text,
            list->str);
    return vv_hint(sql->error, "%s", HINT);
}

VvOk vv_import_surrogate_keys(const VvImport *import, const VvLog *log) {
    g_autoptr(VvScope) scope = vv_scope_new(import->sql.scope);
    const VvSql sql = {import->sql.engine, scope, import->sql.error};
    g_autofree char *name = vv_location_shown(import->request->keys_path);
    if (log->erasures > 0) {
        vv_fail(sql.error, VARVE_REFUSED, "%s could bring back the erased keys of %s", name,
                import->table->name);
        return vv_hint(sql.error, "`varve drop` the table, import it, and erase them again");
    }
    int64_t count = 0;
    if (!stage(&sql, import, &count)) {
        return false;
    }
    if (count == 0) {
        vv_fail(sql.error, VARVE_REFUSED, "%s has no row for the table %s", name,
                import->table->name);
        return vv_hint(sql.error, "import under the name that Yres gave the table, or export only "
                                  "its rows, without TableName");
    }
    return check_rows(&sql, name) && vv_sql_run(&sql, SQL(import, add_given_keys));
}
