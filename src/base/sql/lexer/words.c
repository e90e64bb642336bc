#include <string.h>

#include "base/sql/lexer/lexer.h"

static VvToken code_after(VvToken token) {
    return vv_sql_code(vv_token_end(token), VV_SYNTAX_EXTENDED);
}

/* Takes the parts of a dotted name, and returns the last. */
static VvToken take_parts(VvToken part, GPtrArray *parts) {
    for (;;) {
        g_ptr_array_add(parts, vv_token_name(part));
        const VvToken dot = code_after(part);
        const VvToken next = *dot.start == '.' ? code_after(dot) : (VvToken){VV_TOKEN_END, NULL, 0};
        if (next.kind != VV_TOKEN_WORD && next.kind != VV_TOKEN_QUOTED_NAME) {
            return part;
        }
        part = next;
    }
}

static VvWordKind kind_of(VvToken token) {
    static const VvWordKind KINDS[] = {
        [VV_TOKEN_WORD] = VV_WORD_NAME,     [VV_TOKEN_QUOTED_NAME] = VV_WORD_NAME,
        [VV_TOKEN_STRING] = VV_WORD_STRING, [VV_TOKEN_NUMBER] = VV_WORD_NUMBER,
        [VV_TOKEN_SIGN] = VV_WORD_SIGN,     [VV_TOKEN_UNCLOSED] = VV_WORD_UNCLOSED};
    return KINDS[token.kind];
}

static void free_word(void *data) {
    VvWord *word = data;
    g_ptr_array_unref(word->parts);
    g_free(word);
}

GPtrArray *vv_sql_words(const char *text) {
    GPtrArray *words = g_ptr_array_new_with_free_func(free_word);
    for (VvToken token = vv_sql_code(text, VV_SYNTAX_EXTENDED); token.kind != VV_TOKEN_END;
         token = code_after(token)) {
        VvWord *word = g_new0(VvWord, 1);
        word->kind = kind_of(token);
        word->start = (size_t)(token.start - text);
        word->parts = g_ptr_array_new_with_free_func(g_free);
        word->is_quoted = token.kind == VV_TOKEN_QUOTED_NAME;
        if (word->kind == VV_WORD_NAME) {
            token = take_parts(token, word->parts);
        } else if (word->kind == VV_WORD_SIGN) {
            word->sign = *token.start;
        }
        word->end = (size_t)(vv_token_end(token) - text);
        g_ptr_array_add(words, word);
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

char *vv_sql_bare(const char *text) {
    GString *bare = g_string_new("");
    for (VvToken token = vv_sql_code(text, VV_SYNTAX_EXTENDED); token.kind != VV_TOKEN_END;
         token = code_after(token)) {
        g_string_append(bare, bare->len > 0 ? " " : "");
        for (const char *at = token.start; at < vv_token_end(token); at++) {
            g_string_append_c(bare, token.kind == VV_TOKEN_WORD ? g_ascii_tolower(*at) : *at);
        }
    }
    return g_string_free(bare, FALSE);
}

void vv_statement_trim(char *sql) {
    g_strstrip(sql);
    while (g_str_has_suffix(sql, ";")) {
        sql[strlen(sql) - 1] = '\0';
        g_strchomp(sql);
    }
}
