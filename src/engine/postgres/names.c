/* PostgreSQL cuts names at 63 bytes, so that long ones may collide. Varve shortens them first: the
 * start of the name, "_", and 16 hex digits of the whole name's SHA-256. */
#include <string.h>

#include "base/sql/lexer/lexer.h"
#include "engine/postgres/connection.h"

enum { DIGEST_DIGITS = 16 };

char *vv_pg_short_name(const char *name) {
    if (strlen(name) <= vv_postgres_dialect.longest_name) {
        return g_strdup(name);
    }
    int kept = (int)vv_postgres_dialect.longest_name - DIGEST_DIGITS - 1;
    while (kept > 0 && ((unsigned char)name[kept] & 0xC0U) == 0x80U) {
        kept--;
    }
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    return g_strdup_printf("%.*s_%.*s", kept, name, DIGEST_DIGITS, digest);
}

static void append_name(GString *sql, VvToken token, GHashTable *long_names) {
    char *name = token.kind == VV_TOKEN_WORD ? g_ascii_strdown(token.start, (gssize)token.length)
                                             : vv_token_name(token);
    char *shortened = vv_pg_short_name(name);
    g_autofree char *quoted = vv_sql_quote(shortened, '"');
    g_string_append(sql, quoted);
    g_hash_table_replace(long_names, shortened, name);
}

static bool introduces_body(VvToken token) {
    return token.length == 2 && (g_ascii_strncasecmp(token.start, "AS", 2) == 0 ||
                                 g_ascii_strncasecmp(token.start, "DO", 2) == 0);
}

/* A routine's body is SQL too. Any other text in dollar quotes stays as it is. */
static void append_sql(GString *sql, const char *text, bool is_in_body, GHashTable *long_names) {
    bool awaits_body = false;
    for (VvToken token = vv_sql_token(text, VV_SYNTAX_EXTENDED); token.kind != VV_TOKEN_END;
         token = vv_sql_token(vv_token_end(token), VV_SYNTAX_EXTENDED)) {
        const bool is_name = token.kind == VV_TOKEN_WORD || token.kind == VV_TOKEN_QUOTED_NAME;
        if (is_name && token.length > vv_postgres_dialect.longest_name) {
            append_name(sql, token, long_names);
        } else if (awaits_body && token.kind == VV_TOKEN_STRING && *token.start == '$') {
            const size_t tag = strcspn(token.start + 1, "$") + 2;
            g_autofree char *body = g_strndup(token.start + tag, token.length - 2 * tag);
            g_string_append_len(sql, token.start, (gssize)tag);
            append_sql(sql, body, true, long_names);
            g_string_append_len(sql, token.start, (gssize)tag);
        } else {
            g_string_append_len(sql, token.start, (gssize)token.length);
        }
        if (token.kind != VV_TOKEN_SPACE) {
            awaits_body = !is_in_body && introduces_body(token);
        }
    }
}

char *vv_pg_shorten_names(const char *sql, GHashTable *long_names) {
    GString *shortened = g_string_sized_new(strlen(sql));
    append_sql(shortened, sql, false, long_names);
    return g_string_free(shortened, FALSE);
}
