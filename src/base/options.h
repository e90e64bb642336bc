/* Every option of the command line, the library and a table's delivery settings.
 *
 * Options travel as the name, value lists of varve.h; NULL is the empty list. A call checks its
 * list once, with vv_options_check, and everything below it reads by symbol. */
#ifndef VV_BASE_OPTIONS_H
#define VV_BASE_OPTIONS_H

#include "base/error.h"

#define VV_DEFAULT_MODEL "varve.yml"
/* A NULL-terminated list of strings. */
#define VV_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef enum {
    VV_TEXT_OPTION,    /* parsed where it is used: a time needs the table's zone */
    VV_FLAG_OPTION,    /* true or false in any case, as a boolean is in the model */
    VV_COUNT_OPTION,   /* a whole number from 0 */
    VV_SERIAL_OPTION,  /* a whole number from 1, such as a load's */
    VV_CHOICE_OPTION,  /* one of its choices, in any case */
    VV_SIZE_OPTION,    /* bytes, written with a unit */
    VV_SECONDS_OPTION, /* a number from 0 */
    VV_LIST_OPTION,    /* texts between commas; one in double quotes may hold anything */
} VvOptionType;

/* X(SYMBOL, name, type, choices). Where two commands allow different values under one name, each
 * has its own symbol. Choices stand in the order of the enum that they are read into. */
/* clang-format off */
#define VV_OPTION_TABLE(X)                                                                         \
    /* The warehouse */                                                                            \
    X(DB, "db", TEXT, NULL)                                                                        \
    X(MODEL, "model", TEXT, NULL)                                                                  \
    X(WAIT, "wait", SECONDS, NULL)                                                                 \
    X(MEMORY, "memory", SIZE, NULL)                                                                \
    /* Reading a file, which `read` in varve.yml can say too */                                    \
    X(ENCODING, "encoding", TEXT, NULL)                                                            \
    X(SEPARATOR, "separator", TEXT, NULL)                                                          \
    X(SHEET, "sheet", TEXT, NULL)                                                                  \
    X(QUOTE, "quote", TEXT, NULL)                                                                  \
    X(SKIP_ROWS, "skip-rows", COUNT, NULL)                                                         \
    X(ESCAPE, "escape", TEXT, NULL)                                                                \
    X(HEADER, "header", COUNT, NULL)                                                               \
    X(NAMES, "names", LIST, NULL)                                                                  \
    X(WIDTHS, "widths", LIST, NULL)                                                                \
    X(SKIP_FOOTER, "skip-footer", COUNT, NULL)                                                     \
    X(TRAILER, "trailer", TEXT, NULL)                                                              \
    X(NULLS, "nulls", LIST, NULL)                                                                  \
    X(TRIM, "trim", FLAG, NULL)                                                                    \
    X(ROWS, "rows", TEXT, NULL)                                                                    \
    X(MEMBER, "member", TEXT, NULL)                                                                \
    X(ENVELOPE, "envelope", CHOICE, VV_WORDS("none", "debezium"))                                  \
    X(FINER_TIMES, "finer-times", CHOICE, VV_WORDS("refuse", "cut"))                               \
    /* Delivery settings, which varve.yml can give too */                                          \
    X(MODE, "mode", CHOICE, VV_WORDS("full", "delta", "reload", "overwrite", "window", "append"))  \
    X(WINDOW, "window", TEXT, NULL)                                                                \
    X(UNCHANGED, "unchanged", LIST, NULL)                                                          \
    X(TIME_COLUMN, "time-column", TEXT, NULL)                                                      \
    X(BATCH_COLUMN, "batch-column", TEXT, NULL)                                                    \
    X(DELETE_MARKER, "delete-marker", TEXT, NULL)                                                  \
    X(SEQUENCE, "sequence", TEXT, NULL)                                                            \
    X(DUPLICATES, "duplicates", CHOICE, VV_WORDS("refuse", "first", "last", "reject"))             \
    X(MAX_DELETES, "max-deletes", TEXT, NULL)                                                      \
    X(MAX_CHANGES, "max-changes", TEXT, NULL)                                                      \
    X(MAX_ADDS, "max-adds", TEXT, NULL)                                                            \
    X(BAD_ROWS, "bad-rows", CHOICE, VV_WORDS("refuse", "reject"))                                  \
    X(SHORT_ROWS, "short-rows", CHOICE, VV_WORDS("bad", "pad"))                                    \
    X(MISSING_COLUMNS, "missing-columns", CHOICE, VV_WORDS("refuse", "empty"))                     \
    X(TIME_ZONE, "time-zone", TEXT, NULL)                                                          \
    /* Writing */                                                                                  \
    X(DRY_RUN, "dry-run", FLAG, NULL)                                                              \
    X(YES, "yes", FLAG, NULL)                                                                      \
    X(KEY, "key", TEXT, NULL)                                                                      \
    X(AT, "at", TEXT, NULL)                                                                        \
    X(QUERY, "query", TEXT, NULL)                                                                  \
    X(SOURCE, "source", TEXT, NULL)                                                                \
    X(ENTITY, "entity", TEXT, NULL)                                                                \
    X(DELIVERY, "delivery", TEXT, NULL)                                                            \
    X(CONTRACT, "contract", SERIAL, NULL)                                                          \
    X(REPLACES, "replaces", SERIAL, NULL)                                                          \
    X(EXPECT_ROWS, "expect-rows", COUNT, NULL)                                                     \
    X(WINDOW_FROM, "window-from", TEXT, NULL)                                                      \
    X(KEEP_GOING, "keep-going", FLAG, NULL)                                                        \
    X(NO_CACHE, "no-cache", FLAG, NULL)                                                            \
    X(IMPORT_MODE, "mode", CHOICE, VV_WORDS("full", "delta"))                                      \
    X(OVERLAPS, "overlaps", CHOICE, VV_WORDS("refuse", "trim"))                                    \
    X(SURROGATE_KEYS, "surrogate-keys", TEXT, NULL)                                                \
    X(UNDO_LOAD, "load", SERIAL, NULL)                                                             \
    X(LIFT, "lift", FLAG, NULL)                                                                    \
    X(SYNC_MODE, "mode", CHOICE, VV_WORDS("full", "delta"))                                        \
    X(DISMISS, "dismiss", TEXT, NULL)                                                              \
    X(FOLLOW, "follow", FLAG, NULL)                                                                \
    X(RELEASE, "release", TEXT, NULL)                                                              \
    X(DATE, "date", TEXT, NULL)                                                                    \
    /* Repairing */                                                                                \
    X(CASCADE, "cascade", FLAG, NULL)                                                              \
    X(COLUMN, "column", TEXT, NULL)                                                                \
    X(KEYS, "keys", TEXT, NULL)                                                                    \
    X(BEFORE, "before", TEXT, NULL)                                                                \
    X(ARCHIVE, "archive", TEXT, NULL)                                                              \
    X(REPLACE, "replace", FLAG, NULL)                                                              \
    X(KEEP_FILES, "keep-files", TEXT, NULL)                                                        \
    /* Asking */                                                                                   \
    X(KNOWN_AT, "known-at", TEXT, NULL)                                                            \
    X(RULES, "rules", SERIAL, NULL)                                                                \
    X(SNAPSHOT, "snapshot", TEXT, NULL)                                                            \
    X(STYLE, "style", CHOICE, vv_style_names)                                                      \
    X(FROM, "from", TEXT, NULL)                                                                    \
    X(TO, "to", TEXT, NULL)                                                                        \
    X(LOAD, "load", COUNT, NULL)                                                                   \
    X(EACH, "each", FLAG, NULL)                                                                    \
    X(WITH_OLD, "with-old", FLAG, NULL)                                                            \
    X(SUMMARY, "summary", FLAG, NULL)                                                              \
    X(NULL_AS, "null-as", TEXT, NULL)                                                              \
    X(RESTATED, "restated", FLAG, NULL)                                                            \
    X(BY_LOAD, "by-load", FLAG, NULL)                                                              \
    X(SAMPLE, "sample", SERIAL, NULL)                                                              \
    X(LAST, "last", SERIAL, NULL)                                                                  \
    X(DIFF, "diff", TEXT, NULL)                                                                    \
    X(DIALECT, "dialect", TEXT, NULL)                                                              \
    X(PART, "part", CHOICE, VV_WORDS("setup", "load"))                                             \
    X(SCRIPT_MODE, "mode", CHOICE, VV_WORDS("full", "delta", "reload"))                            \
    /* A page of the answer */                                                                     \
    X(SEARCH, "search", TEXT, NULL)                                                                \
    X(MATCH, "match", LIST, NULL)                                                                  \
    X(SORT, "sort", TEXT, NULL)                                                                    \
    X(DESCENDING, "descending", FLAG, NULL)                                                        \
    X(LIMIT, "limit", COUNT, NULL)                                                                 \
    X(OFFSET, "offset", COUNT, NULL)                                                               \
    X(COUNT, "count", FLAG, NULL)                                                                  \
    /* The program alone */                                                                        \
    X(FOR, "for", CHOICE, VV_WORDS("dbt"))                                                         \
    X(FORMAT, "format", CHOICE, VV_WORDS("table", "csv", "json", "jsonl", "parquet"))              \
    X(OUTPUT, "output", TEXT, NULL)                                                                \
    X(PORT, "port", COUNT, NULL)                                                                   \
    X(HELP, "help", FLAG, NULL)                                                                    \
    X(VERSION, "version", FLAG, NULL)
/* clang-format on */

#define VV_OPTION_SYMBOL(symbol, ...) VV_OPT_##symbol,
typedef enum { VV_NO_OPTION, VV_OPTION_TABLE(VV_OPTION_SYMBOL) } VvOption;
typedef const char *const *VvOptions;

/* The options that each call takes, and those that cut a page. Each ends with VV_NO_OPTION. */
extern const VvOption vv_open_options[], vv_load_options[], vv_import_options[], vv_undo_options[],
    vv_erase_options[], vv_apply_options[], vv_init_options[], vv_snapshot_options[],
    vv_show_options[], vv_history_options[], vv_changes_options[], vv_summary_options[],
    vv_objects_options[], vv_sql_options[], vv_page_options[], vv_sync_options[],
    vv_status_options[], vv_drop_options[], vv_rename_options[], vv_rebuild_options[],
    vv_prune_options[], vv_copy_options[], vv_maintain_options[], vv_times_options[],
    vv_syncs_options[], vv_causes_options[];
#define VV_OPTION_LIST(...) ((const VvOption[]){__VA_ARGS__, VV_NO_OPTION})
/* The one of that name in `list`, or VV_NO_OPTION. */
VvOption vv_option_find(const VvOption *list, const char *name);

const char *vv_option_name(VvOption option);
VvOptionType vv_option_type(VvOption option);
/* NULL-terminated; NULL unless it is a choice. */
const char *const *vv_option_choices(VvOption option);
extern const char *const vv_style_names[];

/* VARVE_USAGE for a name outside `known`, one that is given twice, and a value of the wrong type.
 * VV_OPT_SKIP_ROWS is left to the readers, since a format without lines ignores it. */
VvOk vv_options_check(VvOptions options, const VvOption *known, VarveError *error);
/* Checks one option and gives its number, bytes or place among its choices. Leaves *value alone if
 * it is absent. For lists that vv_options_check has not seen. */
VvOk vv_option_parse(VvOptions options, VvOption option, int64_t *value, VarveError *error);
/* Says that the option cannot have this value, and what it can have. Returns false. */
bool vv_option_refuse(VvOption option, const char *text, VarveError *error);

bool vv_option_is_given(VvOptions options, VvOption option);
/* The first of `list` that is given, or VV_NO_OPTION. */
VvOption vv_options_first(VvOptions options, const VvOption *list);
/* Of any type, as it was written; NULL if it is absent. */
const char *vv_option_text(VvOptions options, VvOption option);
bool vv_option_flag(VvOptions options, VvOption option);
/* A count, a serial number or a size. */
int64_t vv_option_integer(VvOptions options, VvOption option, int64_t absent);
int vv_option_choice(VvOptions options, VvOption option, int absent);
double vv_option_seconds(VvOptions options, VvOption option, double absent);
/* Its strings, for the caller to free. There are none if it is absent. */
GPtrArray *vv_option_list(VvOptions options, VvOption option);
/* The text of a list option with these strings. */
char *vv_list_text(const GPtrArray *items);
/* Gives the option this value in a list that the caller owns, and that may be NULL. */
void vv_options_set(GStrv *options, VvOption option, const char *value);

/* The place of `word` among `choices`, in any case; or -1. */
int vv_choice_find(const char *const *choices, const char *word);
/* Hints "did you mean X? The `plural` are ...". `word` may be NULL. Returns false. */
bool vv_hint_choices(VarveError *error, const char *word, const char *plural,
                     const char *const *choices);

#endif
