/* The model: what varve.yml wants, or what a warehouse has applied. Both use these structures.
 * Strings and arrays are owned; arrays are never NULL; names compare by vv_name_equal. */
#ifndef VV_MODEL_MODEL_H
#define VV_MODEL_MODEL_H

#include "base/error.h"
#include "base/type.h"

typedef enum { VV_FULL, VV_DELTA, VV_RELOAD, VV_OVERWRITE } VvMode;
typedef enum { VV_AS_TABLE, VV_ON_VERSION, VV_ON_IGNORE, VV_ON_OVERWRITE } VvOnChange;
typedef enum {
    VV_DUPLICATES_UNSET, /* refuses; in a table without a key, identical rows too */
    VV_DUPLICATES_REFUSE,
    VV_DUPLICATES_FIRST,
    VV_DUPLICATES_LAST,
    VV_DUPLICATES_REJECT
} VvDuplicates;
typedef enum { VV_SHA256_128, VV_SHA256, VV_SHA512, VV_MD5 } VvHash;

typedef struct {
    enum { VV_LIMIT_DEFAULT, VV_LIMIT_PERCENT, VV_LIMIT_COUNT } kind;
    double amount;
} VvDeleteLimit;

typedef struct {
    char *name;
    char *folded; /* vv_name_fold(name), kept for look-ups; see vv_column_rename */
    VvType type;
    bool type_is_declared;
    char *format; /* or NULL */
    bool required;
    GPtrArray *aliases;
    VvOnChange on_change;

    /* Known to the applied model alone. */
    char *stored;              /* the name in storage; NULL if the column only steers loads */
    int number;                /* its number in hashes, from 1; 0 if it is not stored */
    int64_t since_load;        /* the first load that brought it; 0 if none has */
    GPtrArray *contract_names; /* if contracts rename it, all its names in them, oldest first */
    bool varies_by_contract;   /* some contract versions deliver it, and others do not */
    char *settled_format;      /* the spelling that earlier deliveries settled, or NULL */

    /* Of a former column; see former.h. */
    int64_t until_load; /* the first load at which it is no longer shown */
    int place;          /* among the columns that it left, from 0 */
    char *successor;    /* the storage to which `apply` converted its values, or NULL */

    /* Never stored. */
    bool is_withdrawn;     /* only withdrawn loads brought it, but it has to stay for now */
    char *proven_format;   /* what the running delivery shows of its spelling, or NULL */
    bool leans_on_settled; /* that delivery needed settled_format to read a value */
} VvColumn;

/* The settings that steer a delivery. A load works on a copy, changed by its flags. */
typedef struct {
    VvMode mode;
    char *time_column, *batch_column, *sequence, *marker_column; /* each may be NULL */
    GPtrArray *marker_values;
    VvDuplicates duplicates;
    VvDeleteLimit max_deletes;
    bool rejects_bad_rows; /* bad_rows: reject */
    bool pads_short_rows;  /* short_rows: pad */
    bool empties_missing;  /* missing_columns: empty */
    char *time_zone;       /* NULL for UTC */
} VvSettings;

/* The setting `source`. Without one, all are NULL; with one, `query` and either connection are set.
 * A connection from varve.yml may hold a password; see connection.h. */
typedef struct {
    char *url, *odbc, *query, *watermark;
} VvQuerySource;

typedef enum {
    VV_KEY_OPEN,       /* none given, and no delivery yet to take one from */
    VV_KEY_GIVEN,      /* by the model or --key */
    VV_KEY_REQUIRED,   /* the required columns */
    VV_KEY_ALL_COLUMNS /* every column, later ones too */
} VvKeyKind;

typedef struct {
    char *name;
    char *schema; /* never NULL */
    GPtrArray *key;
    VvKeyKind key_kind;
    GPtrArray *columns; /* VvColumn, in the order that users see */
    GPtrArray *former;  /* VvColumn, in the order in which they left; see former.h */
    VvSettings settings;
    VvOnChange on_change; /* never VV_AS_TABLE */
    GPtrArray *partition; /* as declared; see vv_table_partition */
    char *entity_column;  /* or NULL */
    bool by_day;          /* grain: day */
    bool tracks_source, tracks_contract;
    bool persists; /* T_current is a table */
    VvHash hash;
    VvQuerySource source;
    unsigned styles;          /* a bit per VvStyle; see style.h */
    GPtrArray *style_renames; /* by VvStyleColumn; a missing or NULL item keeps its default */
    GPtrArray *check_names, *check_conditions; /* side by side; a condition is SQL */
} VvTable;

typedef struct {
    char *warehouse;      /* as written, or NULL */
    GPtrArray *tables;    /* VvTable */
    GPtrArray *contracts; /* VvContract (contract.h), by rising version */
    GPtrArray *views;     /* VvView (view.h) */
    int64_t format;       /* of the warehouse that has applied it, or 0 */
} VvModel;

VvModel *vv_model_new(void);
void vv_model_free(VvModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvModel, vv_model_free)
VvTable *vv_model_table(const VvModel *model, const char *name);
/* As vv_model_table, but an unknown name is VARVE_USAGE with the nearest one as a hint. */
VvTable *vv_model_need_table(const VvModel *model, const char *name, VarveError *error);
/* What follows a table's name in those of its views, from "" on. NULL-terminated. */
extern const char *const vv_view_suffixes[];
/* The table to which the object of this name belongs, as T or one of its views; or NULL. */
const VvTable *vv_model_owner(const VvModel *model, const char *schema, const char *name);
/* Takes `table`, and frees the one that had its name. */
void vv_model_put_table(VvModel *model, VvTable *table);
/* VARVE_USAGE if the name is empty, unusable, or collides with another table or its views. */
VvOk vv_model_check_table_name(const VvModel *model, const VvTable *table, VarveError *error);

/* With every setting at its default. */
VvTable *vv_table_new(const char *name);
VvTable *vv_table_copy(const VvTable *table);
void vv_table_free(VvTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvTable, vv_table_free)

/* By name, then by alias or by a name from a contract. */
VvColumn *vv_table_column(const VvTable *table, const char *name);
/* Appends a text column that is not stored yet. */
VvColumn *vv_table_add_column(VvTable *table, const char *name);
void vv_column_rename(VvColumn *column, const char *name);
/* Whether any delivery has brought it a column. */
bool vv_table_has_had_load(const VvTable *table);
/* The same, less the withdrawn columns. If not, the next delivery is as good as its first. */
bool vv_table_is_shaped(const VvTable *table);
/* Whether it can hold rows, if only withdrawn ones. Its key is then fixed. */
bool vv_table_has_past(const VvTable *table);
/* Each gives NULL if `columns` has no such column. */
VvColumn *vv_columns_find_number(const GPtrArray *columns, int number);
VvColumn *vv_columns_find_stored(const GPtrArray *columns, const char *stored);
bool vv_table_is_key(const VvTable *table, const VvColumn *column);
/* Never VV_AS_TABLE. Key columns are VV_ON_VERSION. */
VvOnChange vv_table_on_change(const VvTable *table, const VvColumn *column);
/* Whether any column has that on_change. */
bool vv_table_has_policy(const VvTable *table, VvOnChange policy);
/* The declared partition with the entity column. The caller frees the array. */
GPtrArray *vv_table_partition(const VvTable *table);
/* The start of its names in varve_store: the name itself if that is short, plain and lower case,
 * else a plain form of it with a hash of the folded name. At most 48 bytes. */
char *vv_table_stem(const VvTable *table);
/* True for the names of varve's own columns in views and results, such as _valid_from. */
bool vv_column_name_is_reserved(const char *name);

/* Makes the table ready for storage; call it after columns were added. Key and entity columns
 * that are not listed yet are added. Every column gets `stored` and `number`, unless `settings`
 * make it a steering column that is no key and has no on_change of its own. `stored` is the name
 * itself, unless that starts with "_", is "rowid", is over 60 bytes or is taken; see also former.h.
 * An open key becomes the required columns; with none, and `has_delivery`, all stored columns, as
 * it then stays. Until the table's first load, a column that turns out to steer gives up its
 * storage. */
void vv_table_settle(VvTable *table, const VvSettings *settings, bool has_delivery);
/* VARVE_USAGE for settings that contradict each other or the table. */
VvOk vv_table_check(const VvTable *table, const VvSettings *settings, VarveError *error);

/* With every setting at its default. */
VvSettings *vv_settings_new(void);
VvSettings *vv_settings_copy(const VvSettings *settings);
void vv_settings_free(VvSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvSettings, vv_settings_free)
/* The flags that change a VvSettings ("mode", "max-deletes", ...), NULL-terminated. */
const char *const *vv_settings_flags(void);
/* Applies one of them. "delete-marker" is COLUMN=VALUE[,VALUE...], and "none" leaves a role to no
 * column. VARVE_USAGE for a bad value. */
VvOk vv_settings_set(VvSettings *settings, const char *flag, const char *value, VarveError *error);

const char *vv_mode_name(VvMode mode);
const char *vv_hash_name(VvHash hash);

#endif
