#include "engine/trino/transaction/gates.h"

#include <string.h>

#include "engine/trino/transaction/statement.h"

int vv_tx_gate_order(const char *schema, const char *name) {
    /* A key without versions shows nowhere, so keys may open first. */
    static const char *const endings[VV_TX_GATE_KINDS] = {"__keys", "__versions", "__rejects"};
    for (int i = 0; i < VV_TX_GATE_KINDS && strcmp(schema, "varve_store") == 0; i++) {
        if (g_str_has_suffix(name, endings[i])) {
            return i;
        }
    }
    return -1;
}

char *vv_tx_gate_name(const char *schema, const char *name, void *context G_GNUC_UNUSED) {
    g_autofree char *gate = g_strconcat(name, "_gate", NULL);
    return vv_tx_gate_order(schema, name) >= 0 ? vv_sql_qualified(schema, gate) : NULL;
}

VvTxTable *vv_tx_table_new(const VvTrino *trino, const char *schema, const char *name) {
    VvTxTable *table = g_new0(VvTxTable, 1);
    table->schema = g_strdup(schema);
    table->name = g_strdup(name);
    table->scope = vv_scope_new(NULL);
    vv_scope_qualified(table->scope, "object", schema, name);
    vv_scope_text(table->scope, "schema", schema);
    vv_scope_text(table->scope, "name", name);
    vv_scope_name(table->scope, "catalog", trino->catalog);
    g_autofree char *gate = vv_tx_gate_name(schema, name, NULL);
    if (gate != NULL) {
        vv_scope_sql(table->scope, "gate", gate);
    }
    return table;
}

void vv_tx_table_free(void *table) {
    VvTxTable *self = table;
    g_free(self->schema);
    g_free(self->name);
    vv_scope_free(self->scope);
    g_free(self);
}

VvOk vv_tx_table_snapshot(VvTrino *trino, VvTxTable *table, VarveError *error) {
    g_autofree char *name = g_strconcat(table->name, "$refs", NULL);
    g_autofree char *refs = vv_sql_qualified(table->schema, name);
    g_autoptr(VarveRows) row = vv_trino_fetch_template(
        trino, SQL(transaction, snapshot, VV_SQL("refs", refs)), NULL, error);
    if (row == NULL) {
        return false;
    }
    if (!varve_rows_next(row, error)) {
        vv_fail(error, VARVE_FAILURE, "%s.%s has no snapshot, so a write could not be undone",
                table->schema, table->name);
        return vv_hint(error, "let varve create the tables that it writes");
    }
    table->snapshot = vv_rows_int(row, 0);
    return true;
}

static bool has_gate(const VvTxTable *table) {
    return vv_tx_gate_order(table->schema, table->name) >= 0;
}

static VvOk note(VvTrinoJournal *journal, const VvTxTable *table, VvStatement undo,
                 VarveError *error) {
    return table->in_new_schema ||
           vv_trino_journal_add(journal, VV_UNDO_NEEDED, undo, table->scope, error);
}

VvOk vv_tx_gate_pin(VvTrinoJournal *journal, VvTxTable *table, VarveError *error) {
    if (!has_gate(table) || table->is_pinned) {
        return true;
    }
    /* This entry precedes the one for the rows, so a rollback opens the gate after those. */
    const VvStatement undo =
        table->is_new ? SQL(transaction, drop_gate) : SQL(transaction, open_gate);
    if (!table->was_pinned && !note(journal, table, undo, error)) {
        return false;
    }
    table->was_pinned = true;
    vv_scope_list(table->scope, "columns");
    if (!vv_tx_table_snapshot(journal->trino, table, error)) {
        return false;
    }
    vv_scope_int(table->scope, "pinned", table->snapshot);
    table->is_pinned =
        vv_trino_journal_run(journal, SQL(transaction, pin_gate), table->scope, error);
    return table->is_pinned;
}

static bool has_column(const VarveRows *rows, const char *name) {
    for (size_t i = 0; i < varve_rows_width(rows); i++) {
        if (strcmp(varve_rows_name(rows, i), name) == 0) {
            return true;
        }
    }
    return false;
}

VvOk vv_tx_gate_reshape(VvTrinoJournal *journal, VvTxTable *table, VarveError *error) {
    if (!table->is_pinned) {
        return true;
    }
    VvTrino *trino = journal->trino;
    g_autoptr(VarveRows) before =
        vv_trino_fetch_template(trino, SQL(transaction, pinned_columns), table->scope, error);
    g_autoptr(VarveRows) now =
        before != NULL
            ? vv_trino_fetch_template(trino, SQL(transaction, columns), table->scope, error)
            : NULL;
    if (now == NULL) {
        return false;
    }
    vv_scope_list(table->scope, "columns");
    while (varve_rows_next(now, error)) {
        VvScope *column = vv_scope_item(table->scope, "columns");
        vv_scope_name(column, "column", varve_rows_text(now, 0, NULL));
        vv_scope_sql(column, "type", varve_rows_text(now, 1, NULL));
        vv_scope_flag(column, "existed", has_column(before, varve_rows_text(now, 0, NULL)));
    }
    return vv_trino_journal_run(journal, SQL(transaction, pin_gate), table->scope, error);
}

VvOk vv_tx_gate_open(VvTrinoJournal *journal, VvTxTable *table, VarveError *error) {
    if (!table->is_pinned) {
        return true;
    }
    table->is_pinned = false;
    return note(journal, table, SQL(transaction, pin_gate), error) &&
           vv_trino_journal_run(journal, SQL(transaction, open_gate), table->scope, error);
}

VvOk vv_tx_gate_drop(VvTrinoJournal *journal, VvTxTable *table, VarveError *error) {
    const VvStatement undo =
        table->is_pinned ? SQL(transaction, pin_gate) : SQL(transaction, open_gate);
    return !has_gate(table) ||
           (note(journal, table, undo, error) &&
            vv_trino_journal_run(journal, SQL(transaction, drop_gate), table->scope, error));
}
