#include "engine/trino/client/http.h"

#include <curl/curl.h>
#include <string.h>

enum { OK = 200, REDIRECT = 300, BAD_REQUEST = 400, UNAUTHORIZED = 401, FORBIDDEN = 403 };
enum { TOO_MANY_REQUESTS = 429, BAD_GATEWAY = 502, GATEWAY_TIMEOUT = 504 };
enum { CONNECT_SECONDS = 10, SILENT_SECONDS = 120, CANCEL_SECONDS = 5 };
enum { SHORTEST_PAUSE = 50000, LONGEST_PAUSE = 1000000 }; /* microseconds */

struct VvTrinoHttp {
    CURL *curl;
    GString *body;
    char problem[CURL_ERROR_SIZE];
    bool was_reached;
    bool is_lost; /* retries ran out, so the clean-up that follows does not wait again */
};

typedef struct {
    CURLcode code;
    long status;
} Answer;

static size_t collect(char *bytes, size_t size, size_t count, void *body) {
    g_string_append_len(body, bytes, (gssize)(size * count));
    return size * count;
}

static int is_interrupted(void *monitor, curl_off_t to_get G_GNUC_UNUSED,
                          curl_off_t got G_GNUC_UNUSED, curl_off_t to_send G_GNUC_UNUSED,
                          curl_off_t sent G_GNUC_UNUSED) {
    return monitor != NULL && atomic_load(&((VvMonitor *)monitor)->interrupted);
}

static void *start_curl(void *unused G_GNUC_UNUSED) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    return NULL;
}

static void set_login(CURL *curl, const VvTrinoAddress *address) {
    if (address->password != NULL) {
        curl_easy_setopt(curl, CURLOPT_USERNAME, address->user);
        curl_easy_setopt(curl, CURLOPT_PASSWORD, address->password);
    } else if (address->token != NULL) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, address->token);
    }
    if (address->ca_file != NULL) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, address->ca_file);
        curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
    }
}

VvTrinoHttp *vv_trino_http_new(const VvTrinoAddress *address, VarveError *error) {
    static GOnce started = G_ONCE_INIT;
    g_once(&started, start_curl, NULL);
    CURL *curl = curl_easy_init();
    if (curl == NULL) {
        vv_fail(error, VARVE_FAILURE, "cannot start libcurl");
        return NULL;
    }
    VvTrinoHttp *http = g_new0(VvTrinoHttp, 1);
    http->curl = curl;
    http->body = g_string_new("");
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, http->body);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, http->problem);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, is_interrupted);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "varve");
    curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)SILENT_SECONDS);
    if (address->is_loopback) {
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
    } else {
        curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "gzip");
    }
    set_login(curl, address);
    return http;
}

void vv_trino_http_free(VvTrinoHttp *http) {
    curl_easy_cleanup(http->curl);
    g_string_free(http->body, TRUE);
    g_free(http);
}

static struct curl_slist *list_headers(const VvTrino *trino) {
    const char *const headers[][2] = {
        {"X-Trino-User", trino->address->user},
        {"X-Trino-Catalog", trino->catalog},
        {"X-Trino-Source", trino->source},
        {"X-Trino-Session", trino->session},
        {"X-Trino-Time-Zone", "UTC"},
        {"X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME"},
        {"Content-Type", "text/plain; charset=utf-8"},
        {"Expect", ""}, /* libcurl would wait for leave to send a long statement */
    };
    struct curl_slist *list = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        if (headers[i][1] != NULL) {
            g_autofree char *line = g_strconcat(headers[i][0], ": ", headers[i][1], NULL);
            list = curl_slist_append(list, line);
        }
    }
    return list;
}

/* `sql` goes with POST alone. */
static Answer send_once(VvTrino *trino, const char *method, const char *url, const char *sql) {
    CURL *curl = trino->http->curl;
    bool cancels = g_str_equal(method, "DELETE");
    struct curl_slist *headers = list_headers(trino);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, sql);
    curl_easy_setopt(curl, CURLOPT_HTTPGET, (long)(sql == NULL));
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, cancels ? NULL : trino->monitor);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, cancels ? (long)CANCEL_SECONDS : 0L);
    g_string_truncate(trino->http->body, 0);
    Answer answer = {curl_easy_perform(curl), 0};
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &answer.status);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, NULL);
    curl_slist_free_all(headers);
    return answer;
}

static bool may_pass(const VvTrinoHttp *http, Answer answer) {
    switch (answer.code) {
    case CURLE_OK:
        return answer.status == TOO_MANY_REQUESTS ||
               (answer.status >= BAD_GATEWAY && answer.status <= GATEWAY_TIMEOUT);
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_PARTIAL_FILE:
        return http->was_reached; /* before that, a wrong address is far likelier */
    default:
        return false;
    }
}

/* In microseconds: what the server asks for, else 50-100 ms, and longer as the trouble lasts. */
static gint64 pause_before_retry(const VvTrinoHttp *http, gint64 waited) {
    curl_off_t seconds = 0;
    curl_easy_getinfo(http->curl, CURLINFO_RETRY_AFTER, &seconds);
    if (seconds > 0) {
        return MIN(seconds, G_MAXINT32) * G_USEC_PER_SEC;
    }
    return MAX(g_random_int_range(SHORTEST_PAUSE, 2 * SHORTEST_PAUSE),
               MIN(waited / 4, LONGEST_PAUSE));
}

static VvOk may_continue(const VvTrino *trino, VarveError *error) {
    return trino->monitor == NULL || vv_may_continue(trino->monitor, error);
}

static void sleep_until(const VvTrino *trino, gint64 end) {
    while (g_get_monotonic_time() < end && !is_interrupted(trino->monitor, 0, 0, 0, 0)) {
        g_usleep(SHORTEST_PAUSE / 2);
    }
}

static Answer send_patiently(VvTrino *trino, const char *url, const char *sql) {
    VvTrinoHttp *http = trino->http;
    gint64 patience = http->is_lost ? 0 : (gint64)trino->address->retry_seconds * G_USEC_PER_SEC;
    for (gint64 first_failure = 0;;) {
        Answer answer = send_once(trino, sql != NULL ? "POST" : "GET", url, sql);
        http->was_reached |= answer.code == CURLE_OK;
        if (!may_pass(http, answer) || is_interrupted(trino->monitor, 0, 0, 0, 0)) {
            http->is_lost = false;
            return answer;
        }
        gint64 now = g_get_monotonic_time();
        first_failure = first_failure == 0 ? now : first_failure;
        gint64 retry_at = now + pause_before_retry(http, now - first_failure);
        if (retry_at > first_failure + patience) {
            http->is_lost = true;
            return answer;
        }
        sleep_until(trino, retry_at);
    }
}

static const char *hint_for_connection(const VvTrino *trino, CURLcode code) {
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE) {
        return "use the host name that the certificate has, and give its issuer's PEM file in "
               "the URL as ca_file=PATH";
    }
    if (trino->http->was_reached) {
        return "run the command again once the cluster is back";
    }
    return trino->address->uses_tls
               ? "check the host, that Trino is running, and that this is its HTTPS port"
               : "check the host and port, and that Trino is running; an HTTPS port needs tls=on";
}

static const char *hint_for_status(const VvTrino *trino, Answer answer) {
    if (answer.status == UNAUTHORIZED || answer.status == FORBIDDEN) {
        return "check the user, and the password (in the URL or TRINO_PASSWORD) or the token "
               "(token= "
               "or TRINO_TOKEN); a login needs the cluster's HTTPS port";
    }
    if (answer.status >= REDIRECT && answer.status < BAD_REQUEST) {
        return "redirects are not followed: give the coordinator's own address";
    }
    return may_pass(trino->http, answer)
               ? "run the command again later, or wait longer with retry=SECONDS in the URL"
               : "check that this is Trino's coordinator, and run the command again";
}

/* The body is never quoted: a gateway's error page may repeat the request's headers. */
static VvOk check_answer(const VvTrino *trino, Answer answer, VarveError *error) {
    const VvTrinoHttp *http = trino->http;
    const char *origin = trino->address->origin;
    if (answer.code != CURLE_OK) {
        vv_fail(error, VARVE_FAILURE, "%s Trino at %s: %s",
                http->was_reached ? "lost the connection to" : "cannot connect to", origin,
                http->problem[0] != '\0' ? http->problem : curl_easy_strerror(answer.code));
        return vv_hint(error, "%s", hint_for_connection(trino, answer.code));
    }
    if (answer.status != OK) {
        bool is_login = answer.status == UNAUTHORIZED || answer.status == FORBIDDEN;
        vv_fail(error, VARVE_FAILURE, "Trino at %s %s (HTTP %ld)", origin,
                is_login ? "refused the login" : "did not serve the request", answer.status);
        return vv_hint(error, "%s", hint_for_status(trino, answer));
    }
    return true;
}

static json_t *request(VvTrino *trino, const char *url, const char *sql, VarveError *error) {
    if (!may_continue(trino, error)) {
        return NULL;
    }
    Answer answer = send_patiently(trino, url, sql);
    if (!check_answer(trino, answer, error)) {
        vv_ignore(may_continue(trino, error)); /* an interrupt is the better explanation */
        return NULL;
    }
    const GString *body = trino->http->body;
    json_t *page = json_loadb(body->str, body->len, JSON_ALLOW_NUL, NULL);
    if (!json_is_string(json_object_get(page, "id"))) {
        json_decref(page);
        vv_fail(error, VARVE_FAILURE, "the answer from %s is not Trino's", trino->address->origin);
        vv_hint(error, "check that this is Trino's coordinator");
        return NULL;
    }
    return page;
}

/* A page names the next by a whole URL. Only its path is used, so that the login and the rows
 * never go to another host, or without TLS. */
static char *on_own_server(const VvTrino *trino, const char *uri) {
    const char *server = strstr(uri, "://");
    const char *path = server != NULL ? strchr(server + strlen("://"), '/') : NULL;
    return g_strconcat(trino->address->origin, path != NULL ? path : "/", NULL);
}

json_t *vv_trino_http_post(VvTrino *trino, const char *sql, VarveError *error) {
    g_autofree char *url = g_strconcat(trino->address->origin, "/v1/statement", NULL);
    return request(trino, url, sql, error);
}

json_t *vv_trino_http_get(VvTrino *trino, const char *next_uri, VarveError *error) {
    g_autofree char *url = on_own_server(trino, next_uri);
    return request(trino, url, NULL, error);
}

void vv_trino_http_cancel(VvTrino *trino, const char *next_uri) {
    g_autofree char *url = on_own_server(trino, next_uri);
    send_once(trino, "DELETE", url, NULL);
}
