#include "base/sql/lexer/lexer.h"

#include "base/text.h"

/* One depth of brackets. FROM also occurs in extract(year FROM day), where nothing is selected. */
typedef struct {
    bool selects, in_from;
} Level;

static const VvWord *word_at(const GPtrArray *words, guint index) {
    return words->pdata[index];
}

static bool is_any(const GPtrArray *words, guint index, const char *const *keywords) {
    while (*keywords != NULL && !vv_word_is(words, index, *keywords)) {
        keywords++;
    }
    return *keywords != NULL;
}

static void add(VarveRows *found, const char *kind, const char *name) {
    vv_rows_add(found, (const char *[]){kind, name});
}

/* The place after the parentheses that open at `index`, or `index` if none do. */
static guint after_parentheses(const GPtrArray *words, guint index) {
    int depth = 0;
    while (index < words->len && (depth > 0 || vv_word_is_sign(words, index, '('))) {
        depth += vv_word_is_sign(words, index, '(') - vv_word_is_sign(words, index, ')');
        index++;
        if (depth == 0) {
            break;
        }
    }
    return index;
}

/* name [(columns)] AS [[NOT] MATERIALIZED] ( */
static bool names_with_query(const GPtrArray *words, guint index) {
    guint next = after_parentheses(words, index + 1);
    if (word_at(words, index)->parts->len != 1 || !vv_word_is(words, next++, "as")) {
        return false;
    }
    next += vv_word_is(words, next, "not");
    next += vv_word_is(words, next, "materialized");
    return vv_word_is_sign(words, next, '(');
}

static bool is_with_query(const GPtrArray *words, const char *name) {
    for (guint i = 0; i < words->len; i++) {
        if (names_with_query(words, i) && vv_name_equal(word_at(words, i)->parts->pdata[0], name)) {
            return true;
        }
    }
    return false;
}

static void add_table(VarveRows *found, const GPtrArray *words, guint index) {
    const GPtrArray *parts = word_at(words, index)->parts;
    g_autofree char *name = vv_join(parts, ".");
    if (parts->len > 1) {
        add(found, "outside", name);
    } else if (!is_with_query(words, name)) {
        add(found, "table", name);
    }
}

static void add_call(VarveRows *found, const GPtrArray *words, guint index) {
    /* Trino lists these as deterministic, because they hold for one query. */
    static const char *const PER_QUERY[] = {"now", "current_timezone", "current_groups", "version",
                                            NULL};
    const GPtrArray *parts = word_at(words, index)->parts;
    g_autofree char *joined = vv_join(parts, ".");
    g_autofree char *name = g_ascii_strdown(joined, -1);
    const bool is_table_function = index > 1 && vv_word_is(words, index - 2, "table") &&
                                   vv_word_is_sign(words, index - 1, '(');
    if (parts->len > 1 || (is_table_function && !g_str_equal(name, "sequence"))) {
        g_autofree char *call = g_strconcat(name, "()", NULL);
        add(found, "outside", call);
    } else {
        add(found, g_strv_contains(PER_QUERY, name) ? "unstable" : "function", name);
    }
}

static void add_name(VarveRows *found, const GPtrArray *words, guint index, bool is_table) {
    static const char *const SESSION[] = {"current_date",   "current_time",   "current_timestamp",
                                          "localtime",      "localtimestamp", "current_user",
                                          "current_role",   "session_user",   "current_catalog",
                                          "current_schema", "current_path",   NULL};
    static const char *const NO_TABLES[] = {"select",  "with", "values", "table",
                                            "lateral", "only", NULL};
    if (is_any(words, index, SESSION)) {
        add(found, "unstable", word_at(words, index)->parts->pdata[0]);
    } else if (vv_word_is(words, index, "tablesample")) {
        add(found, "unstable", "a sample");
    } else if (vv_word_is_sign(words, index + 1, '(')) {
        if (!vv_word_is(words, index - 1, "as") && !names_with_query(words, index)) {
            add_call(found, words, index);
        }
    } else if (is_table && !is_any(words, index, NO_TABLES) &&
               !vv_word_is(words, index + 1, "from")) {
        add_table(found, words, index);
    }
}

static bool ends_comparison(const GPtrArray *words, guint index) {
    return vv_word_is(words, index - 1, "distinct") && !vv_word_is(words, index - 2, "select");
}

/* Follows the clauses of one level. True if a table may come after this word. */
static bool take_word(Level *level, const GPtrArray *words, guint index, bool is_table) {
    static const char *const CLAUSES[] = {"select", "with",      "values", "where",
                                          "group",  "having",    "order",  "window",
                                          "union",  "intersect", "except", NULL};
    if (is_any(words, index, CLAUSES)) {
        level->selects |= vv_word_is(words, index, "select");
        level->in_from &= vv_word_is(words, index + 1, "ordinality");
        return false;
    }
    if (vv_word_is(words, index, "from")) {
        const bool is_clause = level->selects && !ends_comparison(words, index);
        level->in_from |= is_clause;
        return is_clause;
    }
    return vv_word_is(words, index, "join") || vv_word_is(words, index, "table") ||
           (is_table && vv_word_is(words, index, "only")) ||
           (level->in_from && vv_word_is_sign(words, index, ','));
}

VarveRows *vv_sql_references(const char *query) {
    VarveRows *found = vv_rows_in_memory();
    vv_rows_add_column(found, "kind", (VvType){.kind = VARVE_TEXT});
    vv_rows_add_column(found, "name", (VvType){.kind = VARVE_TEXT});
    g_autoptr(GPtrArray) words = vv_sql_words(query);
    g_autofree Level *levels = g_new0(Level, words->len + 1);
    guint depth = 0;
    bool is_table = false;
    for (guint i = 0; i < words->len; i++) {
        const VvWord *word = word_at(words, i);
        if (word->sign == '(' || word->sign == '[') {
            levels[++depth] = (Level){.in_from = is_table};
            continue;
        }
        if (word->kind == VV_WORD_NAME) {
            add_name(found, words, i, is_table);
        }
        depth -= (word->sign == ')' || word->sign == ']') && depth > 0;
        is_table = take_word(&levels[depth], words, i, is_table);
    }
    return found;
}
