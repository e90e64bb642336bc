#include "base/connection.h"

#include <string.h>

#define HIDDEN "***"
#define VARIABLE "\\$\\{([A-Za-z_][A-Za-z0-9_]*)\\}"
/* Up to the last @, so that a password with an unescaped @ or / is still hidden whole. */
#define USER_PASSWORD "^\\w+://[^:/?\\[]*:\\K(?:(?!\\?\\w+=).)+(?=@)"
#define URL_PASSWORD USER_PASSWORD "|[?&]\\w*(?:password|secret|token)=\\K[^&]+"
#define ODBC_PASSWORD                                                                              \
    "(?:^|;)[^=;]*(?:pwd|passw|passphrase|secret|token|key)[^=;]*=\\s*\\K"                         \
    "(?:\\{(?:[^}]|\\}\\})*+\\}[^;]*|[^;]+)"
/* The parts that say where to connect, for which a client has a default of its own. */
#define URL_PLACE "^[^?]+|[?&](?:host|hostaddr|port|dbname|service|user)=\\K[^&]+"
#define ODBC_PLACE                                                                                 \
    "^[^=;]+|(?:^|;)\\s*(?:dsn|server|servername|host|port|socket|database|db|dbq)\\s*=\\K[^;]+"

static const GRegexCompileFlags FLAGS = G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_DOTALL;

typedef struct {
    int start, end;
} Span;

typedef enum { PATH, URL, ODBC } Syntax;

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

/* `otherwise` is what the text is if it is no URL. */
static Syntax syntax_of(const char *text, Syntax otherwise) {
    return g_regex_match_simple("^[a-z][a-z0-9+.:-]*://", text, FLAGS, 0) ? URL : otherwise;
}

static GArray *find_passwords(const char *connection) {
    /* "${SERVER}/db?password=..." is a URL too. */
    bool is_url = syntax_of(connection, ODBC) == URL ||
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

char *vv_location_redact(const char *location) {
    const bool is_path = syntax_of(location, PATH) == PATH && !g_str_has_prefix(location, "${");
    return is_path ? g_strdup(location) : vv_connection_redact(location);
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

/* The start of the match of `pattern` that holds `inner`, or -1. */
static int start_around(const char *pattern, const char *text, Span inner) {
    g_autoptr(GArray) spans = find_all(pattern, text);
    for (guint i = 0; i < spans->len; i++) {
        Span span = g_array_index(spans, Span, i);
        if (span.start <= inner.start && inner.end <= span.end) {
            return span.start;
        }
    }
    return -1;
}

static bool is_trino(const char *text) {
    return g_str_has_prefix(text, "trino://");
}

/* What takes the place of `variable` in `text`. */
static char *replacement(const char *text, Syntax syntax, Span variable, VarveError *error) {
    g_autofree char *name = text_of(text, (Span){variable.start + 2, variable.end - 1});
    const char *value = g_getenv(name);
    int password = syntax == PATH
                       ? -1
                       : start_around(syntax == URL ? URL_PASSWORD : ODBC_PASSWORD, text, variable);
    bool is_place =
        syntax == PATH ||
        (password < 0 && start_around(syntax == URL ? URL_PLACE : ODBC_PLACE, text, variable) >= 0);
    if (value == NULL || (is_place && value[0] == '\0')) {
        vv_fail(error, VARVE_USAGE, "the environment variable %s is %s", name,
                value == NULL ? "not set" : "empty");
        vv_hint(error, "export %s with its value before running varve", name);
        return NULL;
    }
    /* Trino's URL is varve's own, and a variable in it never spans two parts. */
    if (syntax == URL && (password >= 0 || is_trino(text))) {
        return g_uri_escape_string(value, NULL, FALSE);
    }
    return password >= 0 ? escape_for_odbc(value, text[password] == '{') : g_strdup(value);
}

/* From left to right, since the first variable may bring the scheme that the others depend on. A
 * value is never searched for variables. */
static char *expand(const char *text, Syntax otherwise, VarveError *error) {
    g_autoptr(GArray) variables = find_all(VARIABLE, text);
    g_autoptr(GString) expanded = g_string_new(text);
    for (guint i = 0; i < variables->len; i++) {
        int growth = (int)expanded->len - (int)strlen(text);
        Span span = g_array_index(variables, Span, i);
        span = (Span){span.start + growth, span.end + growth};
        g_autofree char *value =
            replacement(expanded->str, syntax_of(expanded->str, otherwise), span, error);
        if (value == NULL) {
            return NULL;
        }
        g_string_erase(expanded, span.start, span.end - span.start);
        g_string_insert(expanded, span.start, value);
    }
    return g_strdup(expanded->str);
}

static VvOk check_passwords(const char *expanded, VarveError *error) {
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
    g_autofree char *expanded = expand(connection, ODBC, error);
    return expanded != NULL && check_passwords(expanded, error) ? g_steal_pointer(&expanded) : NULL;
}

char *vv_location_expand(const char *location, const char *folder, VarveError *error) {
    g_autofree char *expanded = expand(location, PATH, error);
    if (expanded == NULL || (vv_connection_is_url(expanded) && !check_passwords(expanded, error))) {
        return NULL;
    }
    bool stays = g_str_equal(folder, ".") || syntax_of(expanded, PATH) == URL ||
                 g_path_is_absolute(expanded);
    return stays ? g_steal_pointer(&expanded) : g_build_filename(folder, expanded, NULL);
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
