/* A table's definition: its columns, key and settings. Strings and arrays are owned; arrays are
 * never NULL; names compare by vv_name_equal. */
#ifndef VV_MODEL_TABLE_TABLE_H
#define VV_MODEL_TABLE_TABLE_H

#include "base/options.h"
#include "base/time/time.h"
#include "base/type.h"

/* In the order of the choices of VV_OPT_MODE. */
typedef enum { VV_FULL, VV_DELTA, VV_RELOAD, VV_OVERWRITE, VV_WINDOW, VV_APPEND } VvMode;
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
} VvLimit;

typedef struct {
    char *name;
    char *folded; /* vv_name_fold(name), kept for look-ups; see vv_column_rename */
    VvType type;
    bool type_is_declared;
    char *format; /* or NULL */
    bool required;
    GPtrArray *aliases;
    VvOnChange on_change;
    char *from;       /* the dotted path to its value within a nested one, or NULL */
    GPtrArray *nulls; /* in place of the table's; unlike other arrays, NULL if it is not set */
    bool retired;

    /* Known to the applied model alone. */
    char *stored;              /* the name in storage; NULL if the column only steers loads */
    int number;                /* its number in hashes, from 1; 0 if it is not stored */
    int64_t since_load;        /* the first load that brought it; 0 if none has */
    GPtrArray *contract_names; /* if contracts rename it, all its names in them, oldest first */
    bool varies_by_contract;   /* some contract versions deliver it, and others do not */
    char *settled_format;      /* the spelling that earlier deliveries settled, or NULL */
    bool unifies_numbers;      /* a json column that has only ever stored 1.0 as 1 */

    /* Of a former column; see "Former columns". */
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
    VvLimit max_deletes, max_changes, max_adds;
    bool rejects_bad_rows; /* bad_rows: reject */
    bool pads_short_rows;  /* short_rows: pad */
    bool empties_missing;  /* missing_columns: empty */
    char *time_zone;       /* NULL for UTC */
    GStrv read;            /* how its files are laid out, as options; see VvFileLayout */
    char *window;          /* the column that bounds a window, or NULL */
    GPtrArray *unchanged;  /* the texts that mean "as before" */
    bool null_is_unchanged;

    /* Of one delivery, and never in a model. */
    char *window_from; /* as `show` prints it; NULL for a window from the very start */
    bool has_events;   /* its records tell their own times and removals; see VvEvent */
} VvSettings;

/* In the order of the choices of `at`. */
typedef enum { VV_BY_MTIME, VV_BY_NAME, VV_BY_ARRIVAL } VvDating;

/* The setting `source`: `files`, or a `query` with either connection. A table that one of `sources`
 * brings has neither, but may have a watermark. A connection or an address from varve.yml may hold
 * a password; see base/connection.h. */
typedef struct {
    char *url, *odbc, *query, *watermark;
    VvSpan lookback;
    char *files, *ready;
    VvDating dating;
} VvTableSource;

/* When deliveries are expected. Either may be no span. */
typedef struct {
    VvSpan every, grace;
} VvSchedule;

/* Columns that hold a key of another table, in the order of that key. */
typedef struct {
    char *table;
    GPtrArray *columns;
} VvReference;

/* How far back a table still answers and takes deliveries, after a prune or a rebuild. Each time
 * counts only if the load beside it is not 0. An overwrite starts anew, with all at 0. */
typedef struct {
    int64_t rewritten_by; /* the last of either */
    int64_t known_from;   /* what was known before this load is gone */
    int64_t pruned_by;
    VvTime pruned_to; /* the versions that ended by then are gone */
    int64_t rekeyed_by;
    VvTime rekeyed_to; /* for which keys the deliveries until then spoke is not known */
} VvHorizon;

typedef enum {
    VV_KEY_OPEN,         /* none given, and no delivery yet to take one from */
    VV_KEY_GIVEN,        /* by the model or --key */
    VV_KEY_REQUIRED,     /* the required columns */
    VV_KEY_ALL_COLUMNS,  /* every column, later ones too */
    VV_KEY_FIRST_COLUMNS /* all that it had until one of `sources` added another */
} VvKeyKind;

/* What `styles` says besides the names of columns. Each counts only while its style is listed. */
typedef struct {
    bool lists_keys;       /* yres: the table is in the view SurrogateKeys */
    bool restarts_row_ids; /* yres: after an overwrite */
    bool persists_vault;   /* T_vault is a table */
    bool has_helpers;      /* bragi: getPointInTime_T and getChanges_T */
    bool shows_removals;   /* dbt: hard_deletes: new_record */
    VvTime open_end;       /* dbt: the end of an open version; 0 for NULL */
    char *updated_at;      /* dbt: the column behind dbt_updated_at, or NULL */
} VvStyleOptions;

typedef struct {
    char *name;
    char *schema; /* never NULL */
    GPtrArray *key;
    VvKeyKind key_kind;
    GPtrArray *columns; /* VvColumn, in the order that users see */
    GPtrArray *former;  /* VvColumn, in the order in which they left; see "Former columns" */
    VvSettings settings;
    VvOnChange on_change; /* never VV_AS_TABLE */
    GPtrArray *partition; /* as declared; see vv_table_partition */
    char *entity_column;  /* or NULL */
    bool by_day;          /* grain: day */
    bool tracks_source, tracks_contract;
    bool persists;   /* T_current is a table */
    bool shows_json; /* json: native */
    VvHash hash;
    VvTableSource source;
    char *derived;            /* the query whose results are its deliveries, or NULL */
    unsigned styles;          /* a bit per VvStyle */
    GPtrArray *style_renames; /* by VvStyleColumn; a missing or NULL item keeps its default */
    VvStyleOptions style_options;
    bool names_source_in_full;                 /* record_source: full */
    GPtrArray *check_names, *check_conditions; /* side by side; a condition is SQL */
    VvSchedule schedule;
    bool retired;          /* its source has dropped it */
    GPtrArray *aliases;    /* the other names that it has in a source */
    GPtrArray *references; /* VvReference */
    VvSpan retention;

    /* Known to the applied model alone. */
    VvHorizon horizon;
    GPtrArray *erased_columns; /* names; a column may leave the table and come back */
    bool has_imported_ids;     /* see history/imported/imported.h */

    /* Known to the applied model alone, for a table that one of `sources` brings. Else NULL. */
    char *brought_by; /* that source's name */
    char *origin;     /* SCHEMA.TABLE there */
} VvTable;

/* With every setting at its default. */
VvTable *vv_table_new(const char *name);
VvTable *vv_table_copy(const VvTable *table);
void vv_table_free(VvTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvTable, vv_table_free)

/* Whether its `source` has files or a query. */
bool vv_table_has_own_source(const VvTable *table);
void vv_table_clear_source(VvTable *table);
/* Appends one without columns. */
VvReference *vv_table_add_reference(VvTable *table, const char *target);
/* Gives the table copies of these VvReference items, in place of its own. */
void vv_table_set_references(VvTable *table, const GPtrArray *references);

/* By name, then by alias or by a name from a contract. */
VvColumn *vv_table_column(const VvTable *table, const char *name);
/* Whether the column of that name has this type, or would get it from a delivery that has it. */
bool vv_table_takes_type(const VvTable *table, const char *name, VarveType kind);
/* Appends a text column that is not stored yet. */
VvColumn *vv_table_add_column(VvTable *table, const char *name);
void vv_column_rename(VvColumn *column, const char *name);
/* Notes the first load that brings the column, which has its type by now. */
void vv_column_arrive(const VvTable *table, VvColumn *column, int64_t load);
/* Whether any delivery has brought it a column. */
bool vv_table_has_had_load(const VvTable *table);
/* The same, less the withdrawn columns. If not, the next delivery is as good as its first. */
bool vv_table_is_shaped(const VvTable *table);
/* Whether it can hold rows, if only withdrawn ones. Its key is then fixed. */
bool vv_table_has_past(const VvTable *table);
/* Each gives NULL if `columns` has no such column. */
VvColumn *vv_columns_find_number(const GPtrArray *columns, int number);
VvColumn *vv_columns_find_stored(const GPtrArray *columns, const char *stored);
/* Whether its columns stand in for a key that it was not given. */
bool vv_table_is_keyless(const VvTable *table);
/* Whether each of its rows has a _key_id of its own, so that many may share a key. */
bool vv_table_appends(const VvTable *table);
bool vv_table_is_key(const VvTable *table, const VvColumn *column);
/* The place of the column among erased_columns, or -1. */
int vv_table_find_erased(const VvTable *table, const VvColumn *column);
/* Whether deliveries' values are not stored in it: it is retired or erased. */
bool vv_table_leaves_out(const VvTable *table, const VvColumn *column);
/* Never VV_AS_TABLE. Key columns are VV_ON_VERSION, and retired ones VV_ON_IGNORE. */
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
 * make it a steering column that is no key and has no on_change of its own, or it is retired.
 * `stored` is the name itself, unless that starts with "_", is "rowid", is over 60 bytes or is
 * taken. An open key becomes the required columns; with none, and `has_delivery`, all stored
 * columns. It then grows with the table, unless one of `sources` brings that. Until the table's
 * first load, a column that turns out to steer gives up its storage. */
void vv_table_settle(VvTable *table, const VvSettings *settings, bool has_delivery);
/* VARVE_USAGE for settings that contradict each other or the table. */
VvOk vv_table_check(const VvTable *table, const VvSettings *settings, VarveError *error);

/* Where a contradiction lies. Either member may be NULL; both are borrowed. */
typedef struct {
    const char *column, *setting;
} VvCulprit;

/* vv_table_check, which also says what to point at. */
VvOk vv_table_find_fault(const VvTable *table, const VvSettings *settings, VvCulprit *culprit,
                         VarveError *error);
/* True for a time, batch, sequence or marker column that is no business column, also where it had
 * that role only in earlier loads. */
bool vv_column_only_steers(const VvTable *table, const VvSettings *settings,
                           const VvColumn *column);
/* Respells the key, partition, entity and erased columns as the columns of `speller` are named. */
void vv_table_respell(VvTable *table, const VvTable *speller);
/* By name or by alias. */
bool vv_column_answers_to(const VvColumn *column, const char *name);
VvColumn *vv_column_copy(const VvColumn *column);
GPtrArray *vv_columns_copy(const GPtrArray *columns);

/* With every setting at its default. */
VvSettings *vv_settings_new(void);
VvSettings *vv_settings_copy(const VvSettings *settings);
void vv_settings_free(VvSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvSettings, vv_settings_free)
/* Whether max_changes or max_adds is set. */
bool vv_settings_limit_effects(const VvSettings *settings);
bool vv_settings_have_row_times(const VvSettings *settings);
bool vv_settings_mark_removals(const VvSettings *settings);
/* Whether a value may be missing, and have to be filled from the key's previous state. */
bool vv_settings_may_fill(const VvSettings *settings);
/* Makes them those of a stream of events: a delta in which no column steers. */
void vv_settings_take_events(VvSettings *settings);
/* Whether `read` has an envelope. */
bool vv_settings_unwrap(const VvSettings *settings);
const char *vv_mode_name(VvMode mode);
/* Whether it speaks for the keys that it lacks, whatever their values. */
bool vv_mode_is_full(VvMode mode);
/* Whether it may remove a key by lacking it: a full mode, or a window. */
bool vv_mode_removes(VvMode mode);
const char *vv_hash_name(VvHash hash);
extern const char *const vv_hash_names[]; /* by VvHash; NULL-terminated */

/* The four roles in which a column steers a load. */
typedef enum { VV_TIME_ROLE, VV_BATCH_ROLE, VV_SEQUENCE_ROLE, VV_MARKER_ROLE } VvSteering;
enum { VV_STEERING_ROLES = VV_MARKER_ROLE + 1 };

/* The batch column of a derived table's loads. It is varve's own, and no part of a model file. */
#define VV_BATCH_COLUMN "_derived_at"

/* The value of a role's flag that leaves it to no column. */
#define VV_NO_COLUMN "none"

VvOption vv_role_option(VvSteering role);
/* As in "time-column" and, for messages, "time column". */
const char *vv_role_flag(VvSteering role);
const char *vv_role_title(VvSteering role);
/* The name of the column that has the role, or NULL. */
const char *vv_role_column(const VvSettings *settings, VvSteering role);
/* Gives the role to the column that has it in `from`, or for NULL to none. */
void vv_role_assign(VvSettings *settings, VvSteering role, const VvSettings *from);
/* The first role that `column` has, or -1. */
int vv_role_of(const VvTable *table, const VvSettings *settings, const VvColumn *column);

/* The horizon. Each is VARVE_REFUSED for what lies behind it. */

/* `at` may be VV_NO_TIME. */
VvOk vv_horizon_check_question(const VvTable *table, VvTime at, int64_t known_at,
                               VarveError *error);
/* For a change of the history from `at` on. `speaker` is the file or load, for the message. */
VvOk vv_horizon_check_statement(const VvTable *table, const char *speaker, VvTime at,
                                VarveError *error);

/* Former columns: those that only withdrawn loads brought, and the old forms of those whose type
 * could change only once a withdrawn value was left behind.
 *
 * They are no part of the table any more, and their names and numbers are free. Their storage
 * stays, so that --known-at and snapshots answer as they did. When a column of such a name is
 * settled again, it shares the storage of the last former one if their types agree. Else it gets
 * its own, into which the old values are converted where they survive that. */

/* Records a stored column of the table as it is now. `until` becomes its until_load. */
VvColumn *vv_table_keep_former(VvTable *table, const VvColumn *column, int64_t until);
/* Each first records the column if it is stored. The one leaves it without storage, and the other
 * as if it had never arrived. */
void vv_table_release_column(VvTable *table, VvColumn *column, int64_t until);
void vv_table_renew_column(VvTable *table, VvColumn *column, int64_t until);
/* Leaves the column to get its storage and number anew from vv_table_settle. */
void vv_column_unstore(VvColumn *column);

/* The last former column whose name `column` answers to. NULL if there is none, or if its storage
 * holds more than withdrawn values. */
const VvColumn *vv_table_last_former(const VvTable *table, const VvColumn *column);

/* As vv_table_column; but in place of none, or one without storage, the last former one. */
const VvColumn *vv_table_any_column(const VvTable *table, const char *name);

/* A copy for reading, with the columns that the table had at the load `last`, and beside them
 * those that it has lost since the load `first`. */
VvTable *vv_table_as_known(const VvTable *table, int64_t first, int64_t last);
/* Whether a column that left after the load `first` has, by `last`, lost its number to another, or
 * is back with another number or `on_change`. Then hashes from the two ends cannot be compared. */
bool vv_table_is_hashed_anew(const VvTable *table, int64_t first, int64_t last);

/* The house styles in which a history can be shown and imported, and the names of their columns. */

/* In the order of vv_style_names. */
typedef enum {
    VV_YRES,
    VV_WHERESCAPE,
    VV_VAULT,
    VV_BRAGI,
    VV_DBT,
    VV_DIMENSION,
    VV_STYLE_COUNT
} VvStyle;

typedef enum {
    VV_YRES_ROW_ID,
    VV_YRES_DATE,
    VV_YRES_END_DATE,
    VV_YRES_KEY_HASH,
    VV_YRES_ROW_HASH,
    VV_YRES_DELTA,
    VV_YRES_IS_CURRENT,
    VV_DSS_LOAD,
    VV_DSS_SEQUENCE,
    VV_DSS_SOURCE,
    VV_DSS_HASH,
    VV_DSS_START,
    VV_DSS_END,
    VV_DSS_CURRENT,
    VV_DSS_VERSION,
    VV_DSS_CREATE,
    VV_DSS_UPDATE,
    VV_VAULT_KEY,
    VV_VAULT_FROM,
    VV_VAULT_SOURCE,
    VV_VAULT_HASH,
    VV_VAULT_IS_DELETED,
    VV_ARC_ARRIVAL,
    VV_ARC_DEPARTED,
    VV_ARC_START,
    VV_ARC_END,
    VV_ARC_CURRENT,
    VV_ARC_VERSION,
    VV_ARC_UPDATE,
    VV_DBT_SCD_ID,
    VV_DBT_UPDATED_AT,
    VV_DBT_VALID_FROM,
    VV_DBT_VALID_TO,
    VV_DBT_IS_DELETED,
    VV_DIMENSION_KEY,
    VV_DIMENSION_FROM,
    VV_DIMENSION_TO,
    VV_DIMENSION_IS_CURRENT,
    VV_STYLE_COLUMN_COUNT
} VvStyleColumn;

/* Tools write "still open" as a date from this year on. */
enum { VV_FIRST_UNREAL_YEAR = 2099 };
/* What Bragi's two functions have before the table's name. */
#define VV_POINT_IN_TIME_PREFIX "getPointInTime_"
#define VV_CHANGES_PREFIX "getChanges_"
/* Where Yres has the keys of all tables. */
#define VV_SURROGATES_SCHEMA "LoadManagement"
#define VV_SURROGATES_VIEW "SurrogateKeys"

/* VARVE_USAGE, with the choices as a hint, for an unknown name. */
VvOk vv_style_parse(const char *name, VvStyle *style, VarveError *error);
/* Whether the table's `styles` has it. */
bool vv_table_has_style(const VvTable *table, VvStyle style);
/* Whether it lists the style that each is an option of, with that option. */
bool vv_table_lists_keys(const VvTable *table);
bool vv_table_persists_vault(const VvTable *table);
bool vv_table_has_helpers(const VvTable *table);
/* A delta table in which no change starts a version. */
bool vv_table_is_traditional_archive(const VvTable *table);

VvStyle vv_style_of_column(VvStyleColumn column);
/* What templates call the column, such as "dss_start". */
const char *vv_style_column_key(VvStyleColumn column);
/* The column's name for this table: as the model renames it, else the default. The caller frees
 * either. */
char *vv_style_column_name(const VvTable *table, VvStyleColumn column);
char *vv_style_column_default(const VvTable *table, VvStyleColumn column);
/* The name of a key column in _key_json and jsonKey. The caller frees it. */
char *vv_column_json_member(const VvColumn *column);
/* VARVE_USAGE if a column of the style is named like a business column or another of its own, or
 * if one of its options does not suit the table. */
VvOk vv_style_check(const VvTable *table, const VvSettings *settings, VvStyle style,
                    VarveError *error);

/* What the options in VvSettings.read say about the layout of a file. */

/* The separator of a single column, the quote of a file without quoting. No text holds it. */
#define VV_NO_CHARACTER '\0'

/* As the path to its rows. */
#define VV_DOCUMENT_ITSELF "."

/* What Debezium sends for a value that the database's log left out. */
#define VV_DEBEZIUM_PLACEHOLDER "__debezium_unavailable_value"

enum { VV_MOST_HEADER_ROWS = 20 };

typedef struct {
    /* For the encoding, separator, quote, sheet and skip-rows, which a format that has no use for
     * them does not even check. */
    GStrv options;
    char escape;
    size_t header_rows;
    GPtrArray *names;     /* empty if the header gives them */
    GArray *widths;       /* size_t; empty unless the columns have fixed widths */
    int64_t footer_lines; /* with the trailer */
    GRegex *trailer;      /* or NULL */
    GPtrArray *nulls;
    bool trims, cuts_finer_times;
    bool has_envelope; /* Debezium's, the only one */
    char *rows;        /* or NULL */
} VvFileLayout;

/* VARVE_USAGE for options that make no sense, alone or together. */
VvFileLayout *vv_file_layout_new(VvOptions options, VarveError *error);
void vv_file_layout_free(VvFileLayout *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvFileLayout, vv_file_layout_free)
/* VARVE_USAGE if the value of this one makes no sense. */
VvOk vv_file_layout_check(VvOptions options, VvOption option, VarveError *error);
/* The separator, quote or escape. Leaves *character alone if the option is absent. */
VvOk vv_file_layout_character(VvOptions options, VvOption option, char *character,
                              VarveError *error);
/* The texts that mean NULL in a column, which may be NULL for one that the table lacks. */
const GPtrArray *vv_file_layout_nulls(const VvFileLayout *reading, const VvColumn *column);

/* What a column's `format` says about the spelling of its numbers or dates. */

/* The two ways to read 1.234, and the two ways to read 03/04/2024. */
typedef enum {
    VV_UNSETTLED,
    VV_DECIMAL_POINT,
    VV_DECIMAL_COMMA,
    VV_DAY_FIRST,
    VV_MONTH_FIRST
} VvConvention;

typedef struct {
    VvConvention reading; /* unsettled for a pattern that starts with the year */
    gunichar currency;    /* or 0 */
    int epoch_unit;       /* if not 0, a time is a count of so many microseconds since 1970 */
    char *pattern;        /* of dates, with only %Y %y %m %b %d %a %H %I %M %S %f %p %z; or NULL */
} VvSpelling;

static inline bool vv_is_number(VarveType kind) {
    return kind == VARVE_INTEGER || kind == VARVE_DECIMAL || kind == VARVE_DOUBLE;
}

static inline bool vv_is_time(VarveType kind) {
    return kind == VARVE_DATE || kind == VARVE_TIMESTAMP;
}

/* False if `format` is not one for this type. The caller frees the pattern. */
bool vv_spelling_parse(const char *format, VarveType kind, VvSpelling *spelling);
/* Whether it is one for this type or, as a text column may steer loads, for any. */
bool vv_format_suits(const char *format, VarveType kind);

#endif
