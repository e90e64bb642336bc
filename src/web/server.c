#include "web/web.h"

#include <arpa/inet.h>
#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#include "web/lane.h"

enum { MOST_CONNECTIONS = 256, IDLE_SECONDS = 120 };

/* Slow requests, such as downloads, have a lane of their own, so that they do not hold up the page.
 */
enum { PAGE_LANE, SLOW_LANE, LANES };

struct WebServer {
    struct MHD_Daemon *daemon;
    unsigned port;
    Lane *lanes[LANES];
};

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

/* Keeps away other sites, which the user's browser may have open. True if the request comes from
 * the page itself, from its address bar, or from no browser. */
static bool guard_admits(struct MHD_Connection *connection, bool is_for_data) {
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

static void guard_add_headers(struct MHD_Response *response) {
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

static Reply refuse(unsigned status, const char *message, const char *hint) {
    VarveError error = {0};
    vv_fail(&error, VARVE_USAGE, "%s", message);
    vv_hint(&error, "%s", hint);
    return reply_error(status, &error);
}

static Reply answer_route(WebServer *server, const Route *route,
                          struct MHD_Connection *connection) {
    g_auto(Request) request = {0};
    VarveError error = {0};
    if (!request_read(&request, route, connection, &error)) {
        return reply_failure(&error);
    }
    return lane_answer(server->lanes[request_is_slow(&request) ? SLOW_LANE : PAGE_LANE], &request);
}

static Reply answer(WebServer *server, struct MHD_Connection *connection, const char *path,
                    const char *method) {
    const Route *route = route_find(path);
    if (!guard_admits(connection, route != NULL)) {
        return refuse(MHD_HTTP_FORBIDDEN,
                      "the request comes from another site, or is for another host",
                      "open the address that `varve serve` printed");
    }
    if (!g_str_equal(method, MHD_HTTP_METHOD_GET) && !g_str_equal(method, MHD_HTTP_METHOD_HEAD)) {
        Reply reply = refuse(MHD_HTTP_METHOD_NOT_ALLOWED, "the page only reads", "use GET");
        MHD_add_response_header(reply.response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
        return reply;
    }
    return route != NULL ? answer_route(server, route, connection) : reply_file(path);
}

/* The signature is libmicrohttpd's. */
static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *path,
                                  const char *method, G_GNUC_UNUSED const char *version,
                                  G_GNUC_UNUSED const char *upload, size_t *upload_size,
                                  void **state) {
    /* A reply to the first call, or before a body is passed over, would close the connection. */
    if (*state == NULL || *upload_size > 0) {
        *state = server;
        *upload_size = 0;
        return MHD_YES;
    }
    Reply reply = answer(server, connection, path, method);
    guard_add_headers(reply.response);
    enum MHD_Result result = MHD_queue_response(connection, reply.status, reply.response);
    MHD_destroy_response(reply.response);
    return result;
}

static int listen_on_loopback(WebServer *server, uint16_t port, VarveError *error) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, (struct sockaddr *)&address, length) == 0 &&
        listen(listener, SOMAXCONN) == 0 &&
        getsockname(listener, (struct sockaddr *)&address, &length) == 0) {
        server->port = ntohs(address.sin_port);
        return listener;
    }
    vv_fail(error, VARVE_FAILURE, "cannot listen on port %u: %s", port, g_strerror(errno));
    vv_hint(error, "choose another with --port, or pass --port 0 for any free one");
    if (listener >= 0) {
        close(listener);
    }
    return -1;
}

static VvOk open_lanes(WebServer *server, const char *const *options, VarveError *error) {
    bool are_open = true;
    for (size_t i = 0; are_open && i < LANES; i++) {
        server->lanes[i] = lane_open(options, error);
        are_open = server->lanes[i] != NULL;
    }
    return are_open;
}

WebServer *web_start(const char *const *options, uint16_t port, VarveError *error) {
    WebServer *server = g_new0(WebServer, 1);
    int listener =
        open_lanes(server, options, error) ? listen_on_loopback(server, port, error) : -1;
    if (listener >= 0) {
        server->daemon = MHD_start_daemon(
            MHD_USE_THREAD_PER_CONNECTION | MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_POLL, 0, NULL,
            NULL, on_request, server, MHD_OPTION_LISTEN_SOCKET, listener,
            MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
            (unsigned)IDLE_SECONDS, MHD_OPTION_END);
        if (server->daemon == NULL) {
            vv_fail(error, VARVE_FAILURE, "cannot start the web server");
        }
    }
    if (server->daemon == NULL) {
        g_clear_pointer(&server, web_stop);
    }
    return server;
}

unsigned web_port(const WebServer *server) {
    return server->port;
}

void web_stop(WebServer *server) {
    if (server->daemon != NULL) {
        for (size_t i = 0; i < LANES; i++) {
            lane_drain(server->lanes[i]);
        }
        MHD_stop_daemon(server->daemon);
    }
    for (size_t i = 0; i < LANES; i++) {
        g_clear_pointer(&server->lanes[i], lane_close);
    }
    g_free(server);
}
