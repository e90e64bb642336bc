/* Drafts a source from a database: all that its user can read, and for each table only the settings
 * without which the first sync would be refused. */
#include "source/database/database.h"
#include "base/connection.h"
#include "base/text.h"
#include "command/init/draft.h"

typedef struct {
    const VvSourceRelation *relation;
    GPtrArray *columns; /* their names */
    const char *flaw;   /* why it is left out, or NULL */
} Candidate;

static void clear_candidate(void *candidate) {
    g_ptr_array_unref(((Candidate *)candidate)->columns);
}

static const char *flaw_of_columns(const GPtrArray *columns) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(seen, g_strdup(""));
    for (guint i = 0; i < columns->len; i++) {
        if (!g_hash_table_add(seen, vv_name_fold(columns->pdata[i]))) {
            return "a column's name is blank, or differs from another's only in case";
        }
    }
    return NULL;
}

static VvOk examine(VvDatabase *database, Candidate *candidate, VarveError *error) {
    g_autoptr(VvExtract) shape = vv_database_describe(database, candidate->relation, error);
    if (shape == NULL && error->status != VARVE_REFUSED) {
        return false;
    }
    vv_error_clear(error);
    for (guint i = 0; shape != NULL && i < shape->fields->len; i++) {
        g_ptr_array_add(candidate->columns,
                        g_strdup(g_array_index(shape->fields, VvResultField, i).name));
    }
    candidate->flaw =
        shape != NULL ? flaw_of_columns(candidate->columns) : "this user cannot read it";
    return true;
}

/* No pattern tells "Orders" from "orders". */
static void mark_twins(GArray *candidates) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, i);
        char *folded = vv_name_fold(candidate->relation->qualified);
        Candidate *twin = g_hash_table_lookup(seen, folded);
        if (twin != NULL) {
            twin->flaw = candidate->flaw = "its name differs from another's only in case";
        }
        g_hash_table_insert(seen, folded, candidate);
    }
}

static GArray *examine_all(VvDatabase *database, VarveError *error) {
    const GPtrArray *relations = vv_database_relations(database);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(candidates, clear_candidate);
    for (guint i = 0; i < relations->len; i++) {
        const Candidate candidate = {relations->pdata[i], vv_strings_new(), NULL};
        g_array_append_val(candidates, candidate);
        if (!examine(database, &g_array_index(candidates, Candidate, i), error)) {
            return NULL;
        }
    }
    mark_twins(candidates);
    return g_steal_pointer(&candidates);
}

static void add_pattern(VvSourceDraft *draft, bool leaves_out, const char *schema, const char *name,
                        const char *remark) {
    const VvDatabaseSource *source = draft->model->sources->pdata[0];
    char *pattern = g_strconcat(leaves_out ? "!" : "", schema, ".", name, NULL);
    if (!leaves_out && pattern[0] == '!') {
        pattern[0] = '?';
    }
    g_ptr_array_add(source->tables, pattern);
    g_ptr_array_add(draft->remarks, (char *)remark);
}

static bool is_selected(const VvSourceDraft *draft, const Candidate *candidate) {
    const VvDatabaseSource *source = draft->model->sources->pdata[0];
    return source->tables->len > 0 && vv_source_selects(source, candidate->relation->qualified);
}

/* Whole schemas, less what has a flaw. The last round is for what a name with * or ? took along. */
static void choose_patterns(VvSourceDraft *draft, const GArray *candidates) {
    enum { SCHEMAS, FLAWED, BYSTANDERS, ROUNDS };
    for (int round = SCHEMAS; round < ROUNDS; round++) {
        for (guint i = 0; i < candidates->len; i++) {
            const Candidate *candidate = &g_array_index(candidates, Candidate, i);
            const bool is_flawed = candidate->flaw != NULL;
            if (is_flawed == (round == FLAWED) && is_flawed == is_selected(draft, candidate)) {
                add_pattern(draft, is_flawed, candidate->relation->schema,
                            round == SCHEMAS ? "*" : candidate->relation->name, candidate->flaw);
            }
        }
    }
}

static void rename_reserved_columns(VvTable *table, const Candidate *candidate) {
    g_autoptr(GPtrArray) taken = vv_strings_copy(candidate->columns);
    const GPtrArray *key = candidate->relation->key;
    bool touches_key = false;
    for (guint i = 0; i < candidate->columns->len; i++) {
        const char *name = candidate->columns->pdata[i];
        if (vv_column_name_is_reserved(name)) {
            g_autofree char *folded = vv_name_fold(name);
            g_autofree char *wanted = g_strconcat("source", folded, NULL);
            VvColumn *column = vv_table_add_column(table, vv_names_claim(taken, 2, wanted));
            g_ptr_array_add(column->aliases, g_strdup(name));
            touches_key = touches_key || vv_names_find(key, name) >= 0;
        }
    }
    for (guint i = 0; touches_key && i < key->len; i++) {
        const VvColumn *column = vv_table_column(table, key->pdata[i]);
        g_ptr_array_add(table->key, g_strdup(column != NULL ? column->name : key->pdata[i]));
    }
}

/* True if it had to move. */
static bool avoid_views(const VvModel *model, VvTable *table) {
    g_autofree char *usual = g_strdup(table->schema);
    VarveError collision = {0};
    for (guint number = 2;
         number < model->tables->len + 2 && !vv_model_check_table_name(model, table, &collision);
         number++) {
        g_free(table->schema);
        table->schema = g_strdup_printf("%s_%u", usual, number);
    }
    return !g_str_equal(table->schema, usual);
}

/* Of those that share a name, the one in `public` keeps it, or else the first. */
static GHashTable *find_keepers(const GArray *candidates) {
    GHashTable *keepers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < candidates->len; i++) {
        Candidate *candidate = &g_array_index(candidates, Candidate, i);
        g_autofree char *name = vv_name_fold(candidate->relation->name);
        if (candidate->flaw == NULL && name[0] != '\0' &&
            (!g_hash_table_contains(keepers, name) ||
             g_str_equal(candidate->relation->schema, "public"))) {
            g_hash_table_insert(keepers, g_steal_pointer(&name), candidate);
        }
    }
    return keepers;
}

static VvTable *name_table(const Candidate *candidate, GHashTable *keepers, GPtrArray *taken) {
    const VvSourceRelation *relation = candidate->relation;
    g_autofree char *folded = vv_name_fold(relation->name);
    if (g_hash_table_lookup(keepers, folded) == candidate) {
        return vv_table_new(relation->name);
    }
    g_autofree char *wanted = g_strconcat(relation->schema, "_", folded, NULL);
    VvTable *table = vv_table_new(vv_names_claim(taken, 2, wanted));
    g_ptr_array_add(table->aliases, g_strdup(relation->qualified));
    return table;
}

/* `taken` gets the tables' names. */
static void draft_tables(VvSourceDraft *draft, const GArray *candidates, GPtrArray *taken) {
    g_autoptr(GHashTable) keepers = find_keepers(candidates);
    for (guint i = 0; i < candidates->len; i++) {
        g_ptr_array_add(taken, g_strdup(g_array_index(candidates, Candidate, i).relation->name));
    }
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (candidate->flaw == NULL) {
            VvBroughtDraft *brought = g_new0(VvBroughtDraft, 1);
            brought->table = name_table(candidate, keepers, taken);
            brought->is_moved = avoid_views(draft->model, brought->table);
            brought->has_no_key = candidate->relation->key->len == 0;
            rename_reserved_columns(brought->table, candidate);
            vv_model_put_table(draft->model, brought->table);
            g_ptr_array_add(draft->tables, brought);
        }
    }
}

static void warn_of(VvMonitor *monitor, const char *what, const GPtrArray *names,
                    const char *hint) {
    enum { MOST_SHOWN = 8 };
    if (names->len > 0) {
        g_autofree char *list = vv_list_some(names, MOST_SHOWN);
        vv_notify(monitor, VARVE_WARNING, hint, "%s %s", what, list);
    }
}

static void warn_of_gaps(VvMonitor *monitor, const GArray *candidates) {
    g_autoptr(GPtrArray) flawed = g_ptr_array_new();
    g_autoptr(GPtrArray) keyless = g_ptr_array_new();
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        if (candidate->flaw != NULL || candidate->relation->key->len == 0) {
            g_ptr_array_add(candidate->flaw != NULL ? flawed : keyless,
                            candidate->relation->qualified);
        }
    }
    warn_of(monitor, "left out", flawed,
            "grant SELECT on what this user cannot read; a table with another flaw needs a query "
            "of its own");
    warn_of(monitor, "found no key for", keyless,
            "if some columns identify a row, set them as `key` before the first sync");
}

/* `sync NAME` takes a source or a table, so the source is not named like one of its `tables`. */
static void name_source(VvSourceDraft *draft, const char *database, const GPtrArray *tables) {
    VvDatabaseSource *source = draft->model->sources->pdata[0];
    g_autofree char *name = database[0] != '\0' ? vv_init_table_name(database) : g_strdup("db");
    g_autofree char *other = g_strconcat(name, "_db", NULL);
    g_autoptr(GPtrArray) taken = vv_strings_copy(tables);
    g_free(source->name);
    source->name =
        g_strdup(vv_names_claim(taken, 2, vv_names_find(tables, name) < 0 ? name : other));

    char **connection = source->url != NULL ? &source->url : &source->odbc;
    g_autofree char *given = *connection;
    *connection = vv_init_without_passwords(given, source->name, draft->variables);
}

static VvOk fill(VvSourceDraft *draft, VvMonitor *monitor, VarveError *error) {
    g_autoptr(VvDatabase) database =
        vv_database_open(draft->model->sources->pdata[0], monitor, error);
    g_autoptr(GArray) candidates = database != NULL ? examine_all(database, error) : NULL;
    if (candidates == NULL) {
        return false;
    }
    g_autoptr(GPtrArray) names = vv_strings_new();
    choose_patterns(draft, candidates);
    draft_tables(draft, candidates, names);
    warn_of_gaps(monitor, candidates);
    if (draft->tables->len == 0) {
        vv_fail(error, VARVE_FAILURE, "the database has no table that this user can read");
        return vv_hint(error, "check the database's name in the connection, and grant the user "
                              "SELECT on its tables");
    }
    name_source(draft, vv_database_name(database), names);
    return true;
}

VvSourceDraft *vv_init_source(const char *connection, VvMonitor *monitor, VarveError *error) {
    const bool is_url = g_regex_match_simple("^[\\w:]+://", connection, G_REGEX_RAW, 0);
    if (!g_utf8_validate(connection, -1, NULL) || (is_url && !vv_connection_is_url(connection))) {
        vv_fail(error, VARVE_USAGE,
                "a database is a postgresql:// URL or an ODBC string, in UTF-8");
        vv_hint(error, "for MariaDB or MySQL, write 'Driver=MariaDB Unicode;Server=HOST;"
                       "Database=NAME;UID=USER;PWD=PASSWORD'");
        return NULL;
    }
    g_autoptr(VvSourceDraft) draft = g_new(VvSourceDraft, 1);
    *draft = (VvSourceDraft){.model = vv_model_new(),
                             .remarks = g_ptr_array_new(),
                             .tables = g_ptr_array_new_with_free_func(g_free),
                             .variables = vv_strings_new()};
    VvDatabaseSource *source = vv_model_add_source(draft->model, "the database");
    *(is_url ? &source->url : &source->odbc) = g_strdup(connection);
    return fill(draft, monitor, error) ? g_steal_pointer(&draft) : NULL;
}

void vv_source_draft_free(VvSourceDraft *draft) {
    vv_model_free(draft->model);
    g_ptr_array_unref(draft->remarks);
    g_ptr_array_unref(draft->tables);
    g_ptr_array_unref(draft->variables);
    g_free(draft);
}
