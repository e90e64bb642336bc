/* SQL templates: a strict subset of Mustache over a scope of typed values.
 *
 *   {{name}}               the value, quoted according to its kind
 *   {{#name}}..{{/name}}   once if a flag is on, once per item of a list
 *   {{^name}}..{{/name}}   if a flag is off or a list is empty
 *   {{>folder/file}}       another template, in the same scope, less its last line end
 *   {{! comment }}         dropped
 *
 * Inside a list, a name is looked up in the item, then outwards, and the flags `first` and `last`
 * exist. An unknown name or template is an error. A line that holds only a section tag or a comment
 * leaves no line behind, and a partial alone on its line keeps that line's indentation. Users' text
 * goes in as a name or as text, never as SQL. */
#ifndef VV_BASE_SQL_SQL_H
#define VV_BASE_SQL_SQL_H

#include "base/error.h"
#include "base/time/time.h"

typedef struct VvScope VvScope;

/* `parent` may be NULL, and must outlive the scope. */
VvScope *vv_scope_new(const VvScope *parent);
void vv_scope_free(VvScope *scope);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvScope, vv_scope_free)

/* Each copies its arguments and replaces an earlier value of `key`. */
void vv_scope_name(VvScope *scope, const char *key, const char *identifier);
void vv_scope_qualified(VvScope *scope, const char *key, const char *schema, const char *name);
/* A string literal; NULL gives CAST(NULL AS VARCHAR). */
void vv_scope_text(VvScope *scope, const char *key, const char *text);
void vv_scope_int(VvScope *scope, const char *key, int64_t number);
/* As vv_scope_int, but 0 gives CAST(NULL AS BIGINT). */
void vv_scope_id(VvScope *scope, const char *key, int64_t number);
/* A timestamp literal with six decimals; VV_NO_TIME gives CAST(NULL AS TIMESTAMP(6)). */
void vv_scope_time(VvScope *scope, const char *key, VvTime time);
/* SQL that was rendered before, or that the model gives as SQL. */
void vv_scope_sql(VvScope *scope, const char *key, const char *fragment);
/* Opens a section; as a value it is TRUE or FALSE. */
void vv_scope_flag(VvScope *scope, const char *key, bool on);
/* Makes `key` an empty list. */
void vv_scope_list(VvScope *scope, const char *key);
/* Appends an item to the list `key`, which is made if absent. The scope owns the item. */
VvScope *vv_scope_item(VvScope *scope, const char *key);

/* Renders sql/dialects/DIALECT/NAME.sql if it exists, else sql/NAME.sql. The dialect BASE/LAYER
 * looks in sql/dialects/BASE/LAYER/ and sql/LAYER/, and then as BASE does. */
char *vv_template_render(const char *dialect, const char *name, const VvScope *scope,
                         VarveError *error);
char *vv_template_render_text(const char *dialect, const char *text, const VvScope *scope,
                              VarveError *error);

#endif
