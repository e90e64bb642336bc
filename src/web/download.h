/* CSV for a spreadsheet, in which no text becomes a formula. `--format csv` never alters text. */
#ifndef VV_WEB_DOWNLOAD_H
#define VV_WEB_DOWNLOAD_H

#include "base/options.h"
#include "web/reply.h"

/* A file's name, without its ending, that says which rows it has. `subject` may be NULL. */
char *download_name(const char *route, const char *subject, VvOptions options);
/* Reads the rows to their end, so that a slow client never holds the warehouse. */
Reply reply_csv(VarveRows *rows, const char *name);

#endif
