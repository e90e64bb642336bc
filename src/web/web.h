/* The web page and its JSON routes, served on loopback by threads of its own. See
 * docs/reference/web.md. */
#ifndef VV_WEB_WEB_H
#define VV_WEB_WEB_H

#include "varve.h"

typedef struct WebServer WebServer;

/* `options` are those of varve_open. Port 0 is any free one. */
WebServer *web_start(const char *const *options, uint16_t port, VarveError *error);
unsigned web_port(const WebServer *server);
/* Interrupts the requests that are under way. */
void web_stop(WebServer *server);

#endif
