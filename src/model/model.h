/* The model: what varve.yml wants, or what a warehouse has applied. Both use these structures,
 * which own their strings and arrays. */
#ifndef VV_MODEL_MODEL_H
#define VV_MODEL_MODEL_H

#include "model/table/table.h"

/* An entry of `map` or `derive` (the value is SQL), or of `renamed` (the value is the old name). */
typedef struct {
    char *name, *value;
} VvRule;

/* One table as one version states it. Nothing here is inherited from earlier versions. */
typedef struct {
    char *name;
    GPtrArray *columns;  /* never empty: a version that leaves them out repeats the last ones */
    GPtrArray *delivers; /* empty for the default */
    GPtrArray *renamed, *map, *derive; /* VvRule, in the file's order; an empty value ends a rule */
    char *from, *where;                /* NULL if not stated; empty to end the rule */
    char *place;                       /* its file and line, for messages; or NULL */
} VvContractTable;

typedef struct {
    int64_t version;
    GPtrArray *tables; /* VvContractTable */
} VvContract;

/* One of the user's own views. */
typedef struct {
    char *name;
    char *sql; /* without a final semicolon; NULL where varve.yml asks to remove the view */
    bool persists;
    bool is_made; /* known to the applied model alone: varve has created its object */
} VvView;

/* One of `sources`: a database whose tables are kept together. It has either connection. */
typedef struct {
    char *name, *url, *odbc;
    GPtrArray *tables; /* patterns; "!" before one leaves its matches out */
    char *prefix;      /* or NULL */
    bool follows_log;  /* capture: log */
    VvSchedule schedule;
} VvDatabaseSource;

typedef struct {
    char *warehouse;      /* as written, or NULL */
    GPtrArray *sources;   /* VvDatabaseSource */
    GPtrArray *tables;    /* VvTable */
    GPtrArray *contracts; /* VvContract, by rising version */
    GPtrArray *views;     /* VvView */
    int64_t format;       /* of the warehouse that has applied it, or 0 */
} VvModel;

VvModel *vv_model_new(void);
void vv_model_free(VvModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvModel, vv_model_free)
/* NULL if there is none, or `name` is NULL. */
VvTable *vv_model_table(const VvModel *model, const char *name);
/* As vv_model_table, but an unknown name is VARVE_USAGE with the nearest one as a hint. */
VvTable *vv_model_need_table(const VvModel *model, const char *name, VarveError *error);
/* What follows the table's name in those of its views, from "" on. NULL-terminated. It has
 * VV_DIMENSION_SUFFIX only if the table lists that style. Otherwise that name is free, since
 * warehouses have tables and views of their own that are called so. */
const char *const *vv_table_view_suffixes(const VvTable *table);
#define VV_DIMENSION_SUFFIX "_dimension"
/* What comes before a table's name in those of its functions for Bragi. NULL-terminated. */
extern const char *const vv_helper_prefixes[];
/* The table to which the object of this name belongs, as T or one of its views; or NULL. */
const VvTable *vv_model_owner(const VvModel *model, const char *schema, const char *name);
/* Takes `table`, and frees the one that had its name. */
void vv_model_put_table(VvModel *model, VvTable *table);
/* VARVE_USAGE if the name is empty, unusable, or collides with another table or its views. */
VvOk vv_model_check_table_name(const VvModel *model, const VvTable *table, VarveError *error);

/* NULL if there is none, or `name` is NULL. */
VvDatabaseSource *vv_model_source(const VvModel *model, const char *name);
/* Appends one without settings. */
VvDatabaseSource *vv_model_add_source(VvModel *model, const char *name);
/* Whether its patterns take the table SCHEMA.TABLE. The last one that matches decides; where none
 * does, it is taken only if they all leave out. One without a dot is for tables of any schema. */
bool vv_source_selects(const VvDatabaseSource *source, const char *qualified);

/* NULL if there is none. */
VvView *vv_model_view(const VvModel *model, const char *name);
/* Appends a view without SQL. */
VvView *vv_model_add_view(VvModel *model, const char *name);

/* Each adds an empty one, the version in its place by number. */
VvContract *vv_model_add_version(VvModel *model, int64_t version);
VvContractTable *vv_contract_add_table(VvContract *contract, const char *name);
/* Adds a copy, and returns it. */
VvContract *vv_model_add_contract(VvModel *model, const VvContract *original);

#endif
