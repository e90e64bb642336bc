/* The template values that describe one applied table. docs/architecture.md explains its storage.
 *
 *   table_name                    text: its name in varve_meta
 *   versions, keys, ranges, partitions, spared, events, rejects      its tables in varve_store
 *   columns                       every stored column, in users' order
 *   key                           the key columns, in key order
 *   tracked, untracked, ignored, overwritten      the other columns, by on_change
 *   partition                     the partition columns, with the entity column
 *   former                        the former columns that had values, with until and successor
 *   abandoned                     the storage that only former columns use
 *   has_untracked, has_ignored, has_overwritten, has_partition, tracks_source, tracks_contract
 *   has_former                    flag: it has former columns, even if none had values
 *   composite                     flag: keys are matched by their encoding, in the column _key
 *   match                         name: _key, or the only key column
 *   algorithm                     text; the flags sha256_128, sha256, sha512 and md5 say the same
 *   stores_key_hash               flag: the engine cannot compute _key_hash in a view
 *   has_column_v                  flag: a column has the name that templates give its rows
 *   binary_type, text_type        SQL types
 *
 * An item of a column list has: column (the stored name), name (users' name, an identifier), label
 * (the same as text), type (SQL), number (in `key` and `partition`, the position in the key), and
 * the flags is_key, is_overwritten, is_text, is_integer, is_decimal, is_double, is_boolean,
 * is_date, is_timestamp, is_binary and is_json. The flag ends_group is on for every twentieth
 * column, where a dialect may split an expression that would grow too long. */
#ifndef VV_HISTORY_STORE_TABLE_SCOPE_H
#define VV_HISTORY_STORE_TABLE_SCOPE_H

#include "engine/sql.h"
#include "model/model.h"

VvScope *vv_table_scope(const VvEngine *engine, const VvTable *table);
/* Appends one such column item to `list`. */
VvScope *vv_scope_add_column(VvScope *scope, const char *list, const VvEngine *engine,
                             const VvTable *table, const VvColumn *column);
/* Gives an item has_successor and, unless it is NULL, that name in storage. */
void vv_scope_successor(VvScope *item, const char *successor);

#endif
