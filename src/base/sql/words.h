/* Splits a user's SQL into words, to find the names in it without the engine. */
#ifndef VV_BASE_SQL_WORDS_H
#define VV_BASE_SQL_WORDS_H

#include <glib.h>
#include <stdbool.h>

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

#endif
