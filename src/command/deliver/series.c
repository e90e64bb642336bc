/* Gives the files their times, and groups them into deliveries. */
#include <string.h>

#include "base/text.h"
#include "command/deliver/deliver.h"

#define HOUR_OR_PART_HINT "write an hour like 2024-01-31T06, and a part like 2024-01-31_006"

bool vv_series_is_dated_by_files(VvOptions options) {
    const char *at = vv_option_text(options, VV_OPT_AT);
    return g_strcmp0(at, "name") == 0 || g_strcmp0(at, "mtime") == 0;
}

static VvOk time_of_file(const VvListedFile *file, const char *at, GTimeZone *zone, int *part,
                         VvTime *time, VarveError *error) {
    const char *path = file->path;
    if (file->frame != NULL || g_str_equal(path, "-")) {
        vv_fail(error, VARVE_USAGE, "%s has no %s to take a time from",
                file->frame != NULL ? path : "standard input", at);
        return vv_hint(error, "give the time itself, as in --at 2024-01-31");
    }
    if (g_str_equal(at, "mtime") && vv_file_is_part(file)) {
        vv_fail(
            error, VARVE_USAGE,
            "%s is a part of its folder's export, and --at mtime would make each part a delivery",
            path);
        return vv_hint(error,
                       "give the time itself, or have it in the folder's name and pass --at name");
    }
    if (g_str_equal(at, "mtime")) {
        return vv_file_modified(file, time, error);
    }
    if (vv_file_time_in_name(file, zone, part, time)) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "the name of %s does not hold one clear date or time", path);
    return vv_hint(error,
                   "name it like customer-2024-01-31.csv or customer-2024-01-31T180000Z.csv, or "
                   "pass --at TIME or --at mtime");
}

VvOk vv_given_time(const char *at, const char *time_zone, VvTime *time, VarveError *error) {
    g_autoptr(GTimeZone) zone = vv_zone_new(time_zone);
    *time = vv_time_now();
    if (at == NULL || vv_time_parse(at, strlen(at), zone, time)) {
        return true;
    }
    g_autofree char *shown = vv_excerpt(at, -1);
    vv_fail(error, VARVE_USAGE, "--at %s is not a time", shown);
    return vv_hint(error, "write 2024-01-31, \"2024-01-31 18:00\", name or mtime");
}

static void clear_item(gpointer item) {
    g_ptr_array_unref(((VvSeriesItem *)item)->files);
}

GArray *vv_series_new(void) {
    GArray *series = g_array_new(FALSE, FALSE, sizeof(VvSeriesItem));
    g_array_set_clear_func(series, clear_item);
    return series;
}

VvSeriesItem *vv_series_append(GArray *series, VvTime at) {
    VvSeriesItem item = {.at = at, .named_at = VV_NO_TIME, .files = g_ptr_array_new()};
    g_array_append_val(series, item);
    return &g_array_index(series, VvSeriesItem, series->len - 1);
}

static VvSeriesItem *item_for(GArray *series, VvTime at, VvTime named_at) {
    guint place = series->len;
    while (place > 0 && g_array_index(series, VvSeriesItem, place - 1).at > at) {
        place--;
    }
    if (place == 0 || g_array_index(series, VvSeriesItem, place - 1).at != at) {
        VvSeriesItem item = {.at = at, .named_at = named_at, .files = g_ptr_array_new()};
        g_array_insert_val(series, place++, item);
    }
    return &g_array_index(series, VvSeriesItem, place - 1);
}

VvOk vv_series_add(GArray *series, VvListedFile *file, const char *at, GTimeZone *zone,
                   VarveError *error) {
    VvTime time = VV_NO_TIME;
    int part = -1;
    if (!time_of_file(file, at, zone, &part, &time, error)) {
        return false;
    }
    VvTime named_at = time;
    if (g_str_equal(at, "name")) {
        vv_file_time_in_name(file, NULL, &part, &named_at);
    }
    VvSeriesItem *item = item_for(series, time, named_at);
    g_ptr_array_add(item->files, file);
    if (part >= 0) {
        item->hour_like_parts |= UINT32_C(1) << part;
        item->hour_like_name = file->path;
    }
    return true;
}

/* Parts count up from 00 or 01. With a gap, or from 00 to 23, the numbers are as likely hours. */
VvOk vv_series_check_parts(const VvSeriesItem *item, VarveError *error) {
    const guint32 whole_day = (UINT32_C(1) << 24) - 1;
    const guint32 numbers = item->hour_like_parts | 1;
    if ((numbers & (numbers + 1)) == 0 && item->hour_like_parts != whole_day) {
        return true;
    }
    vv_fail(error, VARVE_USAGE, "the two digits after the date in %s may be an hour or a part",
            item->hour_like_name);
    return vv_hint(error, HOUR_OR_PART_HINT);
}

void vv_series_warn_of_parts(const VvSeriesItem *item, VvMonitor *monitor) {
    if (item->hour_like_parts > 1) {
        vv_notify(monitor, VARVE_WARNING, HOUR_OR_PART_HINT,
                  "the two digits after the date in %s were taken for a part, not for an hour",
                  item->hour_like_name);
    }
}

GArray *vv_series_plan(const GPtrArray *files, VvOptions options, const char *time_zone,
                       VarveError *error) {
    const char *at = vv_option_text(options, VV_OPT_AT);
    bool dated_by_files = vv_series_is_dated_by_files(options);
    g_autoptr(GTimeZone) zone = vv_zone_new(time_zone);
    g_autoptr(GArray) series = vv_series_new();
    VvTime time = VV_NO_TIME;
    if (!dated_by_files && !vv_given_time(at, time_zone, &time, error)) {
        return NULL;
    }
    if (!dated_by_files) {
        g_ptr_array_extend(vv_series_append(series, time)->files, (GPtrArray *)files, NULL, NULL);
    }
    for (guint i = 0; dated_by_files && i < files->len; i++) {
        if (!vv_series_add(series, files->pdata[i], at, zone, error)) {
            return NULL;
        }
    }
    for (guint i = 0; i < series->len; i++) {
        if (!vv_series_check_parts(&g_array_index(series, VvSeriesItem, i), error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&series);
}
