#include "base/sql/words.h"

#include <string.h>

static bool starts_name(char c) {
    return g_ascii_isalpha(c) || c == '_' || (unsigned char)c >= 0x80;
}

static bool continues_name(char c) {
    return starts_name(c) || g_ascii_isdigit(c) || c == '$';
}

/* Each of the following returns the place after the thing at `at`, or NULL if it never ends. */

/* Block comments nest. */
static const char *after_block_comment(const char *at) {
    int depth = 0;
    while (*at != '\0') {
        const int step = g_str_has_prefix(at, "/*") - g_str_has_prefix(at, "*/");
        at += step != 0 ? 2 : 1;
        depth += step;
        if (depth == 0) {
            return at;
        }
    }
    return NULL;
}

/* Stops at a comment that never ends. */
static const char *after_space(const char *at) {
    for (;;) {
        if (g_ascii_isspace(*at)) {
            at++;
        } else if (at[0] == '-' && at[1] == '-') {
            at += strcspn(at, "\r\n");
        } else if (at[0] == '/' && at[1] == '*' && after_block_comment(at) != NULL) {
            at = after_block_comment(at);
        } else {
            return at;
        }
    }
}

/* `content` may be NULL. */
static const char *after_quotes(const char *at, bool has_escapes, GString *content) {
    const char quote = *at;
    for (at++; *at != '\0'; at++) {
        if (*at == quote && at[1] != quote) {
            return at + 1;
        }
        if (*at == quote || (has_escapes && *at == '\\' && at[1] != '\0')) {
            at++;
        }
        if (content != NULL) {
            g_string_append_c(content, *at);
        }
    }
    return NULL;
}

/* The length of $$ or $tag$, or 0. */
static size_t dollar_tag_length(const char *at) {
    if (*at != '$' || g_ascii_isdigit(at[1])) {
        return 0;
    }
    size_t length = 1;
    while (at[length] != '$' && continues_name(at[length])) {
        length++;
    }
    return at[length] == '$' ? length + 1 : 0;
}

static const char *after_dollar_quotes(const char *at) {
    const size_t length = dollar_tag_length(at);
    g_autofree char *tag = g_strndup(at, length);
    const char *closing = strstr(at + length, tag);
    return closing != NULL ? closing + length : NULL;
}

static const char *after_part(const char *at, GPtrArray *parts) {
    GString *part = g_string_new(NULL);
    if (*at == '"') {
        at = after_quotes(at, false, part);
    } else {
        for (; continues_name(*at); at++) {
            g_string_append_c(part, *at);
        }
    }
    g_ptr_array_add(parts, g_string_free(part, FALSE));
    return at;
}

static const char *after_name(const char *at, GPtrArray *parts) {
    for (;;) {
        const char *end = after_part(at, parts);
        if (end == NULL || *after_space(end) != '.') {
            return end;
        }
        at = after_space(after_space(end) + 1);
        if (*at != '"' && !starts_name(*at)) {
            return end;
        }
    }
}

static const char *after_word(const char *at, VvWord *word) {
    word->kind = VV_WORD_STRING;
    if (*at == '\'') {
        return after_quotes(at, false, NULL);
    }
    if (g_ascii_tolower(*at) == 'e' && at[1] == '\'') {
        return after_quotes(at + 1, true, NULL);
    }
    if (dollar_tag_length(at) > 0) {
        return after_dollar_quotes(at);
    }
    if (*at == '"' || starts_name(*at)) {
        word->kind = VV_WORD_NAME;
        word->is_quoted = *at == '"';
        return after_name(at, word->parts);
    }
    if (g_ascii_isdigit(*at)) {
        word->kind = VV_WORD_NUMBER;
        return at + strspn(at, "0123456789._");
    }
    if (at[0] == '/' && at[1] == '*') {
        return NULL;
    }
    word->kind = VV_WORD_SIGN;
    word->sign = *at;
    return at + 1;
}

static void free_word(void *data) {
    VvWord *word = data;
    g_ptr_array_unref(word->parts);
    g_free(word);
}

GPtrArray *vv_sql_words(const char *text) {
    GPtrArray *words = g_ptr_array_new_with_free_func(free_word);
    for (const char *at = after_space(text); *at != '\0';) {
        VvWord *word = g_new0(VvWord, 1);
        word->parts = g_ptr_array_new_with_free_func(g_free);
        word->start = (size_t)(at - text);
        const char *end = after_word(at, word);
        if (end == NULL) {
            word->kind = VV_WORD_UNCLOSED;
            end = at + strlen(at);
        }
        word->end = (size_t)(end - text);
        g_ptr_array_add(words, word);
        at = after_space(end);
    }
    return words;
}

bool vv_word_is(const GPtrArray *words, guint index, const char *keyword) {
    const VvWord *word = index < words->len ? words->pdata[index] : NULL;
    return word != NULL && word->kind == VV_WORD_NAME && !word->is_quoted &&
           word->parts->len == 1 && g_ascii_strcasecmp(word->parts->pdata[0], keyword) == 0;
}

bool vv_word_is_sign(const GPtrArray *words, guint index, char sign) {
    return index < words->len && ((const VvWord *)words->pdata[index])->sign == sign;
}

const char *vv_sql_flaw(const char *text) {
    g_autoptr(GPtrArray) words = vv_sql_words(text);
    int depth = 0;
    for (guint i = 0; i < words->len; i++) {
        const VvWord *word = words->pdata[i];
        if (word->kind == VV_WORD_UNCLOSED) {
            return "a quote or comment is not closed";
        }
        if (word->sign == ';') {
            return "it has a semicolon";
        }
        depth += (word->sign == '(') - (word->sign == ')');
        if (depth < 0) {
            return "it closes a parenthesis that it did not open";
        }
    }
    if (depth > 0) {
        return "a parenthesis is not closed";
    }
    return words->len == 0 ? "it is empty" : NULL;
}
