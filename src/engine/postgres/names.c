#include "engine/postgres/names.h"

#include <stdbool.h>
#include <string.h>

enum { LONGEST_NAME = 63, DIGEST_DIGITS = 16 };

char *vv_pg_short_name(const char *name) {
    if (strlen(name) <= LONGEST_NAME) {
        return g_strdup(name);
    }
    int kept = LONGEST_NAME - DIGEST_DIGITS - 1;
    while (kept > 0 && ((unsigned char)name[kept] & 0xC0U) == 0x80U) {
        kept--;
    }
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    return g_strdup_printf("%.*s_%.*s", kept, name, DIGEST_DIGITS, digest);
}

static bool is_letter(char c) {
    return g_ascii_isalpha(c) || c == '_' || (unsigned char)c >= 0x80U;
}

static const char *word_end(const char *at, bool takes_dollars) {
    while (is_letter(*at) || g_ascii_isdigit(*at) || (takes_dollars && *at == '$')) {
        at++;
    }
    return at;
}

/* NULL if the quote that opens at `at` is never closed. */
static const char *quoted_end(const char *at, bool has_escapes) {
    char quote = *at++;
    for (; *at != '\0'; at++) {
        if ((has_escapes && *at == '\\' && at[1] != '\0') || (*at == quote && at[1] == quote)) {
            at++;
        } else if (*at == quote) {
            return at + 1;
        }
    }
    return NULL;
}

static const char *comment_end(const char *at) {
    for (int depth = 0; *at != '\0';) {
        int step = g_str_has_prefix(at, "/*") ? 1 : -g_str_has_prefix(at, "*/");
        at += step != 0 ? 2 : 1;
        depth += step;
        if (depth == 0) {
            return at;
        }
    }
    return NULL;
}

/* A routine's body is SQL, so only its opening tag is passed over; any other such text whole. */
static const char *dollar_end(const char *at, bool is_body, char **body_tag) {
    const char *end = g_ascii_isdigit(at[1]) ? at + 1 : word_end(at + 1, false);
    if (*end != '$') {
        return end;
    }
    g_autofree char *tag = g_strndup(at, (gsize)(++end - at));
    if (g_strcmp0(tag, *body_tag) == 0) {
        g_clear_pointer(body_tag, g_free);
        return end;
    }
    if (is_body && *body_tag == NULL) {
        *body_tag = g_steal_pointer(&tag);
        return end;
    }
    const char *closing = strstr(end, tag);
    return closing != NULL ? closing + strlen(tag) : NULL;
}

/* NULL if the token is never closed. */
static const char *token_end(const char *at, bool is_body, char **body_tag) {
    if (*at == '\'' || *at == '"') {
        return quoted_end(at, false);
    }
    if (g_ascii_tolower(*at) == 'e' && at[1] == '\'') {
        return quoted_end(at + 1, true);
    }
    if (*at == '-' && at[1] == '-') {
        return at + strcspn(at, "\r\n");
    }
    if (*at == '/' && at[1] == '*') {
        return comment_end(at);
    }
    if (*at == '$') {
        return dollar_end(at, is_body, body_tag);
    }
    return is_letter(*at) ? word_end(at, true) : at + 1;
}

static void append_name(GString *sql, const char *token, gssize length, GHashTable *long_names) {
    g_autoptr(GString) name = *token == '"' ? g_string_new_len(token + 1, length - 2)
                                            : g_string_ascii_down(g_string_new_len(token, length));
    g_string_replace(name, "\"\"", "\"", 0);
    char *shortened = vv_pg_short_name(name->str);
    g_hash_table_replace(long_names, shortened, g_strdup(name->str));
    g_string_assign(name, shortened);
    g_string_replace(name, "\"", "\"\"", 0);
    g_string_append_printf(sql, "\"%s\"", name->str);
}

static bool introduces_body(const char *token, gssize length) {
    return length == 2 &&
           (g_ascii_strncasecmp(token, "AS", 2) == 0 || g_ascii_strncasecmp(token, "DO", 2) == 0);
}

char *vv_pg_shorten_names(const char *sql, GHashTable *long_names) {
    GString *shortened = g_string_sized_new(strlen(sql));
    g_autofree char *body_tag = NULL;
    bool is_body = false;
    const char *at = sql;
    for (const char *end = NULL; *at != '\0' && (end = token_end(at, is_body, &body_tag)) != NULL;
         at = end) {
        bool is_name = *at == '"' || (is_letter(*at) && end[-1] != '\'');
        if (is_name && end - at > LONGEST_NAME) {
            append_name(shortened, at, end - at, long_names);
        } else {
            g_string_append_len(shortened, at, end - at);
        }
        is_body = g_ascii_isspace(*at) ? is_body : introduces_body(at, end - at);
    }
    return g_string_free(g_string_append(shortened, at), FALSE);
}
