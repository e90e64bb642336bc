#include "engine/trino/transaction/writes.h"

#include <string.h>

#include "engine/trino/transaction/gates.h"

struct VvTxWrites {
    VvTrinoJournal *journal;
    GHashTable *tables;  /* VvTxTable, by qualified name */
    GHashTable *views;   /* a set of those that have their entry */
    GHashTable *schemas; /* a set of varve's own that are new */
};

/* One statement on its way. */
typedef struct {
    VvTxWrites *writes;
    VvTrinoJournal *journal;
    const VvTxStatement *statement;
    const char *key, *sql;
    int64_t *affected;
    VarveError *error;
} Write;

typedef enum { ABSENT, TABLE, VIEW, FAILED } Presence;

VvTxWrites *vv_tx_writes_new(VvTrinoJournal *journal) {
    VvTxWrites *writes = g_new(VvTxWrites, 1);
    writes->journal = journal;
    writes->tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, vv_tx_table_free);
    writes->views = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    writes->schemas = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return writes;
}

void vv_tx_writes_free(VvTxWrites *writes) {
    g_hash_table_unref(writes->tables);
    g_hash_table_unref(writes->views);
    g_hash_table_unref(writes->schemas);
    g_free(writes);
}

static VvOk execute(const Write *write) {
    return vv_trino_lock_holds(write->journal->lock, write->error) &&
           vv_trino_run(write->journal->trino, write->sql, write->affected, write->error);
}

static VvOk note(const Write *write, VvUndoKind kind, VvStatement undo, const VvScope *scope) {
    return vv_trino_journal_add(write->journal, kind, undo, scope, write->error);
}

static VarveRows *fetch(const Write *write, VvStatement query, const VvScope *scope) {
    return vv_trino_fetch_template(write->journal->trino, query, scope, write->error);
}

static char *fetch_text(const Write *write, VvStatement query, const VvScope *scope) {
    g_autoptr(VarveRows) row = fetch(write, query, scope);
    if (row == NULL) {
        return NULL;
    }
    return g_strdup(varve_rows_next(row, write->error) ? varve_rows_text(row, 0, NULL) : "");
}

static Presence presence(const Write *write, const VvScope *scope) {
    g_autofree char *type = fetch_text(write, SQL(transaction, find), scope);
    if (type == NULL || type[0] == '\0') {
        return type == NULL ? FAILED : ABSENT;
    }
    return strcmp(type, "VIEW") == 0 ? VIEW : TABLE;
}

static VvOk write_schema(const Write *write) {
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_name(scope, "object", write->statement->schema);
    vv_scope_text(scope, "schema", write->statement->schema);
    g_autofree char *found = fetch_text(write, SQL(transaction, find_schema), scope);
    bool creates = write->statement->verb == VV_TX_CREATE_SCHEMA;
    if (found == NULL || creates != (found[0] == '\0')) {
        return found != NULL && execute(write);
    }
    const char *schema = write->statement->schema;
    if (creates && (strcmp(schema, "varve_meta") == 0 || strcmp(schema, "varve_store") == 0)) {
        g_hash_table_add(write->writes->schemas, g_strdup(schema));
        return note(write, VV_UNDO_CREATION, SQL(transaction, drop_own_schema), scope) &&
               execute(write);
    }
    if (creates) { /* a user may put something into it meanwhile */
        return note(write, VV_UNDO_LOOSE, SQL(transaction, drop_schema), scope) && execute(write);
    }
    return note(write, VV_UNDO_NEEDED, SQL(transaction, create_schema), scope) && execute(write);
}

static VvOk note_view(const Write *write) {
    g_autoptr(VvTxTable) view =
        vv_tx_table_new(write->journal->trino, write->statement->schema, write->statement->name);
    Presence found = presence(write, view->scope);
    if (found == FAILED || found == TABLE ||
        (found == ABSENT && write->statement->verb != VV_TX_CREATE_VIEW)) {
        return found != FAILED; /* the statement will change nothing */
    }
    g_hash_table_add(write->writes->views, g_strdup(write->key));
    if (found == ABSENT) {
        return note(write, VV_UNDO_NEEDED, SQL(transaction, drop_view), view->scope);
    }
    g_autofree char *shown = fetch_text(write, SQL(transaction, show_view), view->scope);
    if (shown == NULL) {
        return false;
    }
    const char *definition = shown + strcspn(shown, " "); /* after CREATE */
    return note(write, VV_UNDO_LOOSE,
                SQL(transaction, restore_view, VV_SQL("definition", definition)), view->scope);
}

static VvOk write_view(const Write *write) {
    g_autofree char *gated = vv_tx_rename(write->sql, vv_tx_gate_name, NULL);
    Write through_gates = *write;
    through_gates.sql = gated;
    return (g_hash_table_contains(write->writes->views, write->key) || note_view(write)) &&
           execute(&through_gates);
}

static VvOk create_table(const Write *write, VvTxTable *table) {
    bool is_noted = table->in_new_schema ||
                    note(write, VV_UNDO_CREATION, SQL(transaction, drop_table), table->scope);
    if (!is_noted || !execute(write)) {
        return false;
    }
    table->is_new = true;
    return vv_tx_gate_pin(write->journal, table, write->error);
}

static VvOk prepare_rows(const Write *write, VvTxTable *table) {
    if (!vv_tx_gate_pin(write->journal, table, write->error)) {
        return false;
    }
    if (table->is_new || table->entry != 0) {
        return true;
    }
    if (!table->is_pinned && !vv_tx_table_snapshot(write->journal->trino, table, write->error)) {
        return false;
    }
    vv_scope_int(table->scope, "original", table->snapshot);
    if (!note(write, VV_UNDO_NEEDED, SQL(transaction, restore_rows), table->scope)) {
        return false;
    }
    table->entry = write->journal->entries;
    return true;
}

/* Going back to a snapshot does not bring back its columns, so the table is made again from it. */
static VvOk prepare_rebuild(const Write *write, VvTxTable *table) {
    if (table->is_new || table->will_rebuild) {
        return true;
    }
    g_autofree char *shown = fetch_text(write, SQL(transaction, show_table), table->scope);
    if (shown == NULL) {
        return false;
    }
    const char *properties = g_strrstr(shown, "\nWITH (\n");
    const VvStatement rebuild =
        SQL(transaction, rebuild, VV_SQL("properties", properties != NULL ? properties : ""));
    table->will_rebuild =
        vv_trino_journal_amend(write->journal, table->entry, rebuild, table->scope, write->error);
    return table->will_rebuild;
}

static VvOk replace_table(const Write *write, VvTxTable *table) {
    return prepare_rows(write, table) && prepare_rebuild(write, table) && execute(write) &&
           vv_tx_gate_reshape(write->journal, table, write->error);
}

/* A snapshot has the columns of its time, and neither ALTER nor an empty write makes one. */
static VvOk snapshot_new_column(const Write *write, VvTxTable *table) {
    g_autofree char *file = fetch_text(write, SQL(transaction, smallest_file), table->scope);
    if (file == NULL) {
        return false;
    }
    const VvStatement touch =
        file[0] == '\0' ? SQL(transaction, touch_empty)
                        : SQL(transaction, touch_file, VV_NAME("column", write->statement->column),
                              VV_TEXT("file", file));
    return vv_trino_journal_run(write->journal, touch, table->scope, write->error);
}

static VvOk add_column(const Write *write, VvTxTable *table) {
    g_autoptr(VarveRows) columns = fetch(write, SQL(transaction, columns), table->scope);
    if (columns == NULL) {
        return false;
    }
    while (varve_rows_next(columns, write->error)) {
        if (strcmp(varve_rows_text(columns, 0, NULL), write->statement->column) == 0) {
            return execute(write);
        }
    }
    const VvStatement undo =
        SQL(transaction, drop_column, VV_NAME("column", write->statement->column));
    return prepare_rows(write, table) && note(write, VV_UNDO_NEEDED, undo, table->scope) &&
           execute(write) && snapshot_new_column(write, table) &&
           vv_tx_gate_reshape(write->journal, table, write->error);
}

static VvOk drop_table(const Write *write, VvTxTable *table) {
    VvTrinoJournal *journal = write->journal;
    if (table->in_new_schema) {
        return vv_tx_gate_drop(journal, table, write->error) && execute(write) &&
               g_hash_table_remove(write->writes->tables, write->key);
    }
    g_autofree char *name = g_strdup_printf("kept_%s_%d", journal->id.text, journal->entries);
    g_autofree char *qualified = vv_sql_qualified(VV_TRINO_WORK, name);
    const VvArgument kept = VV_SQL("kept", qualified);
    return vv_tx_gate_drop(journal, table, write->error) &&
           note(write, VV_UNDO_REMOVAL, SQL(transaction, bring_back, kept), table->scope) &&
           vv_trino_journal_run(journal, SQL(transaction, put_aside, kept), table->scope,
                                write->error) &&
           g_hash_table_remove(write->writes->tables, write->key);
}

static VvOk write_table(const Write *write) {
    const VvTxStatement *statement = write->statement;
    VvTxTable *table = g_hash_table_lookup(write->writes->tables, write->key);
    if (table == NULL) {
        table = vv_tx_table_new(write->journal->trino, statement->schema, statement->name);
        table->in_new_schema = g_hash_table_contains(write->writes->schemas, statement->schema);
        g_hash_table_insert(write->writes->tables, g_strdup(write->key), table);
    }
    if (statement->verb == VV_TX_CHANGE_ROWS) {
        return prepare_rows(write, table) && execute(write);
    }
    if (statement->verb == VV_TX_ADD_COLUMN) {
        return add_column(write, table);
    }
    Presence found = TABLE;
    if (!table->is_new) {
        found = table->in_new_schema ? ABSENT : presence(write, table->scope);
    }
    if (found == ABSENT && statement->verb != VV_TX_DROP_TABLE) {
        return create_table(write, table);
    }
    if (found == TABLE && statement->verb != VV_TX_CREATE_TABLE) {
        return statement->verb == VV_TX_DROP_TABLE ? drop_table(write, table)
                                                   : replace_table(write, table);
    }
    return found != FAILED && execute(write); /* it will change nothing */
}

VvOk vv_tx_writes_run(VvTxWrites *writes, const VvTxStatement *statement, const char *sql,
                      int64_t *affected, VarveError *error) {
    Write write = {writes, writes->journal, statement, NULL, sql, affected, error};
    if (affected != NULL) {
        *affected = 0;
    }
    if (statement->name == NULL) {
        return write_schema(&write);
    }
    g_autofree char *key = vv_sql_qualified(statement->schema, statement->name);
    write.key = key;
    bool is_view = statement->verb == VV_TX_CREATE_VIEW || statement->verb == VV_TX_CHANGE_VIEW;
    return is_view ? write_view(&write) : write_table(&write);
}

VvOk vv_tx_writes_open_gates(VvTxWrites *writes, VarveError *error) {
    for (int order = 0; order < VV_TX_GATE_KINDS; order++) {
        GHashTableIter tables;
        void *value = NULL;
        g_hash_table_iter_init(&tables, writes->tables);
        while (g_hash_table_iter_next(&tables, NULL, &value)) {
            VvTxTable *table = value;
            if (vv_tx_gate_order(table->schema, table->name) == order &&
                !vv_tx_gate_open(writes->journal, table, error)) {
                return false;
            }
        }
    }
    return true;
}
