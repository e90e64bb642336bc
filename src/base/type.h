/* The column types of the model. */
#ifndef VV_BASE_TYPE_H
#define VV_BASE_TYPE_H

#include <stdbool.h>

#include "varve.h"

typedef struct {
    VarveType kind;
    int precision,
        scale; /* decimals only: 1 to 38, and 0 to precision; a result may have 0, unbounded */
} VvType;

typedef struct {
    char text[24];
} VvTypeText;

/* Between a type and its spelling in the model: "integer", "decimal(12,2)". */
bool vv_type_parse(const char *text, VvType *type);
VvTypeText vv_type_text(VvType type);
bool vv_type_equal(VvType a, VvType b);

#endif
