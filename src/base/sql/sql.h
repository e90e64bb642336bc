/* The statements of sql/, and how they are filled in.
 *
 * A file SUBJECT.sql holds statements, each under a head. C calls this one SQL(SUBJECT, NAME), and
 * the trace SUBJECT/NAME:
 *
 *   -- name: NAME
 *   -- inputs: at, columns(column, type)     what its own text uses; a list, with its items' fields
 *   -- makes: TABLE                          if it is a query whose result is kept in a work table
 *   -- dialect: DIALECT                      if it is not the standard text, or else for the file
 *
 * A dialect's text replaces the standard one of that subject and name. The dialect BASE/LAYER takes
 * the first of BASE/LAYER, any/LAYER, BASE and the standard. A text is a strict subset of Mustache:
 *
 *   {{name}}               the value, quoted according to its kind
 *   {{#name}}..{{/name}}   once if a flag is on, once per item of a list
 *   {{^name}}..{{/name}}   if a flag is off or a list is empty
 *   {{>subject/name}}      a partial: another text, with the same values, less its last line end
 *   {{! comment }}         dropped
 *
 * Inside a list, a name is looked up in the item, then outwards, and the flags `first` and `last`
 * exist. An unknown name is an error. A line that holds only a section tag or a comment leaves no
 * line behind, and a partial alone on its line keeps that line's indentation. Users' text goes in
 * as a name or as text, never as SQL. */
#ifndef VV_BASE_SQL_SQL_H
#define VV_BASE_SQL_SQL_H

#include "base/error.h"
#include "base/time/time.h"
#include "statement_names.h"

/* Values that several statements share, such as those that describe a table. */
typedef struct VvScope VvScope;

/* `parent` may be NULL, and must outlive the scope. */
VvScope *vv_scope_new(const VvScope *parent);
/* Gives one a parent afterwards. */
void vv_scope_inherit(VvScope *scope, const VvScope *parent);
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

/* A value for one statement alone. Each kind is quoted as by the function of its name above. */
typedef struct {
    const char *key;
    enum { VV_AS_NAME, VV_AS_TEXT, VV_AS_INT, VV_AS_ID, VV_AS_TIME, VV_AS_SQL, VV_AS_FLAG } kind;
    const char *text; /* borrowed */
    int64_t number;
} VvArgument;

#define VV_NAME(key, identifier) ((VvArgument){key, VV_AS_NAME, identifier, 0})
#define VV_TEXT(key, text) ((VvArgument){key, VV_AS_TEXT, text, 0})
#define VV_INT(key, number) ((VvArgument){key, VV_AS_INT, NULL, number})
#define VV_ID(key, number) ((VvArgument){key, VV_AS_ID, NULL, number})
#define VV_TIME(key, time) ((VvArgument){key, VV_AS_TIME, NULL, time})
#define VV_SQL(key, fragment) ((VvArgument){key, VV_AS_SQL, fragment, 0})
#define VV_FLAG(key, on) ((VvArgument){key, VV_AS_FLAG, NULL, (on) ? 1 : 0})

/* A statement with its own inputs, which come before those of a scope. */
typedef struct {
    const char *name;
    VvArgument arguments[8];
} VvStatement;

/* SQL(guards, count_alive, VV_TIME("at", at)). The compiler rejects a name that sql/ lacks. */
#define SQL(subject, statement, ...)                                                               \
    ((VvStatement){.name = VV_SQL_##subject##__##statement, .arguments = {__VA_ARGS__}})

/* The name of the work table that it makes in this dialect, or NULL. */
const char *vv_statement_makes(const char *dialect, VvStatement statement);
/* `scope` may be NULL. */
char *vv_template_render(const char *dialect, VvStatement statement, const VvScope *scope,
                         VarveError *error);
char *vv_template_render_text(const char *dialect, const char *text, const VvScope *scope,
                              VarveError *error);

#endif
