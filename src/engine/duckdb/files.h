/* The file system around a DuckDB file: what DuckDB's own lock leaves uncovered. */
#ifndef VV_ENGINE_DUCKDB_FILES_H
#define VV_ENGINE_DUCKDB_FILES_H

#include "base/error.h"

/* Makes errno the error. Returns false. */
bool vv_fail_on(const char *path, VarveError *error);

/* With links resolved. DuckDB reads "md:x", "~/x" and ":memory:" as something else than a file,
 * but never an absolute path. */
char *vv_absolute_path(const char *path);
/* A new name inside a folder that only this user can enter; empty if there is no such folder.
 * DuckDB makes it if it has to spill, and removes it again. */
char *vv_private_spill_path(void);

/* DuckDB's lock is per process, so connections inside one process take turns by these: one writer
 * or many readers. False if the path is taken. */
bool vv_path_claim(const char *path, bool writes);
void vv_path_release(const char *path);
/* For one who has claimed it: whether another DuckDB in this process, such as Python's, holds a
 * lock that another process would have to wait for. */
bool vv_path_is_locked_here(const char *path, bool writes);

/* Whether the file is a warehouse whose creation was cut off: it ends before its headers do. */
bool vv_is_stub(const char *path);

/* Each returns a descriptor that holds the lock until vv_unlock, or -1 if it cannot be had. */

/* Keeps other varve processes from creating or removing a warehouse beside `path`. */
int vv_lock_folder(const char *path);
/* A lock that, unlike DuckDB's, survives when another user of the file in this process closes. */
int vv_lock_file(const char *path, bool writes);
void vv_unlock(int descriptor);

#endif
