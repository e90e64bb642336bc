/* A longest common subsequence by Hirschberg's method, which needs little memory even for the
 * views of a table with 2,000 columns. */
#include "publish/objects/diff.h"

#include <string.h>

typedef struct {
    const GPtrArray *lines;
    guint *ids; /* equal for equal lines */
    bool *is_kept;
} Side;

typedef struct {
    guint old_start, old_end, new_start, new_end;
} Region;

static Side side_new(const GPtrArray *lines, GHashTable *ids) {
    const Side side = {lines, g_new0(guint, lines->len + 1), g_new0(bool, lines->len + 1)};
    for (guint i = 0; i < lines->len; i++) {
        const char *line = lines->pdata[i];
        char *key = g_strndup(line, strlen(line) - (g_str_has_suffix(line, ",") ? 1 : 0));
        const guint *known = g_hash_table_lookup(ids, key);
        side.ids[i] = known != NULL ? *known : g_hash_table_size(ids);
        g_hash_table_insert(ids, key, &side.ids[i]);
    }
    return side;
}

static void side_clear(Side *side) {
    g_free(side->ids);
    g_free(side->is_kept);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, side_clear)

/* Element N is how many lines the region's old part shares with the first N of its new part, or
 * with the last N if `backwards`. */
static guint *shared_counts(const Side *before, const Side *after, Region region, bool backwards) {
    const guint width = region.new_end - region.new_start;
    guint *counts = g_new0(guint, width + 1);
    for (guint i = 0; i < region.old_end - region.old_start; i++) {
        const guint id = before->ids[backwards ? region.old_end - 1 - i : region.old_start + i];
        guint diagonal = 0;
        for (guint j = 0; j < width; j++) {
            const guint above = counts[j + 1];
            const guint other =
                after->ids[backwards ? region.new_end - 1 - j : region.new_start + j];
            counts[j + 1] = id == other ? diagonal + 1 : MAX(above, counts[j]);
            diagonal = above;
        }
    }
    return counts;
}

/* Halves the old part, and cuts the new part where the halves keep most. */
static void split(const Side *before, const Side *after, Region region, GArray *pending) {
    Region head = region;
    Region tail = region;
    head.old_end = tail.old_start = (region.old_start + region.old_end) / 2;
    g_autofree guint *in_head = shared_counts(before, after, head, false);
    g_autofree guint *in_tail = shared_counts(before, after, tail, true);
    const guint width = region.new_end - region.new_start;
    guint best = 0;
    for (guint cut = 1; cut <= width; cut++) {
        if (in_head[cut] + in_tail[width - cut] > in_head[best] + in_tail[width - best]) {
            best = cut;
        }
    }
    head.new_end = tail.new_start = region.new_start + best;
    g_array_append_val(pending, head);
    g_array_append_val(pending, tail);
}

static void keep_single(Side *before, Side *after, Region region) {
    for (guint j = region.new_start; j < region.new_end; j++) {
        if (after->ids[j] == before->ids[region.old_start]) {
            before->is_kept[region.old_start] = after->is_kept[j] = true;
            return;
        }
    }
}

static void mark_kept(Side *before, Side *after) {
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Region));
    Region region = {0, before->lines->len, 0, after->lines->len};
    g_array_append_val(pending, region);
    while (pending->len > 0) {
        region = g_array_index(pending, Region, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        if (region.old_end - region.old_start == 1) {
            keep_single(before, after, region);
        } else if (region.old_end > region.old_start && region.new_end > region.new_start) {
            split(before, after, region, pending);
        }
    }
}

/* A line number of 0 is NULL. */
static void add_line(VarveRows *rows, const char *change, guint old_line, guint new_line,
                     const char *text) {
    g_autofree char *old_number = old_line > 0 ? g_strdup_printf("%u", old_line) : NULL;
    g_autofree char *new_number = new_line > 0 ? g_strdup_printf("%u", new_line) : NULL;
    vv_rows_add(rows, (const char *[]){change, old_number, new_number, text});
}

VarveRows *vv_lines_diff(const GPtrArray *old_lines, const GPtrArray *new_lines) {
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(Side) before = side_new(old_lines, ids);
    g_auto(Side) after = side_new(new_lines, ids);
    mark_kept(&before, &after);

    VarveRows *rows = vv_rows_in_memory();
    vv_rows_add_column(rows, "change", (VvType){.kind = VARVE_TEXT});
    vv_rows_add_column(rows, "old_line", (VvType){.kind = VARVE_INTEGER});
    vv_rows_add_column(rows, "new_line", (VvType){.kind = VARVE_INTEGER});
    vv_rows_add_column(rows, "text", (VvType){.kind = VARVE_TEXT});
    for (guint i = 0, j = 0; i < old_lines->len || j < new_lines->len;) {
        if (i < old_lines->len && !before.is_kept[i]) {
            add_line(rows, "removed", i + 1, 0, old_lines->pdata[i]);
            i++;
        } else if (!after.is_kept[j]) {
            add_line(rows, "added", 0, j + 1, new_lines->pdata[j]);
            j++;
        } else {
            add_line(rows, "kept", i + 1, j + 1, new_lines->pdata[j]);
            i++;
            j++;
        }
    }
    return rows;
}
