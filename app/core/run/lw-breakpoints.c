#include "core/run/lw-breakpoints.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"

struct _LwBreakpoints
{
  GObject parent_instance;

  LwSourceMap *source_map;
  GListStore *store;
};

enum
{
  CHANGED,
  OUTDATED,
  EDITED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (LwBreakpoints, lw_breakpoints, G_TYPE_OBJECT)

LwBreakpoints *
lw_breakpoints_new (LwSourceMap *source_map)
{
  LwBreakpoints *self = g_object_new (LW_TYPE_BREAKPOINTS, NULL);

  self->source_map = source_map;
  return self;
}

GListModel *
lw_breakpoints_get_list (LwBreakpoints *self)
{
  return G_LIST_MODEL (self->store);
}

guint
lw_breakpoints_get_count (LwBreakpoints *self)
{
  return g_list_model_get_n_items (G_LIST_MODEL (self->store));
}

LwBreakpoint *
lw_breakpoints_get (LwBreakpoints *self, guint index)
{
  LwBreakpoint *breakpoint = g_list_model_get_item (G_LIST_MODEL (self->store), index);

  g_object_unref (breakpoint);
  return breakpoint;
}

static LwBreakpoint *
lw_breakpoints_find (LwBreakpoints *self, const char *path, int line)
{
  for (guint i = 0; i < lw_breakpoints_get_count (self); i++)
    {
      LwBreakpoint *breakpoint = lw_breakpoints_get (self, i);

      if (breakpoint->line == line &&
          lw_source_map_matches (self->source_map, breakpoint->file, path))
        return breakpoint;
    }
  return NULL;
}

LwBreakpoint *
lw_breakpoints_find_shown (LwBreakpoints *self, const char *path, int line)
{
  LwBreakpoint *found = lw_breakpoints_find (self, path, line);
  LwBreakpointSite site;

  for (guint i = 0; found == NULL && i < lw_breakpoints_get_count (self); i++)
    for (guint j = 0; lw_breakpoint_get_site (lw_breakpoints_get (self, i), j, &site); j++)
      if (site.line == line && lw_source_map_matches (self->source_map, site.file, path))
        found = lw_breakpoints_get (self, i);
  return found;
}

static void
emit_changed (LwBreakpoints *self)
{
  g_signal_emit (self, signals[CHANGED], 0);
}

void
lw_breakpoints_edited (LwBreakpoints *self, LwBreakpoint *breakpoint)
{
  g_signal_emit (self, signals[OUTDATED], 0, breakpoint);
  lw_row_changed (breakpoint);
  g_signal_emit (self, signals[EDITED], 0);
}

void
lw_breakpoints_add (LwBreakpoints *self, LwBreakpoint *breakpoint)
{
  g_list_store_append (self->store, breakpoint);
  g_signal_connect_object (breakpoint, "changed", G_CALLBACK (emit_changed), self,
                           G_CONNECT_SWAPPED);
  lw_breakpoints_edited (self, breakpoint);
}

LwBreakpoint *
lw_breakpoints_ensure (LwBreakpoints *self, const char *path, int line)
{
  LwBreakpoint *breakpoint = lw_breakpoints_find (self, path, line);

  if (breakpoint == NULL)
    {
      breakpoint = g_object_new (LW_TYPE_BREAKPOINT, NULL);
      breakpoint->file = g_strdup (path);
      breakpoint->line = line;
      lw_breakpoints_add (self, breakpoint);
      g_object_unref (breakpoint);
    }
  return breakpoint;
}

gboolean
lw_location_parse (const char *text, char **file, int *line)
{
  const char *colon = strrchr (text, ':');
  gint64 number;

  if (colon == NULL || colon == text ||
      !g_ascii_string_to_signed (colon + 1, 10, 1, G_MAXINT, &number, NULL))
    return FALSE;

  *file = g_strndup (text, (gsize) (colon - text));
  *line = (int) number;
  return TRUE;
}

LwBreakpoint *
lw_breakpoints_add_from_text (LwBreakpoints *self, const char *text, GError **error)
{
  const char *keyword = strstr (text, " if ");
  g_autofree char *place =
      g_strstrip (keyword != NULL ? g_strndup (text, (gsize) (keyword - text)) : g_strdup (text));
  g_autofree char *file = NULL;
  const char *colon = strrchr (place, ':');
  LwBreakpoint *breakpoint;
  int line;

  if (lw_location_parse (place, &file, &line))
    breakpoint = lw_breakpoints_ensure (self, file, line);
  else if (*place == '\0' || g_ascii_isdigit (*place) ||
           (colon != NULL && (colon == place || colon[-1] != ':')))
    {
      lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is neither FILE:LINE nor a function."), place);
      return NULL;
    }
  else
    {
      breakpoint = g_object_new (LW_TYPE_BREAKPOINT, NULL);
      breakpoint->function = g_steal_pointer (&place);
      lw_breakpoints_add (self, breakpoint);
      g_object_unref (breakpoint);
    }

  lw_text_set (&breakpoint->condition, keyword != NULL ? keyword + strlen (" if ") : NULL);
  lw_breakpoints_edited (self, breakpoint);
  return breakpoint;
}

void
lw_breakpoints_remove (LwBreakpoints *self, LwBreakpoint *breakpoint)
{
  guint position;

  if (!g_list_store_find (self->store, breakpoint, &position))
    return;

  g_signal_emit (self, signals[OUTDATED], 0, breakpoint);
  g_list_store_remove (self->store, position);
  emit_changed (self);
  g_signal_emit (self, signals[EDITED], 0);
}

void
lw_breakpoints_remove_all (LwBreakpoints *self)
{
  if (lw_breakpoints_get_count (self) == 0)
    return;

  for (guint i = 0; i < lw_breakpoints_get_count (self); i++)
    g_signal_emit (self, signals[OUTDATED], 0, lw_breakpoints_get (self, i));
  g_list_store_remove_all (self->store);
  emit_changed (self);
  g_signal_emit (self, signals[EDITED], 0);
}

void
lw_breakpoints_toggle (LwBreakpoints *self, const char *path, int line)
{
  LwBreakpoint *breakpoint = lw_breakpoints_find_shown (self, path, line);

  if (breakpoint != NULL)
    lw_breakpoints_remove (self, breakpoint);
  else
    lw_breakpoints_ensure (self, path, line);
}

static void
lw_breakpoints_finalize (GObject *object)
{
  LwBreakpoints *self = LW_BREAKPOINTS (object);

  g_object_unref (self->store);

  G_OBJECT_CLASS (lw_breakpoints_parent_class)->finalize (object);
}

static void
lw_breakpoints_class_init (LwBreakpointsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_breakpoints_finalize;

  signals[CHANGED] = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
  signals[OUTDATED] = g_signal_new ("outdated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0,
                                    NULL, NULL, NULL, G_TYPE_NONE, 1, LW_TYPE_BREAKPOINT);
  signals[EDITED] = g_signal_new ("edited", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_breakpoints_init (LwBreakpoints *self)
{
  self->store = g_list_store_new (LW_TYPE_BREAKPOINT);
}
