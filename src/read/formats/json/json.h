/* JSON and JSON Lines. Opening reads the whole file once, since any record may bring a column or
 * widen a type. The readers are varve's own because Jansson holds a whole document in memory and
 * turns numbers into doubles. */
#ifndef VV_READ_FORMATS_JSON_JSON_H
#define VV_READ_FORMATS_JSON_JSON_H

#include "read/formats/formats.h"

extern const VvFormat vv_json_format;

#endif
