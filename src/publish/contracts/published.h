/* One reading of a published table: what the model says of it (reading.c), its stored tables
 * (stored.c), its query (query.c), and the checks of its rules (rules.c). */
#ifndef VV_PUBLISH_CONTRACTS_PUBLISHED_H
#define VV_PUBLISH_CONTRACTS_PUBLISHED_H

#include "publish/contracts/contracts.h"
#include "publish/query/query.h"

/* A reading with its versions looked up. */
typedef struct {
    const VvModel *model;
    VvReading reading;            /* no version is 0, and `rules` knows the table */
    const VvContractTable *shape; /* in the structure version */
    VvContent *content;
    const VvTable *source; /* NULL if `from` is a query */
    /* Rules see JSON as the views do. With this, a column that no rule replaces is still given as
     * it is stored: it passes the steps beside its converted self, as a twin. */
    bool keeps_stored_json;
} VvPublished;

/* The name of that twin. */
char *vv_stored_twin(const char *name);

VvPublished *vv_published_new(const VvModel *model, const VvReading *reading, VarveError *error);
void vv_published_free(VvPublished *published);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvPublished, vv_published_free)

/* Whether two names mean one column of the published table. */
bool vv_published_same_column(const VvPublished *published, const char *a, const char *b);
/* The published names of the source's key; empty unless all of it is published. */
GPtrArray *vv_published_key(const VvPublished *published);
/* The first `derive` for a column in the versions after the rules, up to the structure; or NULL. */
const VvRule *vv_published_later_rule(const VvPublished *published, const char *column);
/* The stored tables that the rules name in SQL. */
GPtrArray *vv_published_named_tables(const VvPublished *published);
/* The first table that it reads and that has had no load, or NULL. */
const VvTable *vv_published_awaited_table(const VvPublished *published);

/* A query for a stored table as rules see it. Its columns are appended to `names`, and those that
 * no load had brought yet to `absent` too; both may be NULL. */
char *vv_published_stored(VvEngine *engine, const VvPublished *published, const VvTable *stored,
                          GPtrArray *names, GPtrArray *absent, VarveError *error);

typedef enum {
    VV_BUILD_PLAIN,
    VV_BUILD_FORGIVING, /* a rule that fails on a value gives NULL, where the engine can do that */
    VV_BUILD_BOUND,     /* each rule is bound, so that a failure names it */
    VV_BUILD_EVALUATED  /* and computed for every row */
} VvBuildMode;

/* `tried` (may be NULL) is a set of strings that spares later calls the same trials. With it,
 * the rules also pass vv_contracts_check_bound. */
char *vv_published_query(VvEngine *engine, const VvPublished *published, VvBuildMode mode,
                         GHashTable *tried, VarveError *error);

/* Refuses a rule of any version that is not one expression or query, or whose result depends on
 * more than the stored tables. Needs no storage. */
VvOk vv_contracts_check_rules(VvEngine *engine, const VvModel *model, VarveError *error);

#endif
