#include "history/series/known.h"

#include <string.h>

#include "history/log/log.h"
#include "model/model.h"

/* No zone, and no reading of the clock in a name, moves a time further. */
static const VvTime FARTHEST_SHIFT = 2 * VV_DAY;

static bool is_same_sender(const VvSeriesTime *time, const VvLogEntry *past) {
    return vv_entry_is_delivery(past) && past->digest != NULL &&
           g_strcmp0(past->entity, time->delivery->entity) == 0;
}

bool vv_series_is_same_time(const VvSeriesTime *time, const VvLogEntry *past) {
    return is_same_sender(time, past) &&
           (past->delivered_at == time->delivery->at || past->named_at == time->delivery->named_at);
}

/* Batches carry their times within the bytes. */
static bool had_batches(const VvSeriesTime *time, const VvLogEntry *past) {
    g_autofree char *flag = vv_entry_flag(past, vv_role_flag(VV_BATCH_ROLE));
    return past->roles != NULL ? strstr(past->roles, "\"batch_column\":") != NULL
                               : flag != NULL || time->delivery->settings->batch_column != NULL;
}

static const VvFile *find_by_name(const VvSeriesTime *time, const VvLoggedPart *part) {
    for (guint i = 0; i < time->files->len; i++) {
        if (vv_part_has_name_of(part, time->files->pdata[i])) {
            return time->files->pdata[i];
        }
    }
    return NULL;
}

/* `name` is a label, and so starts in the folder in which the sibling's does. */
VvOk vv_series_open_beside(const VvSeriesTime *time, const VvFile *sibling, const char *name,
                           GPtrArray *files) {
    return vv_files_add_beside(files, &sibling->listed, name,
                               (VvOptions)time->delivery->settings->read,
                               vv_engine_monitor(time->engine), time->error);
}

static VvOk digest_equals(const GPtrArray *files, const VvLogEntry *past, bool *equals,
                          VarveError *error) {
    VvDigestText digest;
    const bool is_read = vv_files_digest(files, &digest, error);
    *equals = is_read && g_str_equal(digest.text, past->digest);
    return is_read;
}

/* Format 1 has one digest for all the parts, and took it after decoding them. Where that cannot be
 * worked out again, the name has to do. */
static VvOk compare_old_parts(const VvSeriesTime *time, const VvLogEntry *past,
                              const GPtrArray *parts, const VvFile *file, bool *has) {
    g_autofree char *encoding = vv_entry_flag(past, "encoding");
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    g_autoptr(GPtrArray) beside = vv_files_new();
    *has = g_strcmp0(encoding, vv_option_text((VvOptions)time->delivery->settings->read,
                                              VV_OPT_ENCODING)) != 0;
    for (guint i = 0; !*has && i < parts->len; i++) {
        const VvLoggedPart *part = parts->pdata[i];
        const VvFile *found = find_by_name(time, part);
        const guint opened = beside->len;
        if (found == NULL && !vv_series_open_beside(time, file, part->name, beside)) {
            return false;
        }
        found = beside->len > opened ? beside->pdata[opened] : found;
        g_ptr_array_add(named, (void *)found);
        *has = found == NULL;
    }
    return *has || digest_equals(named, past, has, time->error);
}

/* Whether the file's name gives the load's time in the zone that the load had. */
static VvOk had_time_of_name(const VvSeriesTime *time, const VvLogEntry *past, const VvFile *file,
                             bool *has) {
    g_autoptr(GArray) revisions = vv_revisions_read(time->engine, time->table->name, time->error);
    if (revisions == NULL) {
        return false;
    }
    g_autofree char *label = vv_entry_flag(past, "source");
    const bool is_nameless = label != NULL;
    g_autofree char *flag = vv_entry_flag(past, "time-zone");
    const VvTable *then = vv_revision_table(revisions, vv_revisions_find(revisions, past));
    g_autoptr(GTimeZone) zone = vv_zone_new(flag != NULL ? flag : then->settings.time_zone);
    VvTime spelled = VV_NO_TIME;
    int part = 0;
    /* The first release took some names with a clock for their midnight. */
    *has = vv_time_in_name_of_part(file->listed.path, zone, &part, &spelled) &&
           (spelled == past->delivered_at ||
            (is_nameless && vv_time_midnight(spelled, zone) == past->delivered_at));
    return true;
}

static VvOk old_load_had_file(const VvSeriesTime *time, const VvLogEntry *past, const VvFile *file,
                              bool is_same_time, bool *has) {
    g_autoptr(GPtrArray) parts = vv_entry_parts(past);
    bool is_named = false;
    for (guint i = 0; i < parts->len; i++) {
        is_named |= vv_part_has_name_of(parts->pdata[i], file);
    }
    *has = g_str_equal(past->digest, file->text.text);
    const bool may_be_renamed = time->files->len > 1 && !had_batches(time, past);
    if (!*has &&
        (is_named ? !compare_old_parts(time, past, parts, file, has)
                  : may_be_renamed && !digest_equals(time->files, past, has, time->error))) {
        return false;
    }
    return !*has || is_same_time || is_named || had_time_of_name(time, past, file, has);
}

VvOk vv_series_had_file(const VvSeriesTime *time, const VvLogEntry *past, const VvFile *file,
                        bool *has) {
    *has = false;
    if (!is_same_sender(time, past)) {
        return true;
    }
    const bool is_same_time = vv_series_is_same_time(time, past) || had_batches(time, past);
    if (past->parts == NULL) {
        const bool may_be_shifted =
            g_strcmp0(vv_option_text(time->delivery->options, VV_OPT_AT), "name") == 0 &&
            ABS(past->delivered_at - time->delivery->at) < FARTHEST_SHIFT;
        return !(is_same_time || may_be_shifted) ||
               old_load_had_file(time, past, file, is_same_time, has);
    }
    g_autoptr(GPtrArray) parts = is_same_time ? vv_entry_parts(past) : NULL;
    for (guint i = 0; parts != NULL && i < parts->len; i++) {
        *has |= vv_part_is_file(parts->pdata[i], file);
    }
    return true;
}
