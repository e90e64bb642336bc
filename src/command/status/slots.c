#include "command/status/slots.h"

#include "base/text.h"
#include "history/captures/captures.h"
#include "source/database/replication/replication.h"

enum { TEXT_BYTES = 1024 };

struct VvSlots {
    const VvSession *session;
    GPtrArray *captured; /* VvCaptured */
    VvSlotReport *asked; /* for each; without a clause until then */
    GStringChunk *texts;
};

VvSlots *vv_slots_read(const VvSession *session, VarveError *error) {
    GPtrArray *captured = vv_captures_read(session->engine, error);
    if (captured == NULL) {
        return NULL;
    }
    const VvSlots slots = {session, captured, g_new0(VvSlotReport, captured->len),
                           g_string_chunk_new(TEXT_BYTES)};
    return g_memdup2(&slots, sizeof slots);
}

void vv_slots_free(VvSlots *slots) {
    g_ptr_array_unref(slots->captured);
    g_free(slots->asked);
    g_string_chunk_free(slots->texts);
    g_free(slots);
}

static char *describe(const VvCaptured *captured, VvSlotState slot, bool is_followed) {
    if (!slot.exists || slot.is_lost) {
        return g_strdup_printf("the slot %s is lost%s", captured->slot,
                               is_followed ? ", and the next sync takes a snapshot" : "");
    }
    g_autofree char *word = vv_shell_word(captured->source);
    g_autofree char *remedy =
        g_strdup_printf(" that no sync reads; `varve sync --release %s` drops it", word);
    return g_strdup_printf("the slot %s holds %s of log%s", captured->slot, slot.held,
                           is_followed ? "" : remedy);
}

static VvSlotReport ask(const VvSlots *slots, const VvCaptured *captured) {
    const VvSession *session = slots->session;
    const VvDatabaseSource *source = vv_model_source(
        session->varve->model_path != NULL ? session->wanted : session->applied, captured->source);
    const bool is_followed = source != NULL && source->follows_log;
    const VvDatabaseSource former = {.name = captured->source, .url = captured->url};
    VarveError error = {0};
    VvSlotState slot = {0};
    const bool is_known = vv_slot_look(source != NULL && source->url != NULL ? source : &former,
                                       captured->slot, &session->varve->monitor, &slot, &error);
    g_autofree char *clause =
        is_known ? describe(captured, slot, is_followed)
                 : g_strdup_printf("cannot see the slot %s: %.*s", captured->slot,
                                   (int)strcspn(error.message, "\n"), error.message);
    const bool is_alive = slot.exists && !slot.is_lost;
    return (VvSlotReport){g_string_chunk_insert(slots->texts, clause),
                          is_known && is_alive != is_followed,
                          is_followed ? captured->checked_at : VV_NO_TIME};
}

VvSlotReport vv_slots_report(VvSlots *slots, const VvTable *table) {
    for (guint i = 0; table != NULL && table->brought_by != NULL && i < slots->captured->len; i++) {
        const VvCaptured *captured = slots->captured->pdata[i];
        const VvThread *thread = g_hash_table_lookup(captured->threads, table->origin);
        if (thread == NULL || !vv_name_equal(captured->source, table->brought_by)) {
            continue;
        }
        if (thread->obstacle != NULL) {
            g_autofree char *clause = g_strconcat("read whole, since ", thread->obstacle, NULL);
            return (VvSlotReport){g_string_chunk_insert(slots->texts, clause), false, VV_NO_TIME};
        }
        if (slots->asked[i].clause == NULL) {
            slots->asked[i] = ask(slots, captured);
        }
        return slots->asked[i];
    }
    return (VvSlotReport){.checked_at = VV_NO_TIME};
}
