/* The steps that make a table's draft from its files, or a source's from its database. */
#ifndef VV_COMMAND_INIT_DRAFT_H
#define VV_COMMAND_INIT_DRAFT_H

#include "base/options.h"
#include "engine/sql.h"
#include "model/model.h"

/* What is suggested for one table. */
typedef struct {
    char *name;
    GPtrArray *paths;     /* of files, or of folders that are one delivery each */
    GPtrArray *arguments; /* the same with their secrets, to open them by */

    /* From vv_init_examine on. */
    VvTable *table;      /* its columns have the suggested types, and its `read` what it took */
    GPtrArray *remarks;  /* by column: static text on why it has that type, or NULL */
    GPtrArray *complete; /* the columns that have a value in every row */
    GPtrArray *key;      /* columns; empty if none was found */
    int64_t rows;
    size_t files;
    bool columns_vary;
    bool has_identical_rows;
    char *pattern; /* for `source`, or NULL */
} VvDraft;

/* A table of a database. */
typedef struct {
    VvTable *table; /* the model's, with only the settings that it needs */
    bool is_moved;  /* to another schema */
    bool has_no_key;
} VvBroughtDraft;

typedef struct {
    VvModel *model;       /* the one source, without its passwords, and all its tables */
    GPtrArray *remarks;   /* by pattern of the source: static text, or NULL */
    GPtrArray *tables;    /* VvBroughtDraft */
    GPtrArray *variables; /* the names that stand for the passwords */
} VvSourceDraft;

/* grouping.c. The VvDraft items for what the user named, each with its name and paths. */
GPtrArray *vv_init_group(const char *const *arguments, VvMonitor *monitor, VarveError *error);

/* names.c. The table that a file's name stands for: "Shops-2024-03-04.csv.gz" is "shops". */
char *vv_init_table_name(const char *path);
/* The path with `wildcard` for each date in its base name. */
char *vv_init_undated(const char *path, const char *wildcard);
/* Whether a name has one of the space-separated `words`: "ZipCode" and "zip_5" have "zip". */
bool vv_init_name_has(const char *name, const char *words);

/* examine.c. Reads all of the draft's files. */
VvOk vv_init_examine(VvDraft *draft, VvOptions options, VvMonitor *monitor, VarveError *error);
/* types.c and key.c, in this order. `sql` has the work table `stage` and its `columns`. */
VvOk vv_init_suggest_types(const VvSql *sql, VvDraft *draft);
VvOk vv_init_suggest_key(const VvSql *sql, VvDraft *draft);

/* series.c. Whether --at name makes each file a delivery of its own. */
bool vv_init_is_series(const GPtrArray *paths);
/* The pattern that matches just these files of a series, from the model file's folder; or NULL. */
char *vv_init_pattern(const GPtrArray *paths, const char *model_path, VvMonitor *monitor);

/* connection.c. Whether an argument names a database rather than files. */
bool vv_init_is_connection(const char *argument);
/* With a ${VARIABLE}, named after the source, for each password. Appends their names. */
char *vv_init_without_passwords(const char *connection, const char *source, GPtrArray *variables);

/* database.c. */
VvSourceDraft *vv_init_source(const char *connection, VvMonitor *monitor, VarveError *error);
void vv_source_draft_free(VvSourceDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvSourceDraft, vv_source_draft_free)

/* yaml.c. */
char *vv_init_yaml(const GPtrArray *drafts);
char *vv_init_source_yaml(const VvSourceDraft *draft);

#endif
