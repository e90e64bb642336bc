#include "base/sql/lexer/lexer.h"

#include <string.h>

static bool is_letter(char c) {
    return g_ascii_isalpha(c) || c == '_' || (unsigned char)c >= 0x80;
}

/* Each after_ function returns the place after the thing at `at`, or NULL if that never ends. */

static const char *after_word(const char *at, bool takes_dollars) {
    while (is_letter(*at) || g_ascii_isdigit(*at) || (takes_dollars && *at == '$')) {
        at++;
    }
    return at;
}

static const char *after_block_comment(const char *at, bool nests) {
    int depth = 1;
    for (at += 2; depth > 0 && *at != '\0';) {
        const int step = (nests && at[0] == '/' && at[1] == '*') - (at[0] == '*' && at[1] == '/');
        at += step != 0 ? 2 : 1;
        depth += step;
    }
    return depth == 0 ? at : NULL;
}

static const char *after_quotes(const char *at, bool has_escapes) {
    const char quote = *at;
    for (at++; *at != '\0'; at++) {
        if (*at == quote && at[1] != quote) {
            return at + 1;
        }
        at += *at == quote || (has_escapes && *at == '\\' && at[1] != '\0');
    }
    return NULL;
}

static bool starts_dollar_quotes(const char *at) {
    return *at == '$' && !g_ascii_isdigit(at[1]) && *after_word(at + 1, false) == '$';
}

static const char *after_dollar_quotes(const char *at) {
    const size_t length = (size_t)(after_word(at + 1, false) + 1 - at);
    const char *closing = strchr(at + length, '$');
    while (closing != NULL && strncmp(closing, at, length) != 0) {
        closing = strchr(closing + 1, '$');
    }
    return closing != NULL ? closing + length : NULL;
}

static VvToken span(VvTokenKind kind, const char *start, const char *end) {
    return end != NULL ? (VvToken){kind, start, (size_t)(end - start)}
                       : (VvToken){VV_TOKEN_UNCLOSED, start, strlen(start)};
}

VvToken vv_sql_token(const char *at, VvSyntax syntax) {
    const bool has_dollars = syntax & VV_SYNTAX_DOLLARS;
    const size_t spaces = strspn(at, " \t\n\f\r");
    if (spaces > 0) {
        return span(VV_TOKEN_SPACE, at, at + spaces);
    }
    if (at[0] == '-' && at[1] == '-') {
        return span(VV_TOKEN_COMMENT, at, at + strcspn(at, "\r\n"));
    }
    if (at[0] == '/' && at[1] == '*') {
        return span(VV_TOKEN_COMMENT, at,
                    after_block_comment(at, syntax & VV_SYNTAX_NESTED_COMMENTS));
    }
    if (*at == '"' || *at == '\'') {
        return span(*at == '"' ? VV_TOKEN_QUOTED_NAME : VV_TOKEN_STRING, at,
                    after_quotes(at, false));
    }
    if ((syntax & VV_SYNTAX_ESCAPE_STRINGS) && (*at == 'e' || *at == 'E') && at[1] == '\'') {
        return span(VV_TOKEN_STRING, at, after_quotes(at + 1, true));
    }
    if (has_dollars && starts_dollar_quotes(at)) {
        return span(VV_TOKEN_STRING, at, after_dollar_quotes(at));
    }
    if (is_letter(*at)) {
        return span(VV_TOKEN_WORD, at, after_word(at, has_dollars));
    }
    if (g_ascii_isdigit(*at)) {
        return span(VV_TOKEN_NUMBER, at, at + strspn(at, "0123456789._"));
    }
    return *at != '\0' ? span(VV_TOKEN_SIGN, at, at + 1) : span(VV_TOKEN_END, at, at);
}

VvToken vv_sql_code(const char *at, VvSyntax syntax) {
    VvToken next = vv_sql_token(at, syntax);
    while (next.kind == VV_TOKEN_SPACE || next.kind == VV_TOKEN_COMMENT) {
        next = vv_sql_token(vv_token_end(next), syntax);
    }
    return next;
}

bool vv_sql_take(const char **cursor, const char *words, VvSyntax syntax) {
    const char *at = *cursor;
    while (*words != '\0') {
        const size_t length = strcspn(words, " ");
        const VvToken next = vv_sql_code(at, syntax);
        if (next.length != length || g_ascii_strncasecmp(next.start, words, length) != 0) {
            return false;
        }
        at = vv_token_end(next);
        words += length + (words[length] == ' ');
    }
    *cursor = at;
    return true;
}

char *vv_token_name(VvToken token) {
    if (token.kind != VV_TOKEN_QUOTED_NAME) {
        return token.kind == VV_TOKEN_WORD ? g_strndup(token.start, token.length) : NULL;
    }
    GString *name = g_string_new_len(token.start + 1, (gssize)token.length - 2);
    g_string_replace(name, "\"\"", "\"", 0);
    return g_string_free(name, FALSE);
}

char *vv_sql_quote(const char *text, char quote) {
    GString *sql = g_string_new("");
    g_string_append_c(sql, quote);
    for (; *text != '\0'; text++) {
        if (*text == quote) {
            g_string_append_c(sql, quote);
        }
        g_string_append_c(sql, *text);
    }
    g_string_append_c(sql, quote);
    return g_string_free(sql, FALSE);
}

char *vv_sql_qualified(const char *schema, const char *name) {
    g_autofree char *first = vv_sql_quote(schema, '"');
    g_autofree char *second = vv_sql_quote(name, '"');
    return g_strconcat(first, ".", second, NULL);
}
