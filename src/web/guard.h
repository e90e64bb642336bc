/* Keeps other sites, which the user's browser may have open, away from the page. */
#ifndef VV_WEB_GUARD_H
#define VV_WEB_GUARD_H

#include "web/reply.h"

/* True if the request comes from the page itself, from its address bar, or from no browser. */
bool guard_admits(struct MHD_Connection *connection, bool is_for_data);
void guard_add_headers(struct MHD_Response *response);

#endif
