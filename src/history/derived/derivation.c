/* What a derived table's log keeps of each derivation. */
#include <inttypes.h>

#include "history/derived/derived.h"

char *vv_derivation_encode(const VvDerivation *derivation) {
    g_autofree char *known = g_strdup_printf("%" PRId64, derivation->known);
    g_autofree char *starts = g_strdup_printf("%" PRId64, derivation->starts);
    GString *flags = g_string_new("");
    vv_flags_append(flags, "derived", known);
    vv_flags_append(flags, "starts", starts);
    vv_flags_append(flags, "terms", derivation->terms);
    return g_string_free(flags, FALSE);
}

char *vv_derivation_encode_erasure(const VvDerivation *derivation, VvTime kept_to) {
    g_autofree char *usual = vv_derivation_encode(derivation);
    g_autofree char *time = g_strdup_printf("%" PRId64, kept_to);
    GString *flags = g_string_new(usual);
    if (kept_to != VV_NO_TIME) {
        vv_flags_append(flags, "fixed", time);
    }
    return g_string_free(flags, FALSE);
}

bool vv_derivation_decode(const VvLogEntry *entry, VvDerivation *derivation) {
    g_autofree char *known = vv_entry_flag(entry, "derived");
    g_autofree char *starts = vv_entry_flag(entry, "starts");
    g_autofree char *terms = vv_entry_flag(entry, "terms");
    *derivation = (VvDerivation){.starts = VV_NO_TIME};
    if (known == NULL || starts == NULL || terms == NULL) {
        return false;
    }
    derivation->known = g_ascii_strtoll(known, NULL, 10);
    derivation->starts = g_ascii_strtoll(starts, NULL, 10);
    g_strlcpy(derivation->terms, terms, sizeof derivation->terms);
    return true;
}
