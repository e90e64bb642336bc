/* The routes below /api/. Each is one call of varve.h, with its options as parameters. */
#ifndef VV_WEB_ROUTES_H
#define VV_WEB_ROUTES_H

#include "web/reply.h"

typedef struct Route Route;

/* A route and its checked parameters. The texts belong to the connection. */
typedef struct {
    const Route *route;
    const char *subject;      /* the table, snapshot or object; or NULL */
    GPtrArray *key, *options; /* NULL-terminated */
    bool is_download;
} Request;

/* NULL if there is none. */
const Route *route_find(const char *path);
/* Clear the request whatever the outcome. */
VvOk request_read(Request *request, const Route *route, struct MHD_Connection *connection,
                  VarveError *error);
void request_clear(Request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)
/* Whether it may take long, and so must not hold up the page. */
bool request_is_slow(const Request *request);
Reply request_answer(const Request *request, Varve *varve);

#endif
