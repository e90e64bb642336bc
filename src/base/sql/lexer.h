/* The one SQL lexer. It allocates nothing and never fails: the tokens of any text, laid end to end,
 * are that text.
 *
 *     for (VvToken token = vv_sql_token(sql, syntax); token.kind != VV_TOKEN_END;
 *          token = vv_sql_token(vv_token_end(token), syntax))
 */
#ifndef VV_BASE_SQL_LEXER_H
#define VV_BASE_SQL_LEXER_H

#include <stdbool.h>
#include <stddef.h>

/* What a dialect adds to '...', "...", line comments and plain block comments. */
typedef enum {
    VV_SYNTAX_STANDARD = 0,
    VV_SYNTAX_NESTED_COMMENTS = 1,
    VV_SYNTAX_ESCAPE_STRINGS = 2, /* E'...', in which a backslash hides a quote */
    VV_SYNTAX_DOLLARS = 4,        /* $tag$...$tag$, and $ inside a word */
    VV_SYNTAX_EXTENDED = 7,       /* all of them, as in PostgreSQL and DuckDB */
} VvSyntax;

typedef enum {
    VV_TOKEN_END, /* of the text; it alone is empty */
    VV_TOKEN_SPACE,
    VV_TOKEN_COMMENT, /* a line comment leaves out its line end */
    VV_TOKEN_WORD,    /* a keyword or a name without quotes; bytes beyond ASCII are letters */
    VV_TOKEN_QUOTED_NAME,
    VV_TOKEN_STRING,  /* a literal in any quotes */
    VV_TOKEN_NUMBER,  /* a digit, then digits, points and underscores; an exponent is a word */
    VV_TOKEN_SIGN,    /* any other single byte */
    VV_TOKEN_UNCLOSED /* a string, quoted name or comment that runs to the end of the text */
} VvTokenKind;

typedef struct {
    VvTokenKind kind;
    const char *start;
    size_t length;
} VvToken;

/* The token that starts at `at`. */
VvToken vv_sql_token(const char *at, VvSyntax syntax);
/* The first from `at` on that is neither space nor a comment. */
VvToken vv_sql_code(const char *at, VvSyntax syntax);
/* Moves the cursor past `words`, if all of them come next: keywords in any case, or signs, with one
 * space between each two. */
bool vv_sql_take(const char **cursor, const char *words, VvSyntax syntax);
/* What a word or quoted name spells, to be freed with g_free. NULL for other kinds. */
char *vv_token_name(VvToken token);

static inline const char *vv_token_end(VvToken token) {
    return token.start + token.length;
}

#endif
