#include "web/guard.h"

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* Any other name may be one that a foreign site has pointed at loopback. The port is left open for
 * SSH tunnels. */
static bool is_loopback(const char *host) {
    return host != NULL &&
           g_regex_match_simple("^(127\\.0\\.0\\.1|localhost|\\[::1\\])(:[0-9]+)?$", host,
                                G_REGEX_CASELESS | G_REGEX_DOLLAR_ENDONLY | G_REGEX_RAW, 0);
}

bool guard_admits(struct MHD_Connection *connection, bool is_for_data) {
    const char *host = header(connection, MHD_HTTP_HEADER_HOST);
    if (!is_loopback(host)) {
        return false;
    }
    g_autofree char *own = g_strconcat("http://", host, NULL);
    const char *origin = header(connection, MHD_HTTP_HEADER_ORIGIN);
    /* A foreign image or script comes without an Origin. A link to a view is harmless. */
    const char *site = header(connection, "Sec-Fetch-Site");
    return (origin == NULL || g_ascii_strcasecmp(origin, own) == 0) &&
           (!is_for_data || site == NULL || g_str_equal(site, "same-origin") ||
            g_str_equal(site, "none"));
}

void guard_add_headers(struct MHD_Response *response) {
    static const char *const HEADERS[][2] = {
        {"Content-Security-Policy",
         "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
         "img-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
         "require-trusted-types-for 'script'"},
        {"X-Content-Type-Options", "nosniff"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Cross-Origin-Opener-Policy", "same-origin"},
        {"Referrer-Policy", "no-referrer"},
        {"Cache-Control", "no-store"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(HEADERS); i++) {
        MHD_add_response_header(response, HEADERS[i][0], HEADERS[i][1]);
    }
}
