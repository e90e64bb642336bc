/* Reads SQL without an engine: the one lexer, and what its tokens alone tell about a text. The
 * lexer allocates nothing and never fails: the tokens of any text, end to end, are that text.
 *
 *     for (VvToken token = vv_sql_token(sql, syntax); token.kind != VV_TOKEN_END;
 *          token = vv_sql_token(vv_token_end(token), syntax))
 */
#ifndef VV_BASE_SQL_LEXER_LEXER_H
#define VV_BASE_SQL_LEXER_LEXER_H

#include "base/rows.h"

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
/* `text` in the quotes of a name (") or a literal ('), to be freed with g_free. */
char *vv_sql_quote(const char *text, char quote);
/* "schema"."name" */
char *vv_sql_qualified(const char *schema, const char *name);

static inline const char *vv_token_end(VvToken token) {
    return token.start + token.length;
}

/* Words are the tokens of a user's SQL, with each dotted name in one piece. */
typedef enum {
    VV_WORD_NAME,   /* a keyword, or a name with all its dotted parts */
    VV_WORD_STRING, /* a literal in any quotes */
    VV_WORD_NUMBER,
    VV_WORD_SIGN,    /* any other single character */
    VV_WORD_UNCLOSED /* a string, quoted name or comment that runs to the end of the text */
} VvWordKind;

typedef struct {
    VvWordKind kind;
    size_t start, end; /* bytes of the text */
    GPtrArray *parts;  /* a name's parts without their quotes; empty for other kinds */
    bool is_quoted;    /* a name's first part was */
    char sign;         /* 0 for other kinds */
} VvWord;

/* An array of VvWord, without comments and white space. */
GPtrArray *vv_sql_words(const char *text);
/* Whether the word at `index` is this keyword, in any case and unquoted. False beyond the end. */
bool vv_word_is(const GPtrArray *words, guint index, const char *keyword);
bool vv_word_is_sign(const GPtrArray *words, guint index, char sign);
/* Why `text` cannot stand between parentheses (it is empty, has a `;`, or leaves a bracket, quote
 * or comment open), or NULL if it can. It may end in a comment, so follow it with a new line. */
const char *vv_sql_flaw(const char *text);
/* Its tokens with one space between them: the same for two texts that differ only in layout,
 * comments and the case of words. Free it. */
char *vv_sql_bare(const char *text);
/* Takes the outer spaces and the final semicolons off, in place. */
void vv_statement_trim(char *sql);

/* What a query for a server reaches for, by its words alone. The rows have a kind and a name, as
 * those of the statement contracts/references:
 *   function   a call, in lower case
 *   table      a table without a schema that is no WITH query
 *   outside    any other table, or a function of some schema
 *   unstable   a keyword for the clock, the session or a sample */
VarveRows *vv_sql_references(const char *query);

/* Makes definitions comparable by eye, where an engine stores each as one long line: indented
 * lines, one for each column and clause. Only white space outside quotes changes, and the final
 * semicolon goes. NULL has no lines. */
GPtrArray *vv_definition_lines(const char *definition);

#endif
