/* Reads enough of varve's own SQL to tell what a statement does, and to which object. */
#ifndef VV_ENGINE_TRINO_TRANSACTION_STATEMENT_H
#define VV_ENGINE_TRINO_TRANSACTION_STATEMENT_H

#include "base/sql/lexer/lexer.h"

typedef enum {
    VV_TX_UNKNOWN,
    VV_TX_READ,
    VV_TX_DESCRIBE, /* looks at a definition, not at rows */
    VV_TX_CREATE_SCHEMA,
    VV_TX_DROP_SCHEMA,
    VV_TX_CREATE_TABLE,
    VV_TX_REPLACE_TABLE,
    VV_TX_DROP_TABLE,
    VV_TX_ADD_COLUMN,
    VV_TX_CHANGE_ROWS,
    VV_TX_CREATE_VIEW,
    VV_TX_CHANGE_VIEW, /* dropped, or commented on */
} VvTxVerb;

/* Names are unquoted and in lower case. Those that the verb lacks are NULL. */
typedef struct {
    VvTxVerb verb;
    char *schema, *name, *column;
} VvTxStatement;

VvTxStatement *vv_tx_statement_read(const char *sql);
void vv_tx_statement_free(VvTxStatement *statement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvTxStatement, vv_tx_statement_free)

/* The SQL to put in place of schema.name, or NULL to keep it. */
typedef char *VvTxRenamer(const char *schema, const char *name, void *context);
/* `sql` with each name of two parts, outside strings and comments, put through `renamer`. */
char *vv_tx_rename(const char *sql, VvTxRenamer *renamer, void *context);

#endif
