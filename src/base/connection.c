#include "base/connection.h"

#include <string.h>

#define HIDDEN "***"
#define VARIABLE "\\$\\{([A-Za-z_][A-Za-z0-9_]*)\\}"
/* Up to the last @, so that a password with an unescaped @ or / is still hidden whole. */
#define USER_PASSWORD "^\\w+://[^:/?\\[]*:\\K(?:(?!\\?\\w+=).)+(?=@)"
#define URL_PASSWORD USER_PASSWORD "|[?&]\\w*(?:password|secret|token)=\\K[^&]+"
/* The path of a file may hold an @ too. So a port is no password, and a clear host ends one. */
#define FILE_PASSWORD                                                                              \
    "^\\w+://[^:/?\\[]*:(?!(?:\\d+|\\$\\{\\w+\\})[/?])\\K"                                         \
    "(?:[^@/]+(?=@[^@/]*[.:$][^@/]*/)|(?:(?!\\?\\w+=).)+(?=@))"
/* Any part of a query may be a signature or a token, with a name or without. */
#define QUERY_VALUE "(?:^[^?]*\\?|\\G(?!^)(?=&))&*(?:[\\w.-]+=(?=[^=&]))?\\K[^&]+"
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

/* In a FILES address, a ? is a part of a pattern. In a WEB one, it starts the query. */
typedef enum { PATH, URL, ODBC, FILES, WEB } Syntax;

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
    if (!g_regex_match_simple("^[a-z][a-z0-9+.:-]*://", text, FLAGS, 0)) {
        return otherwise;
    }
    if (g_regex_match_simple("^https?:", text, FLAGS, 0)) {
        return WEB;
    }
    return g_regex_match_simple("^(s3|sftp):", text, FLAGS, 0) ? FILES : URL;
}

/* In the order of the text. */
static GArray *find_secrets(const char *text, Syntax syntax) {
    static const char *const PATTERNS[] = {[PATH] = "(*FAIL)",
                                           [URL] = URL_PASSWORD,
                                           [ODBC] = ODBC_PASSWORD,
                                           [FILES] = FILE_PASSWORD,
                                           [WEB] = FILE_PASSWORD};
    GArray *spans = find_all(PATTERNS[syntax], text);
    if (syntax == WEB) {
        const int start = spans->len > 0 ? g_array_index(spans, Span, 0).end : 0;
        g_autoptr(GArray) values = find_all(QUERY_VALUE, text + start);
        for (guint i = 0; i < values->len; i++) {
            const Span value = g_array_index(values, Span, i);
            g_array_append_vals(spans, &(Span){start + value.start, start + value.end}, 1);
        }
    }
    return spans;
}

static GArray *find_passwords(const char *connection) {
    /* "${SERVER}/db?password=..." is a URL too. */
    const bool is_url = g_regex_match_simple("^" VARIABLE "[^;=]*\\?", connection, FLAGS, 0);
    return find_secrets(connection, syntax_of(connection, is_url ? URL : ODBC));
}

static char *text_of(const char *text, Span span) {
    return g_strndup(text + span.start, (gsize)(span.end - span.start));
}

static char *redact(const char *connection, const GArray *passwords) {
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

char *vv_connection_redact(const char *connection) {
    g_autoptr(GArray) passwords = find_passwords(connection);
    return redact(connection, passwords);
}

/* "${SERVER}/price.csv?sig=..." has a query, and "${DROP}/price_?.csv" has none. */
static Syntax syntax_of_location(const char *location) {
    const bool has_query =
        g_regex_match_simple("^" VARIABLE "[^?]*\\?[\\w-]+=", location, FLAGS, 0);
    return syntax_of(location, has_query ? WEB : PATH);
}

char *vv_location_redact(const char *location) {
    g_autoptr(GArray) secrets = find_secrets(location, syntax_of_location(location));
    return redact(location, secrets);
}

/* From its host's end on: without the query, and with its escapes decoded where that is clear. */
static void simplify_web_path(GString *address) {
    const char *scheme = strstr(address->str, "://");
    const size_t host = scheme != NULL ? (size_t)(scheme - address->str) + strlen("://") : 0;
    const size_t start = host + strcspn(address->str + host, "/?#");
    size_t length = strcspn(address->str + start, "?#");
    while (length > 0 && address->str[start + length - 1] == '/') {
        length--;
    }
    g_string_truncate(address, start + length);
    g_autofree char *decoded = g_uri_unescape_string(address->str + start, "/\n\r");
    if (decoded != NULL && g_utf8_validate(decoded, -1, NULL)) {
        g_string_append(g_string_truncate(address, start), decoded);
    }
}

char *vv_location_shown(const char *location) {
    const Syntax syntax = syntax_of_location(location);
    g_autoptr(GArray) passwords = find_secrets(location, syntax == PATH ? PATH : FILES);
    GString *shown = g_string_new(location);
    if (passwords->len > 0) {
        const Span span = g_array_index(passwords, Span, 0);
        g_string_erase(shown, span.start - 1, span.end - span.start + 1);
    }
    if (syntax == WEB) {
        simplify_web_path(shown);
    }
    return g_string_free(shown, FALSE);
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

/* The start of the span that holds `inner`, or -1. */
static int start_around(const GArray *spans, Span inner) {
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
    g_autoptr(GArray) secrets = find_secrets(text, syntax);
    g_autoptr(GArray) places = find_all(syntax == URL    ? URL_PLACE
                                        : syntax == ODBC ? ODBC_PLACE
                                                         : ".+",
                                        text);
    const int password = start_around(secrets, variable);
    const bool is_place = password < 0 && start_around(places, variable) >= 0;
    if (value == NULL || (is_place && value[0] == '\0')) {
        vv_fail(error, VARVE_USAGE, "the environment variable %s is %s", name,
                value == NULL ? "not set" : "empty");
        vv_hint(error, "export %s with its value before running varve", name);
        return NULL;
    }
    if (syntax == WEB && password >= 0 && strchr("?&", text[password - 1]) != NULL) {
        return g_strdup(value); /* whole parameters */
    }
    /* Trino's URL is varve's own, and a variable in it never spans two parts. */
    if (syntax != ODBC && (password >= 0 || is_trino(text))) {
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
    if (expanded == NULL) {
        return NULL;
    }
    const Syntax syntax = syntax_of(expanded, PATH);
    if ((vv_connection_is_url(expanded) || syntax == FILES || syntax == WEB) &&
        !check_passwords(expanded, error)) {
        return NULL;
    }
    const bool stays = g_str_equal(folder, ".") || syntax != PATH || g_path_is_absolute(expanded);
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
