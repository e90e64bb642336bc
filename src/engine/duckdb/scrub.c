/* DuckDB keeps deleted values in its blocks, dictionaries and statistics. So what is left is copied
 * into a new file, which takes the old one's name in one step. */
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/duckdb/connection.h"
#include "engine/duckdb/files.h"

static bool fail_on(const char *path, VarveError *error) {
    return vv_fail(error, VARVE_FAILURE, "%s: %s", path, g_strerror(errno));
}

static VvOk remove_file(const char *path, VarveError *error) {
    return unlink(path) == 0 || errno == ENOENT || fail_on(path, error);
}

static VvOk remove_copy(const char *copy, VarveError *error) {
    g_autofree char *log = g_strconcat(copy, ".wal", NULL);
    return remove_file(log, error) && remove_file(copy, error);
}

/* A killed load leaves what it had spilled. Files in use stay readable without their names. */
static VvOk remove_spills(const char *path, VarveError *error) {
    g_autofree char *folder = g_strconcat(path, ".tmp", NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *file = g_build_filename(folder, name, NULL);
        if (g_str_has_prefix(name, "duckdb_temp_") && !remove_file(file, error)) {
            return false;
        }
    }
    return true;
}

/* Copying a whole database fills tables in any order, which a user's foreign keys do not allow. */
static VvOk copy_to(VvDuck *duck, const char *copy, VarveError *error) {
    g_autoptr(VarveRows) row = vv_duck_template_row(duck, SQL(engine, tables_by_dependence), error);
    const char *text = row != NULL ? varve_rows_text(row, 0, NULL) : NULL;
    json_t *pairs = text != NULL ? json_loads(text, 0, NULL) : NULL;
    const VvArgument path = VV_TEXT("path", copy);
    const VvStatement statement =
        pairs != NULL ? SQL(engine, copy_by_table, path) : SQL(engine, copy_warehouse, path);
    g_autoptr(VvScope) scope = vv_scope_new(NULL);
    vv_scope_list(scope, "tables");
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *pair = json_array_get(pairs, i);
        VvScope *item = vv_scope_item(scope, "tables");
        vv_scope_name(item, "schema", json_string_value(json_array_get(pair, 0)));
        vv_scope_name(item, "table", json_string_value(json_array_get(pair, 1)));
    }
    json_decref(pairs);
    return row != NULL && vv_duck_run_template(duck, statement, scope, error);
}

/* In a folder of its own, which others cannot enter before the copy has the old file's rights. */
static VvOk write_copy(VvDuck *duck, const char *folder, const char *copy, VarveError *error) {
    return (mkdir(folder, S_IRWXU) == 0 || errno == EEXIST || fail_on(folder, error)) &&
           remove_copy(copy, error) && copy_to(duck, copy, error);
}

/* The lock lasts until the old file is closed, when DuckDB would delete a successor's log. */
static VvOk ready_copy(VvDuck *duck, const char *copy, VarveError *error) {
    struct stat old;
    int file = duck->own_lock = vv_lock_file(copy, true);
    if (file < 0 || stat(duck->path, &old) != 0) {
        return fail_on(copy, error);
    }
    /* Only root may give a file away, and others may at least keep its group. */
    G_GNUC_UNUSED bool keeps_group =
        fchown(file, old.st_uid, old.st_gid) == 0 || fchown(file, (uid_t)-1, old.st_gid) == 0;
    return (fchmod(file, old.st_mode & ALLPERMS) == 0 && fsync(file) == 0) || fail_on(copy, error);
}

static VvOk replace_with(const char *path, const char *copy, VarveError *error) {
    g_autofree char *folder = g_path_get_dirname(path);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool is_replaced = (descriptor >= 0 && rename(copy, path) == 0 && fsync(descriptor) == 0) ||
                       fail_on(path, error);
    vv_unlock(descriptor);
    return is_replaced;
}

VvOk vv_duck_scrub(VvDuck *duck, VarveError *error) {
    g_autofree char *folder = g_strconcat(duck->path, ".scrub", NULL);
    g_autofree char *copy = g_build_filename(folder, "copy", NULL);
    /* The checkpoint empties the log, which would not fit the new file. */
    bool done = vv_step(error) &&
                vv_duck_run_template(duck, SQL(engine, checkpoint), NULL, error) &&
                vv_step(error) && write_copy(duck, folder, copy, error) && vv_step(error) &&
                remove_spills(duck->path, error) && ready_copy(duck, copy, error) &&
                vv_step(error) && replace_with(duck->path, copy, error) && vv_step(error);
    VarveError ignored;
    vv_ignore(remove_copy(copy, &ignored));
    rmdir(folder);
    return done;
}
