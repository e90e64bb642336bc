/* Debezium's change events in JSON, with or without Kafka Connect's `schema` around them.
 *
 * Opening unwraps them once, into JSON Lines of plain rows, which the JSON format then reads. */
#ifndef VV_READ_FORMATS_JSON_DEBEZIUM_DEBEZIUM_H
#define VV_READ_FORMATS_JSON_DEBEZIUM_DEBEZIUM_H

#include "read/formats/formats.h"

/* It has no probe: the setting `envelope` chooses it. */
extern const VvFormat vv_debezium_format;

#endif
