/* What follows from a write, inside its transaction. */
#ifndef VV_COMMAND_AFTERMATH_H
#define VV_COMMAND_AFTERMATH_H

#include "command/session.h"

typedef struct {
    const char *table;        /* whose rows a load, import or undo changed; else NULL */
    bool definitions_changed; /* session->applied has a new table, column, setting or contract */
    VarveRows *plan;          /* apply's rows of table, column and change; else NULL */
    bool ignores_model_file;  /* as an undo and a snapshot do */
} VvWrite;

/* Brings everything that is built on the tables up to date. session->applied must be current. */
VvOk vv_after_write(const Varve *varve, VvSession *session, const VvWrite *write,
                    VarveError *error);

#endif
