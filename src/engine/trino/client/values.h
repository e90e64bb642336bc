/* Trino's types and JSON values, as the types and text that every engine's rows have. */
#ifndef VV_ENGINE_TRINO_CLIENT_VALUES_H
#define VV_ENGINE_TRINO_CLIENT_VALUES_H

#include <jansson.h>

#include "engine/trino/client/client.h"

/* `signature` is a column's typeSignature. */
VvType vv_trino_type(const json_t *signature);
/* Appends the text of a value that is not NULL. */
void vv_trino_append_value(GString *text, const json_t *signature, const json_t *value);

#endif
