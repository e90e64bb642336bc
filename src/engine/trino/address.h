/* What a trino:// URL says, with the environment's part filled in. docs/trino.md has its form. */
#ifndef VV_ENGINE_TRINO_ADDRESS_H
#define VV_ENGINE_TRINO_ADDRESS_H

#include "base/error.h"

/* Never changed once read, so threads may share it. */
typedef struct VvTrinoAddress {
    char *origin; /* "https://host:port", which is safe to print */
    char *user, *catalog;
    char *password, *token; /* at most one, and only with TLS */
    char *ca_file;
    char *stage;          /* an absolute path, or NULL */
    char *stage_location; /* the same folder, as the cluster names it */
    char *stage_catalog;
    int retry_seconds;
    bool uses_tls, is_loopback;
} VvTrinoAddress;

/* No error quotes the URL. */
VvTrinoAddress *vv_trino_address_read(const char *url, VarveError *error);
VvTrinoAddress *vv_trino_address_ref(VvTrinoAddress *address);
void vv_trino_address_unref(VvTrinoAddress *address);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VvTrinoAddress, vv_trino_address_unref)

#endif
