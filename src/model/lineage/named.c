/* Finds the tables in a user's SQL. */
#include "base/sql/lexer/lexer.h"
#include "base/text.h"
#include "model/lineage/lineage.h"

static bool is_any(const GPtrArray *words, guint index, const char *const *keywords) {
    for (; *keywords != NULL; keywords++) {
        if (vv_word_is(words, index, *keywords)) {
            return true;
        }
    }
    return false;
}

static bool introduces_table(const GPtrArray *words, guint index) {
    static const char *const INTRODUCERS[] = {"from", "join", "table", "pivot", "unpivot", NULL};
    const bool is_comparison = index > 1 && vv_word_is(words, index - 1, "distinct") &&
                               !vv_word_is(words, index - 2, "select");
    return !is_comparison && is_any(words, index, INTRODUCERS);
}

static void add_named_table(const VvModel *model, const VvWord *word, GPtrArray *tables) {
    VvTable *table = word->parts->len == 1 ? vv_model_table(model, word->parts->pdata[0]) : NULL;
    if (table != NULL && !g_ptr_array_find(tables, table, NULL)) {
        g_ptr_array_add(tables, table);
    }
}

/* For each word, whether it stands where a table belongs. Position matters, because a column often
 * has the name of a table. */
static bool *find_places_of_tables(const GPtrArray *words) {
    static const char *const CLAUSES[] = {"select", "where",  "group",   "having",
                                          "order",  "window", "qualify", NULL};
    bool *is_table = g_new0(bool, words->len + 1);
    g_autofree bool *in_from = g_new0(bool, words->len + 1); /* by depth of parentheses */
    guint depth = 0;
    bool expects_table = false;
    for (guint i = 0; i < words->len; i++) {
        const VvWord *word = words->pdata[i];
        if (word->sign == '(') {
            in_from[++depth] = expects_table;
            continue;
        }
        is_table[i] = expects_table;
        depth -= word->sign == ')' && depth > 0;
        const bool introduces = introduces_table(words, i);
        in_from[depth] = introduces || (in_from[depth] && !is_any(words, i, CLAUSES));
        expects_table = introduces || (word->sign == ',' && in_from[depth]);
    }
    return is_table;
}

void vv_find_named_tables(const VvModel *model, const char *sql, GPtrArray *tables) {
    g_autoptr(GPtrArray) words = vv_sql_words(sql);
    g_autofree bool *is_table = find_places_of_tables(words);
    for (guint i = 0; i < words->len; i++) {
        if (is_table[i]) {
            add_named_table(model, words->pdata[i], tables);
        }
    }
}

/* The tokens of a word, less the table's name if it is that or starts with it. */
static char *spell_without(const char *sql, const GPtrArray *words, guint index, bool is_table,
                           const char *name) {
    const VvWord *word = words->pdata[index];
    const char *start = sql + word->start;
    const bool qualifies = word->parts->len > 1 || vv_word_is_sign(words, index + 1, '.');
    if (word->parts->len > 0 && (is_table || qualifies) &&
        vv_name_equal(word->parts->pdata[0], name)) {
        start = vv_token_end(vv_sql_token(start, VV_SYNTAX_EXTENDED));
    }
    g_autofree char *rest = g_strndup(start, (gsize)(sql + word->end - start));
    return vv_sql_bare(rest);
}

bool vv_lineage_only_renames(const char *sql, const char *new_sql, const char *name,
                             const char *new_name) {
    g_autoptr(GPtrArray) words = vv_sql_words(sql);
    g_autoptr(GPtrArray) new_words = vv_sql_words(new_sql);
    g_autofree bool *is_table = find_places_of_tables(words);
    bool is_same = words->len == new_words->len;
    for (guint i = 0; is_same && i < words->len; i++) {
        g_autofree char *old = spell_without(sql, words, i, is_table[i], name);
        g_autofree char *new = spell_without(new_sql, new_words, i, is_table[i], new_name);
        is_same = g_str_equal(old, new);
    }
    return is_same;
}
