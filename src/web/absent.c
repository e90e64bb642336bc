/* Stands in for the server in a build without libmicrohttpd. */
#include "base/error.h"
#include "web/web.h"

WebServer *web_start(const char *const *options, uint16_t port, VarveError *error) {
    (void)options;
    (void)port;
    vv_fail(error, VARVE_USAGE, "this varve was built without the web page");
    vv_hint(error, "install libmicrohttpd's development files, and build it again");
    return NULL;
}

unsigned web_port(const WebServer *server) {
    (void)server;
    return 0;
}

void web_stop(WebServer *server) {
    (void)server;
}
