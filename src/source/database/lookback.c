/* Moves a watermark back by the table's `lookback`, in the spelling that the database gave it. */
#include <inttypes.h>

#include "base/text.h"
#include "source/database/extract.h"

enum { DATE_BYTES = 10, LONGEST_WEEKDAY = 3 };

static VvTime earlier(VvTime time, VvSpan span) {
    g_autoptr(GTimeZone) utc = vv_zone_new(NULL);
    return span.unit == VV_WEEKDAY ? time - LONGEST_WEEKDAY * VV_DAY
                                   : vv_time_after(time, span, -1, utc);
}

/* An offset stays as it is. NULL before the year 1. */
static char *earlier_reading(const char *value, VvSpan span, bool is_date) {
    const size_t date_bytes = MIN(strlen(value), DATE_BYTES);
    const size_t length = date_bytes + strcspn(value + date_bytes, "+-Z");
    VvTime time = 0;
    if (!vv_time_parse(value, length, NULL, &time) || !vv_time_in_range(earlier(time, span))) {
        return NULL;
    }
    const VvTimeText reading = vv_time_text(earlier(time, span));
    return is_date || length == DATE_BYTES ? g_strndup(reading.text, DATE_BYTES)
                                           : g_strconcat(reading.text, value + length, NULL);
}

/* Rounds down. NULL if it is no time. */
static char *earlier_count(const char *value, VvSpan span, int unit) {
    const int64_t count = g_ascii_strtoll(value, NULL, 10);
    if (count <= 0 || count > INT64_MAX / unit || !vv_time_in_range(count * unit)) {
        return NULL;
    }
    const VvTime time = earlier(count * unit, span);
    return time > 0 ? g_strdup_printf("%" PRId64, time / unit) : NULL;
}

/* The microseconds to one, if the field is a number that the table reads as a count since 1970. */
static int epoch_unit(const VvTable *table, const VvResultField *field) {
    const VvColumn *column = vv_table_column(table, field->name);
    VvSpelling spelling = {0};
    if (column == NULL || column->format == NULL ||
        !(vv_is_number(field->type.type.kind) || field->type.is_wide_number) ||
        !vv_spelling_parse(column->format, column->type.kind, &spelling)) {
        return 0;
    }
    g_free(spelling.pattern);
    return spelling.epoch_unit;
}

VvOk vv_look_back(const VvTable *table, const VvResultField *field, const char *value, char **from,
                  VarveError *error) {
    const VvSpan span = table->source.lookback;
    const VarveType kind = field->type.type.kind;
    if (span.unit == VV_NO_SPAN) {
        *from = g_strdup(value);
        return true;
    }
    const int unit = epoch_unit(table, field);
    if (!vv_is_time(kind) && unit == 0) {
        g_autofree char *shown = vv_excerpt(field->name, -1);
        vv_fail(error, VARVE_USAGE, "it has a lookback, but the watermark %s is no date or time",
                shown);
        return vv_hint(error, "remove `lookback`, or make a date or a timestamp the watermark");
    }
    *from = NULL;
    if (value != NULL) {
        *from = unit != 0 ? earlier_count(value, span, unit)
                          : earlier_reading(value, span, kind == VARVE_DATE);
    }
    return true;
}
