#include "base/sql/lexer/lexer.h"

#include <string.h>

#include "base/text.h"

/* Brackets that hold a query or a table's columns are a block, which is spread over lines. All
 * other brackets stay on their line. */
typedef struct {
    GPtrArray *lines;
    GString *line;
    GByteArray *brackets; /* the open ones: whether each is a block */
    guint depth;          /* the number of open blocks */
    bool awaits_columns;
} Layout;

/* `words` ends in a space, for which a line end may stand. */
static bool starts_with(const char *text, const char *words) {
    const size_t length = strlen(words) - 1;
    return strncmp(text, words, length) == 0 && g_ascii_isspace(text[length]);
}

static bool starts_with_any(const char *text, const char *const *words) {
    for (; *words != NULL; words++) {
        if (starts_with(text, *words)) {
            return true;
        }
    }
    return false;
}

static bool starts_query(const char *text) {
    return starts_with_any(text, (const char *[]){"SELECT ", "WITH ", NULL});
}

static bool starts_clause(const Layout *layout, const char *text) {
    static const char *const CLAUSES[] = {
        "WHERE ",      "GROUP BY ",  "HAVING ",     "WINDOW ",    "QUALIFY ",    "ORDER BY ",
        "LIMIT ",      "UNION ",     "EXCEPT ",     "INTERSECT ", "INNER JOIN ", "LEFT JOIN ",
        "RIGHT JOIN ", "FULL JOIN ", "CROSS JOIN ", "SEMI JOIN ", "ANTI JOIN ",  NULL};
    if (starts_with(text, "FROM ")) {
        return !g_str_has_suffix(layout->line->str, "DISTINCT ");
    }
    return starts_query(text) || starts_with_any(text, CLAUSES);
}

static bool is_in_block(const Layout *layout) {
    return layout->brackets->len == 0 || layout->brackets->data[layout->brackets->len - 1];
}

/* Ends the line, unless it is blank, and indents the next by `steps`. */
static void break_line(Layout *layout, guint steps) {
    if (*g_strchomp(layout->line->str) != '\0') {
        g_ptr_array_add(layout->lines, g_strdup(layout->line->str));
    }
    g_string_printf(layout->line, "%*s", (int)steps * 2, "");
}

static void open_bracket(Layout *layout, const char *text) {
    const guint8 is_block =
        layout->awaits_columns || starts_query(text + 1 + strspn(text + 1, " \n"));
    g_string_append_c(layout->line, *text);
    g_byte_array_append(layout->brackets, &is_block, 1);
    layout->depth += is_block;
    if (layout->awaits_columns) {
        break_line(layout, layout->depth + 1);
    }
    layout->awaits_columns = false;
}

static void close_bracket(Layout *layout, char bracket) {
    if (layout->brackets->len > 0) {
        if (is_in_block(layout)) {
            layout->depth--;
            break_line(layout, layout->depth);
        }
        g_byte_array_set_size(layout->brackets, layout->brackets->len - 1);
    }
    g_string_append_c(layout->line, bracket);
}

/* These return the number of bytes that they took. */
static size_t take_quoted(Layout *layout, const char *text) {
    const size_t length = vv_sql_token(text, VV_SYNTAX_STANDARD).length;
    g_string_append_len(layout->line, text, (gssize)length);
    return length;
}

static size_t take_word(Layout *layout, const char *text) {
    const size_t length = MAX(1, strcspn(text, " \n'\",()[]{};"));
    if (is_in_block(layout) && starts_clause(layout, text)) {
        break_line(layout, layout->depth);
    }
    g_string_append_len(layout->line, text, (gssize)length);
    if (is_in_block(layout) && starts_with(text, "SELECT ")) {
        break_line(layout, layout->depth + 1);
    }
    return length;
}

static size_t take(Layout *layout, const char *text) {
    if (*text == '\'' || *text == '"') {
        return take_quoted(layout, text);
    }
    if (strchr("([{", *text) != NULL) {
        open_bracket(layout, text);
    } else if (strchr(")]}", *text) != NULL) {
        close_bracket(layout, *text);
    } else if (*text == ',' && is_in_block(layout)) {
        g_string_truncate(layout->line, strlen(g_strchomp(layout->line->str)));
        g_string_append_c(layout->line, ',');
        break_line(layout, layout->depth + 1);
    } else if (*text == ' ' || *text == '\n') {
        if (layout->line->len > 0 && !g_str_has_suffix(layout->line->str, " ")) {
            g_string_append_c(layout->line, ' ');
        }
    } else if (*text != ';') {
        return take_word(layout, text);
    }
    return 1;
}

GPtrArray *vv_definition_lines(const char *definition) {
    const char *text = definition != NULL ? definition : "";
    g_autoptr(GString) line = g_string_new(NULL);
    g_autoptr(GByteArray) brackets = g_byte_array_new();
    Layout layout = {vv_strings_new(), line, brackets, 0, g_str_has_prefix(text, "CREATE TABLE ")};
    while (*text != '\0') {
        text += take(&layout, text);
    }
    break_line(&layout, 0);
    return layout.lines;
}
