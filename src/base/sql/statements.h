/* The index of sql/: each text of each statement, as sql.h describes them. */
#ifndef VV_BASE_SQL_STATEMENTS_H
#define VV_BASE_SQL_STATEMENTS_H

#include <glib.h>

typedef struct {
    char *name;    /* SUBJECT/NAME */
    char *dialect; /* "any" for the standard text */
    char *inputs;  /* as declared, on one line */
    char *makes;   /* or NULL */
    const char *path;
    int line;                /* of the body's start */
    const char *start, *end; /* the body */
} VvTemplate;

/* The text that `dialect` uses for the statement, or NULL. */
const VvTemplate *vv_template_find(const char *dialect, const char *name);
/* Every VvTemplate, in the order of the files. */
const GPtrArray *vv_templates(void);

#endif
