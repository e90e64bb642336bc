/* The sorts of value that settings take: values.c has the first group, blocks.c the second,
 * read.c the third, source.c the fourth, and styles.c the last. */
#ifndef VV_MODEL_SETTINGS_KINDS_H
#define VV_MODEL_SETTINGS_KINDS_H

#include "model/settings/settings.h"

extern const VvValueKind vv_text_kind, vv_name_kind, vv_names_kind, vv_choice_kind, vv_switch_kind,
    vv_int_kind, vv_int64_kind, vv_key_kind, vv_type_kind, vv_zone_kind, vv_limit_kind,
    vv_marker_kind, vv_track_kind, vv_span_kind, vv_period_kind, vv_time_kind, vv_query_kind;
extern const VvValueKind vv_checks_kind, vv_references_kind;
extern const VvValueKind vv_read_kind, vv_nulls_kind, vv_unchanged_kind;
extern const VvValueKind vv_source_kind, vv_url_kind, vv_location_kind;
extern const VvValueKind vv_styles_kind;

#endif
