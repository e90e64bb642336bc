/* DuckDB keeps deleted values in its blocks, dictionaries and statistics. So what is left is copied
 * into a new file, which takes the old one's name in one step. */
#include <errno.h>
#include <unistd.h>

#include "engine/draft.h"
#include "engine/duckdb/connection.h"
#include "engine/duckdb/files.h"

/* A killed load leaves what it had spilled. Files in use stay readable without their names. */
static VvOk remove_spills(const char *path, VarveError *error) {
    g_autofree char *folder = g_strconcat(path, ".tmp", NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *file = g_build_filename(folder, name, NULL);
        if (g_str_has_prefix(name, "duckdb_temp_") && unlink(file) != 0 && errno != ENOENT) {
            return vv_fail_on(file, error);
        }
    }
    return true;
}

/* The lock lasts until the old file is closed, when DuckDB would delete a successor's log. */
static VvOk hold_copy(VvDuck *duck, const char *copy, VarveError *error) {
    duck->own_lock = vv_lock_file(copy, true);
    return duck->own_lock >= 0 || vv_fail_on(copy, error);
}

VvOk vv_duck_scrub(VvDuck *duck, VarveError *error) {
    /* The checkpoint empties the log, which would not fit the new file. */
    if (!vv_step(error) || !vv_duck_run_template(duck, SQL(engine, checkpoint), NULL, error)) {
        return false;
    }
    g_autoptr(VvDraft) draft = vv_draft_new(duck->path, error);
    return draft != NULL && vv_step(error) && vv_duck_copy_to(duck, vv_draft_path(draft), error) &&
           remove_spills(duck->path, error) && hold_copy(duck, vv_draft_path(draft), error) &&
           vv_draft_install(draft, error) && vv_step(error);
}
