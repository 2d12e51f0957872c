/* The models of the docks, by the names that scripts and saved state give them. */

#include <string.h>

#include "core/values/lw-locals.h"
#include "core/values/lw-watches.h"
#include "core/workbench/lw-workbench-private.h"

typedef struct
{
  const char *name;
  gboolean is_numbered; /* there are four, from "NAME-1" */
  LwTabGroup group;
  GType (*get_type) (void);
  gpointer (*create) (LwWorkbench *self); /* for one that needs more than an inferior */
} Kind;

static gpointer
create_watches (LwWorkbench *self)
{
  return lw_watches_new (lw_workbench_get_inferior (self), TRUE);
}

static const Kind kinds[] = {
  { "locals", FALSE, LW_TAB_GROUP_BOTTOM_LEFT, lw_locals_get_type },
  { "watch", TRUE, LW_TAB_GROUP_BOTTOM_LEFT, .create = create_watches },
};

static const Kind *
find_kind (const char *id)
{
  for (const Kind *kind = kinds; kind < kinds + G_N_ELEMENTS (kinds); kind++)
    if (g_str_has_prefix (id, kind->name) &&
        g_regex_match_simple (kind->is_numbered ? "^-[1-4]$" : "^$", id + strlen (kind->name), 0,
                              0))
      return kind;
  return NULL;
}

gpointer
lw_workbench_get_model (LwWorkbench *self, const char *id)
{
  LwModel *model = g_hash_table_lookup (self->models, id);
  const Kind *kind;

  if (model != NULL || (kind = find_kind (id)) == NULL)
    return model;

  model = kind->create != NULL ? kind->create (self)
                               : g_object_new (kind->get_type (), "inferior",
                                               lw_workbench_get_inferior (self), NULL);
  lw_session_bind_model (self->session, model);
  g_hash_table_insert (self->models, g_strdup (id), model);
  return model;
}

LwTabGroup
lw_workbench_get_tab_group (const char *id)
{
  return find_kind (id)->group;
}

gpointer
lw_workbench_show_model (LwWorkbench *self, const char *id)
{
  if (self->frontend != NULL)
    LW_FRONTEND_GET_IFACE (self->frontend)->show_dock (self->frontend, id);
  return lw_workbench_get_model (self, id);
}

static void
save_dock (gpointer id, gpointer model, gpointer docks)
{
  if (LW_MODEL_GET_CLASS (model)->save != NULL)
    LW_MODEL_GET_CLASS (model)->save (model, lw_member_ensure_object (docks, id));
}

void
lw_workbench_save_docks (LwWorkbench *self, JsonObject *docks)
{
  g_hash_table_foreach (self->models, save_dock, docks);
}

static void
make_dock (JsonObject *docks, const char *id, JsonNode *value, gpointer self)
{
  lw_workbench_get_model (self, id);
}

static void
load_dock (gpointer id, gpointer model, gpointer docks)
{
  if (LW_MODEL_GET_CLASS (model)->load != NULL)
    LW_MODEL_GET_CLASS (model)->load (model, lw_member_ensure_object (docks, id));
}

void
lw_workbench_load_docks (LwWorkbench *self, JsonObject *docks)
{
  json_object_foreach_member (docks, make_dock, self);
  g_hash_table_foreach (self->models, load_dock, docks);
}
