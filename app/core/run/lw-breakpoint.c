#include "core/run/lw-breakpoint.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"

G_DEFINE_FINAL_TYPE (LwBreakpoint, lw_breakpoint, LW_TYPE_ROW)

char *
lw_breakpoint_describe (LwBreakpoint *self)
{
  if (self->data != NULL)
    return g_strdup_printf (_ ("When %s changes"), self->data);
  return self->function != NULL ? lw_text_for_display (self->function)
                                : lw_text_location (self->file, self->line);
}

/* Tells whether this hit is one that the hit count asks for. */
gboolean
lw_breakpoint_count_hit (LwBreakpoint *self)
{
  self->hits++;
  self->bound = self->was_bound = TRUE;
  lw_row_changed (self);

  switch (self->hit_rule)
    {
    case LW_HITS_EQUAL:
      return self->hits == self->hit_count;
    case LW_HITS_MULTIPLE:
      return self->hits % MAX (self->hit_count, 1) == 0;
    case LW_HITS_AT_LEAST:
      return self->hits >= self->hit_count;
    default:
      return TRUE;
    }
}

static void
lw_breakpoint_finalize (GObject *object)
{
  LwBreakpoint *self = LW_BREAKPOINT (object);

  g_free (self->file);
  g_free (self->function);
  g_free (self->data);
  g_free (self->condition);
  g_free (self->trace);
  g_free (self->error);
  g_clear_pointer (&self->state, lw_breakpoint_state_free);

  G_OBJECT_CLASS (lw_breakpoint_parent_class)->finalize (object);
}

static void
lw_breakpoint_class_init (LwBreakpointClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_breakpoint_finalize;
}

static void
lw_breakpoint_init (LwBreakpoint *self)
{
  self->enabled = TRUE;
  self->dirty = TRUE;
}
