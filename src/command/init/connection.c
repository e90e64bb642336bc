/* The connection that init is given, and how it is written down. */
#include "base/connection.h"
#include "base/text.h"
#include "command/init/draft.h"

/* The URL of another product counts, so that it is refused without being shown. */
bool vv_init_is_connection(const char *argument) {
    static const char OTHERS[] = "^(mysql|mariadb|jdbc:\\w+)://|(^|;)\\s*(driver|dsn|filedsn)\\s*=";
    return vv_connection_is_url(argument) ||
           (g_regex_match_simple(OTHERS, argument, G_REGEX_CASELESS | G_REGEX_RAW, 0) &&
            !g_file_test(argument, G_FILE_TEST_EXISTS));
}

typedef struct {
    const char *source;
    GPtrArray *variables;
} Hiding;

/* CRM_PASSWORD, or for another secret such as CRM_SSLKEY. */
static gboolean put_variable(const GMatchInfo *match, GString *result, void *data) {
    const Hiding *hiding = data;
    g_autofree char *before = g_match_info_fetch(match, 1);
    g_autofree char *attribute = g_match_info_fetch(match, 2);
    const bool is_password =
        attribute == NULL || attribute[0] == '\0' || g_ascii_strcasecmp(attribute, "pwd") == 0;
    g_autofree char *words =
        g_strconcat(g_ascii_isalpha(hiding->source[0]) ? "" : "db_", hiding->source, "_",
                    is_password ? "password" : attribute, NULL);
    char *name = g_strcanon(g_ascii_strup(words, -1), G_CSET_A_2_Z G_CSET_DIGITS, '_');
    g_string_append_printf(result, "%s${%s}", before, name);
    g_ptr_array_add(hiding->variables, name);
    return FALSE;
}

char *vv_init_without_passwords(const char *connection, const char *source, GPtrArray *variables) {
    g_autofree char *redacted = vv_connection_redact(connection);
    g_autoptr(GRegex) hidden = g_regex_new("(:|(\\w*)\\s*=\\s*)\\*\\*\\*", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(hidden, redacted, -1, 0, 0, put_variable,
                                &(Hiding){source, variables}, NULL);
}
