/* DuckDB writes the gaps in its blocks of text as its allocator handed them over, so with whatever
 * they held before. That may be a value that has just been erased. */
#include <sys/types.h>

#include "engine/duckdb/connection.h"

/* jemalloc's mallctl. DuckDB brings that allocator along on Linux, and elsewhere this is NULL. */
extern int duckdb_je_mallctl(const char *name, void *old, size_t *old_size, void *value,
                             size_t size) __attribute__((weak));

static const char *const DELAYS[] = {"dirty_decay_ms", "muzzy_decay_ms"};

static void set_option(const char *name, ssize_t value) {
    duckdb_je_mallctl(name, NULL, NULL, &value, sizeof value);
}

/* An arena that is not in use yet refuses, and takes the default once it is. */
static void set_delay(const char *delay, ssize_t milliseconds) {
    g_autofree char *by_default = g_strconcat("arenas.", delay, NULL);
    set_option(by_default, milliseconds);
    unsigned arenas = 0;
    duckdb_je_mallctl("arenas.narenas", &arenas, &(size_t){sizeof arenas}, NULL, 0);
    for (unsigned i = 0; i < arenas; i++) {
        g_autofree char *of_arena = g_strdup_printf("arena.%u.%s", i, delay);
        set_option(of_arena, milliseconds);
    }
}

void vv_embedded_forget_freed(bool at_once) {
    static GMutex lock;
    static int askers;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    askers += at_once ? 1 : -1;
    for (size_t i = 0; duckdb_je_mallctl != NULL && i < G_N_ELEMENTS(DELAYS); i++) {
        g_autofree char *option = g_strconcat("opt.", DELAYS[i], NULL);
        ssize_t usual = 0;
        duckdb_je_mallctl(option, &usual, &(size_t){sizeof usual}, NULL, 0);
        set_delay(DELAYS[i], askers > 0 ? 0 : usual);
    }
}
