/* The steps that make a table's draft from its files. */
#ifndef VV_COMMAND_INIT_DRAFT_H
#define VV_COMMAND_INIT_DRAFT_H

#include "base/options.h"
#include "engine/sql.h"
#include "model/model.h"

/* What is suggested for one table. */
typedef struct {
    char *name;
    GPtrArray *paths; /* of files, or of folders that are one delivery each */

    /* From vv_init_examine on. */
    VvTable *table;      /* its columns have the suggested types, and its `read` what it took */
    GPtrArray *remarks;  /* by column: static text on why it has that type, or NULL */
    GPtrArray *complete; /* the columns that have a value in every row */
    GPtrArray *key;      /* columns; empty if none was found */
    int64_t rows;
    size_t files;
    bool columns_vary;
    bool has_identical_rows;
} VvDraft;

/* grouping.c. The VvDraft items for what the user named, each with its name and paths. */
GPtrArray *vv_init_group(const char *const *arguments, VvMonitor *monitor, VarveError *error);

/* names.c. The table that a file's name stands for: "Shops-2024-03-04.csv.gz" is "shops". */
char *vv_init_table_name(const char *path);
/* Whether a name has one of the space-separated `words`: "ZipCode" and "zip_5" have "zip". */
bool vv_init_name_has(const char *name, const char *words);

/* examine.c. Reads all of the draft's files. */
VvOk vv_init_examine(VvDraft *draft, VvOptions options, VvMonitor *monitor, VarveError *error);
/* types.c and key.c, in this order. `sql` has the work table `stage` and its `columns`. */
VvOk vv_init_suggest_types(const VvSql *sql, VvDraft *draft);
VvOk vv_init_suggest_key(const VvSql *sql, VvDraft *draft);

/* yaml.c. */
char *vv_init_yaml(const GPtrArray *drafts);

#endif
