/* Names and users' text. Returned strings are the caller's, to release with g_free. */
#ifndef VV_BASE_TEXT_H
#define VV_BASE_TEXT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The form in which names compare: outer spaces removed, Unicode-normalised, case folded. */
char *vv_name_fold(const char *name);
bool vv_name_equal(const char *a, const char *b);
/* The candidate most like `word`, or NULL if none is close. `candidates` ends with NULL. */
const char *vv_nearest(const char *word, const char *const *candidates);
/* A value for a message: in double quotes, on one line, valid UTF-8, shortened if long.
 * A negative length means NUL-terminated. NULL gives NULL without quotes. */
char *vv_excerpt(const char *text, gssize length);
/* For a command in a message: in quotes, unless a shell takes it as it is. */
char *vv_shell_word(const char *word);
/* The strings of `items`, joined. */
char *vv_join(const GPtrArray *items, const char *separator);
/* For a message: the first `most` names, and how many more there are. The second shows each as
 * vv_excerpt does. */
char *vv_list_some(const GPtrArray *names, guint most);
char *vv_quote_some(const GPtrArray *names, guint most);
/* For a message: "1 row" or "2 rows". The noun is one of varve's own. */
typedef struct {
    char text[64];
} VvCountText;
VvCountText vv_count(int64_t count, const char *noun);
/* An empty array that owns its strings, and a deep copy of one. */
GPtrArray *vv_strings_new(void);
GPtrArray *vv_strings_copy(const GPtrArray *items);
/* Sorts by bytes. */
void vv_strings_sort(GPtrArray *items);
/* The position of `name` among `names` by vv_name_equal, or -1. */
int vv_names_find(const GPtrArray *names, const char *name);
/* Appends a copy of `name`, unless it is found. */
void vv_names_add(GPtrArray *names, const char *name);
/* Appends `name`, or else the first of NAME_N from `number` on that is not found, and returns it.
 */
const char *vv_names_claim(GPtrArray *names, int number, const char *name);

#endif
