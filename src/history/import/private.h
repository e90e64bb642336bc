/* What the files of an import share. */
#ifndef VV_HISTORY_IMPORT_PRIVATE_H
#define VV_HISTORY_IMPORT_PRIVATE_H

#include "history/import/import.h"
#include "history/log/log.h"
#include "read/read.h"

/* What a style's column says about a version. */
typedef enum {
    VV_ROLE_START,
    VV_ROLE_END,
    VV_ROLE_DEPARTED,  /* the end, where that column leaves the version open */
    VV_ROLE_DELIVERED, /* the time of the delivery that began it */
    VV_ROLE_UPDATED,   /* the time of the delivery that last wrote or closed it */
    VV_ROLE_DELETED,   /* the row is a removal */
    VV_ROLE_CURRENT,
    VV_ROLE_ORIGIN,   /* its source */
    VV_ROLE_POSITION, /* its place in its delivery */
    VV_ROLE_ROW_ID,
    VV_ROLE_SCD_ID,
    VV_ROLE_DERIVED, /* nothing that varve does not work out again */
    VV_ROLES
} VvRole;

/* The style's columns that a file has. They belong to the table that it was bound to. */
typedef struct {
    const VvColumn *by_role[VV_ROLES]; /* NULL where the file has none */
    GPtrArray *all;
    const VvColumn *guessed; /* known by its ending alone, or NULL */
    bool ends_early;         /* an end is the version's last instant, not the first one after it */
    bool is_timeline;        /* rows have no end, and hold until the key's next */
} VvFoundColumns;

typedef struct {
    VvSql sql;
    const VvImportRequest *request;
    const char *name; /* the file, for messages */
    VvTable *table;
    VvTable *file_table; /* what the input is bound to: business columns and the style's */
    VvInput *input;
    VvFoundColumns style;
    VvLogEntry entry;
} VvImport;

/* Fills import->style; a file without the style's times is VARVE_REFUSED. */
VvOk vv_import_find_style_columns(VvImport *import);

/* Binds the input, and gives the table the file's business columns. */
VvOk vv_import_bind(VvImport *import);
/* Tells the statements where each value of the input is, and how to read its times. */
void vv_import_describe_columns(const VvImport *import);
/* Gives the keys in request->keys_path their intKeys as ids. VARVE_REFUSED for a row that names no
 * key, and for an id or a key that is taken. */
VvOk vv_import_surrogate_keys(const VvImport *import, const VvLog *log);

#endif
