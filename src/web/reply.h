/* The bodies of replies. Each function returns a response with its Content-Type. */
#ifndef VV_WEB_REPLY_H
#define VV_WEB_REPLY_H

#include <microhttpd.h>

#include "base/error.h"

typedef struct {
    unsigned status;
    struct MHD_Response *response;
} Reply;

Reply reply_error(unsigned status, const VarveError *error);
/* With the status that suits the error's. */
Reply reply_failure(const VarveError *error);
/* A file of web/, or the page itself for the path of one of its views. */
Reply reply_file(const char *path);

/* The notes and warnings that a handle gives until this is freed. */
typedef struct Notices Notices;
Notices *notices_listen(Varve *varve);
void notices_free(Notices *notices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Notices, notices_free)
/* Reads the rows to their end, so that a slow client never holds the warehouse. */
Reply reply_json(VarveRows *rows, const Notices *notices);

#endif
