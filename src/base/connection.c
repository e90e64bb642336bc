#include "base/connection.h"

#include <string.h>

#define HIDDEN "***"
#define VARIABLE "\\$\\{([A-Za-z_][A-Za-z0-9_]*)\\}"
/* Up to the last @, so that a password with an unescaped @ or / is still hidden whole. */
#define USER_PASSWORD "^\\w+://[^:/?\\[]*:\\K(?:(?!\\?\\w+=).)+(?=@)"
#define URL_PASSWORD USER_PASSWORD "|[?&]\\w*(?:password|secret)=\\K[^&]+"
#define ODBC_PASSWORD                                                                              \
    "(?:^|;)[^=;]*(?:pwd|passw|passphrase|secret|token|key)[^=;]*=\\s*\\K"                         \
    "(?:\\{(?:[^}]|\\}\\})*+\\}[^;]*|[^;]+)"

static const GRegexCompileFlags FLAGS = G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_DOTALL;

typedef struct {
    int start, end;
} Span;

bool vv_connection_is_url(const char *connection) {
    return g_str_has_prefix(connection, "postgresql://") ||
           g_str_has_prefix(connection, "postgres://");
}

static GArray *find_all(const char *pattern, const char *text) {
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(Span));
    g_autoptr(GRegex) regex = g_regex_new(pattern, FLAGS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        Span span = {0};
        g_match_info_fetch_pos(match, 0, &span.start, &span.end);
        g_array_append_val(spans, span);
    }
    return spans;
}

static GArray *find_passwords(const char *connection) {
    /* "${SERVER}/db?password=..." is a URL too. */
    bool is_url = vv_connection_is_url(connection) ||
                  g_regex_match_simple("^" VARIABLE "[^;=]*\\?", connection, FLAGS, 0);
    return find_all(is_url ? URL_PASSWORD : ODBC_PASSWORD, connection);
}

static char *text_of(const char *text, Span span) {
    return g_strndup(text + span.start, (gsize)(span.end - span.start));
}

char *vv_connection_redact(const char *connection) {
    g_autoptr(GArray) passwords = find_passwords(connection);
    GString *redacted = g_string_new(connection);
    for (guint i = passwords->len; i-- > 0;) {
        Span span = g_array_index(passwords, Span, i);
        g_autofree char *password = text_of(connection, span);
        if (!g_regex_match_simple("^\\{?" VARIABLE "\\}?\\s*$", password, FLAGS, 0)) {
            g_string_erase(redacted, span.start, span.end - span.start);
            g_string_insert(redacted, span.start, HIDDEN);
        }
    }
    return g_string_free(redacted, FALSE);
}

static char *escape_for_odbc(const char *value, bool is_in_braces) {
    GString *escaped = g_string_new(value);
    if (is_in_braces || strpbrk(value, ";{}= ") != NULL) {
        g_string_replace(escaped, "}", "}}", 0);
        if (!is_in_braces) {
            g_string_append_c(g_string_prepend_c(escaped, '{'), '}');
        }
    }
    return g_string_free(escaped, FALSE);
}

static char *escape_value(const char *connection, Span variable, const char *value) {
    g_autoptr(GArray) passwords = find_passwords(connection);
    for (guint i = 0; i < passwords->len; i++) {
        Span password = g_array_index(passwords, Span, i);
        if (password.start <= variable.start && variable.end <= password.end) {
            return vv_connection_is_url(connection)
                       ? g_uri_escape_string(value, NULL, FALSE)
                       : escape_for_odbc(value, connection[password.start] == '{');
        }
    }
    return g_strdup(value);
}

static bool check_passwords(const char *expanded, VarveError *error) {
    g_autoptr(GArray) passwords = find_passwords(expanded);
    for (guint i = 0; i < passwords->len; i++) {
        Span span = g_array_index(passwords, Span, i);
        g_autofree char *password = text_of(expanded, span);
        if (g_str_equal(password, HIDDEN)) {
            vv_fail(error, VARVE_USAGE, "its password is not kept in the warehouse");
            return vv_hint(error, "give the table's source in varve.yml, best with ${NAME} for "
                                  "the password");
        }
        if (expanded[span.end] == '@' && strpbrk(password, "@/") != NULL) {
            vv_fail(error, VARVE_USAGE, "the password in its URL holds an @ or a /");
            return vv_hint(error, "write them as %%40 and %%2F, or use ${NAME} for the password");
        }
    }
    return true;
}

char *vv_connection_expand(const char *connection, VarveError *error) {
    g_autoptr(GArray) variables = find_all(VARIABLE, connection);
    g_autoptr(GString) expanded = g_string_new(connection);
    for (guint i = variables->len; i-- > 0;) {
        Span span = g_array_index(variables, Span, i);
        g_autofree char *name = text_of(connection, (Span){span.start + 2, span.end - 1});
        const char *value = g_getenv(name);
        if (value == NULL) {
            vv_fail(error, VARVE_USAGE, "the environment variable %s is not set", name);
            vv_hint(error, "export %s before running varve", name);
            return NULL;
        }
        g_autofree char *escaped = escape_value(connection, span, value);
        g_string_erase(expanded, span.start, span.end - span.start);
        g_string_insert(expanded, span.start, escaped);
    }
    return check_passwords(expanded->str, error) ? g_strdup(expanded->str) : NULL;
}

static char *unescape(const char *password) {
    size_t length = strlen(password);
    if (password[0] != '{' || password[length - 1] != '}') {
        return g_uri_unescape_string(password, NULL);
    }
    GString *plain = g_string_new_len(password + 1, (gssize)length - 2);
    g_string_replace(plain, "}}", "}", 0);
    return g_string_free(plain, FALSE);
}

char *vv_connection_scrub(const char *expanded, const char *message) {
    g_autoptr(GArray) passwords = find_passwords(expanded);
    GString *scrubbed = g_string_new(message);
    for (guint i = 0; i < passwords->len; i++) {
        g_autofree char *password = text_of(expanded, g_array_index(passwords, Span, i));
        g_autofree char *plain = unescape(password);
        g_string_replace(scrubbed, password, HIDDEN, 0);
        if (plain != NULL && plain[0] != '\0') {
            g_string_replace(scrubbed, plain, HIDDEN, 0);
        }
    }
    return g_string_free(scrubbed, FALSE);
}
