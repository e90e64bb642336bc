/* Chooses the driver for a warehouse. This room alone knows them all, so it stands above them. */
#include <string.h>

#include "engine/driver.h"

static const VvDriver *const DRIVERS[] = {
    &vv_duckdb_driver,
#ifdef VARVE_WITH_POSTGRES
    &vv_postgres_driver,
#endif
#ifdef VARVE_WITH_TRINO
    &vv_trino_driver,
#endif
};

static const VvDriver *driver_for(const char *location, VarveError *error) {
    if (location == NULL || location[0] == '\0') {
        vv_fail(error, VARVE_USAGE, "the warehouse's path is empty");
        return NULL;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(DRIVERS); i++) {
        if (DRIVERS[i]->dialect == vv_dialect_at(location)) {
            return DRIVERS[i];
        }
    }
    /* The rest of a URL may hold a password. */
    vv_fail(error, VARVE_USAGE, "this varve has no driver for %.*s:// warehouses",
            (int)strcspn(location, ":"), location);
    return NULL;
}

VvEngine *vv_engine_open(const VvEngineConfig *config, VarveError *error) {
    const VvDriver *driver = driver_for(config->location, error);
    if (driver == NULL) {
        vv_hint(error, "give the path of a DuckDB file, or a postgresql:// or trino:// URL; those "
                       "two need a varve built with libpq and libcurl");
        return NULL;
    }
    return vv_engine_new(driver, &vv_duckdb_driver, driver->open(config, error), config);
}
