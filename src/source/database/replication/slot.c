/* Replication slots: looking at one, making one, and dropping one. */
#include <inttypes.h>

#include "source/database/replication/private.h"

/* The columns of replication/slot, and of replication/export_slot. */
enum { IS_LOST, CONFIRMED, READER, HELD };
enum { EXPORT_POSITION = 1, EXPORT_SNAPSHOT };
enum { PAUSES = 100, PAUSE_MICROSECONDS = 50000 };

VvLsnText vv_lsn_text(VvLsn position) {
    VvLsnText text;
    g_snprintf(text.text, sizeof text.text, "%X/%X", (unsigned)(position >> 32U),
               (unsigned)position);
    return text;
}

VvLsn vv_lsn_parse(const char *text) {
    char *slash = NULL;
    const VvLsn high = g_ascii_strtoull(text, &slash, 16);
    return *slash == '/' ? high << 32U | g_ascii_strtoull(slash + 1, NULL, 16) : 0;
}

bool vv_replication_hint(const VvClient *client, VarveError *error) {
    return client->failed_stage == VV_ASKING &&
           vv_hint(error,
                   "nothing was loaded; the server needs a spare one of max_wal_senders, and "
                   "for a snapshot two spare ones of max_replication_slots");
}

VvClient *vv_replication_connect(const VvDatabaseSource *source, VvClientUse use,
                                 VvMonitor *monitor, VarveError *error) {
    g_autoptr(VvClient) client = vv_client_open(source->url, NULL, use, monitor, error);
    if (client == NULL && use == VV_FOR_LOG && !atomic_load(&monitor->interrupted)) {
        vv_hint(error, "the log needs a direct connection, not a pooler's, and a spare one of "
                       "max_wal_senders");
    }
    return client != NULL && (use != VV_FOR_LOG ||
                              vv_client_run(client, SQL(replication, session), NULL, error))
               ? g_steal_pointer(&client)
               : NULL;
}

VvOk vv_slot_read(VvClient *client, const char *name, VvSlotState *slot, VarveError *error) {
    g_autoptr(GPtrArray) rows =
        vv_client_ask(client, SQL(replication, slot, VV_TEXT("slot", name)), NULL, error);
    *slot = (VvSlotState){0};
    if (rows != NULL && rows->len > 0) {
        GStrv row = rows->pdata[0];
        slot->exists = true;
        slot->is_lost = vv_answer_flag(row[IS_LOST]);
        slot->confirmed = vv_lsn_parse(row[CONFIRMED]);
        slot->reader = (int)g_ascii_strtoll(row[READER], NULL, 10);
        g_strlcpy(slot->held, row[HELD], sizeof slot->held);
    }
    return rows != NULL;
}

VvOk vv_slot_await(VvClient *client, const char *name, VvSlotState *slot, VarveError *error) {
    for (int pause = 0; pause < PAUSES; pause++) {
        if (!vv_slot_read(client, name, slot, error) || slot->reader == 0) {
            return error->status == VARVE_OK;
        }
        g_usleep(PAUSE_MICROSECONDS);
    }
    vv_fail(error, VARVE_FAILURE, "its slot %s is being read by the server's process %d", name,
            slot->reader);
    return vv_hint(error,
                   "stop the `varve sync --follow` that reads it; if there is none, run SELECT "
                   "pg_terminate_backend(%d) on the source",
                   slot->reader);
}

VvOk vv_slot_look(const VvDatabaseSource *source, const char *name, VvMonitor *monitor,
                  VvSlotState *slot, VarveError *error) {
    g_autoptr(VvClient) client = vv_replication_connect(source, VV_FOR_SNAPSHOT, monitor, error);
    return client != NULL && vv_slot_read(client, name, slot, error);
}

static VvOk drop_slot(VvClient *client, const char *name, bool *found, VarveError *error) {
    VvSlotState slot = {0};
    const bool is_free = vv_slot_await(client, name, &slot, error);
    *found = slot.exists;
    return is_free &&
           (!slot.exists ||
            vv_client_run(client, SQL(replication, drop_slot, VV_TEXT("slot", name)), NULL,
                          error) ||
            vv_hint(error,
                    "run SELECT pg_drop_replication_slot('%s') on the source, as a role that "
                    "has REPLICATION",
                    name));
}

static VvOk unpublish(VvClient *client, const char *name, bool *found, VarveError *error) {
    g_autoptr(GPtrArray) rows = vv_client_ask(
        client, SQL(replication, has_publication, VV_TEXT("slot", name)), NULL, error);
    *found |= rows != NULL && rows->len > 0;
    return rows != NULL &&
           (rows->len == 0 ||
            vv_client_run(client, SQL(replication, unpublish, VV_NAME("publication", name)), NULL,
                          error) ||
            vv_hint(error, "the slot is gone; have the publication's owner run DROP PUBLICATION %s",
                    name));
}

VvOk vv_slot_release(const VvDatabaseSource *source, const char *name, bool unpublishes,
                     VvMonitor *monitor, bool *found, VarveError *error) {
    g_autoptr(VvClient) client = vv_replication_connect(source, VV_FOR_SNAPSHOT, monitor, error);
    return client != NULL && drop_slot(client, name, found, error) &&
           (!unpublishes || unpublish(client, name, found, error));
}

/* PostgreSQL overlooks a change of the catalog that commits while it makes a slot. Read from its
 * start, that slot then fails for good, or leaves out a new column. So a second slot exports the
 * snapshot, and the draft is advanced to that, which lets it start past the flaw. */
struct VvSlotDraft {
    const VvDatabaseSource *source;
    VvMonitor *monitor;
    VvClient *client; /* whose session has the slots */
    char name[sizeof "varve_draft_0123456789abcdef"];
    char exporter[sizeof "varve_draft_0123456789abcdef_export"];
    VvLsn position;
};

VvSlotDraft *vv_slot_draft_new(const VvDatabaseSource *source, VvMonitor *monitor) {
    return g_memdup2(&(VvSlotDraft){.source = source, .monitor = monitor}, sizeof(VvSlotDraft));
}

static VvOk drop_temporary(const VvSlotDraft *draft, const char *name, VarveError *error) {
    return vv_client_run(draft->client, SQL(replication, drop_temporary, VV_NAME("slot", name)),
                         NULL, error);
}

void vv_slot_draft_free(VvSlotDraft *draft) {
    VarveError ignored = {0};
    if (draft->client != NULL) {
        /* The server would drop it too, but only a moment after this process has ended. */
        vv_ignore(draft->position == 0 || drop_temporary(draft, draft->name, &ignored));
        vv_client_close(draft->client);
    }
    g_free(draft);
}

static char *export_snapshot(void *context, VarveError *error) {
    VvSlotDraft *draft = context;
    g_clear_pointer(&draft->client, vv_client_close);
    draft->position = 0;
    g_snprintf(draft->name, sizeof draft->name, "varve_draft_%08x%08x", g_random_int(),
               g_random_int());
    g_snprintf(draft->exporter, sizeof draft->exporter, "%s_export", draft->name);
    draft->client = vv_replication_connect(draft->source, VV_FOR_LOG, draft->monitor, error);
    if (draft->client == NULL) {
        return NULL;
    }
    g_autoptr(GPtrArray) rows = NULL;
    if (vv_client_run(draft->client, SQL(replication, draft_slot, VV_NAME("draft", draft->name)),
                      NULL, error)) {
        rows = vv_client_ask(draft->client,
                             SQL(replication, export_slot, VV_NAME("exporter", draft->exporter)),
                             NULL, error);
    }
    if (rows == NULL) {
        vv_replication_hint(draft->client, error);
        return NULL;
    }
    GStrv row = rows->pdata[0];
    draft->position = vv_lsn_parse(row[EXPORT_POSITION]);
    return g_strdup(row[EXPORT_SNAPSHOT]);
}

/* This ends the export too, which would else hold up the server's vacuum. */
static VvOk catch_up(const VvSlotDraft *draft, VarveError *error) {
    const VvLsnText position = vv_lsn_text(draft->position);
    return drop_temporary(draft, draft->exporter, error) &&
           vv_client_run(draft->client,
                         SQL(replication, advance_draft, VV_TEXT("draft", draft->name),
                             VV_TEXT("position", position.text)),
                         NULL, error);
}

VvDatabase *vv_slot_draft_open(VvSlotDraft *draft, VarveError *error) {
    g_autoptr(VvDatabase) database = vv_database_import(
        draft->source, &(VvExporter){export_snapshot, draft}, draft->monitor, error);
    return database != NULL && catch_up(draft, error) ? g_steal_pointer(&database) : NULL;
}

VvLsn vv_slot_draft_position(const VvSlotDraft *draft) {
    return draft->position;
}

VvOk vv_slot_draft_keep(const VvSlotDraft *draft, const char *name, VarveError *error) {
    g_autoptr(VvClient) client =
        vv_replication_connect(draft->source, VV_FOR_SNAPSHOT, draft->monitor, error);
    return client != NULL && drop_slot(client, name, &(bool){false}, error) &&
           (vv_client_run(
                client,
                SQL(replication, keep_slot, VV_TEXT("draft", draft->name), VV_TEXT("slot", name)),
                NULL, error) ||
            vv_replication_hint(client, error));
}
