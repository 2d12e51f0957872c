#include "core/base/lw-text.h"
#include "core/run/lw-breakpoint.h"

/* NULL past the last. */
static LwBreakpointBinding *
get_nth (LwBreakpoint *self, guint index)
{
  return index < self->bindings->len ? g_ptr_array_index (self->bindings, index) : NULL;
}

LwBreakpointBinding *
lw_breakpoint_get_binding (LwBreakpoint *self, gconstpointer owner)
{
  LwBreakpointBinding *binding;

  for (guint i = 0; (binding = get_nth (self, i)) != NULL; i++)
    if (binding->owner == owner)
      return binding;

  binding = g_new (LwBreakpointBinding, 1);
  *binding = (LwBreakpointBinding){ self, owner, .dirty = TRUE };
  g_ptr_array_add (self->bindings, binding);
  return binding;
}

LwBreakpointBinding *
lw_breakpoint_binding_ref (LwBreakpointBinding *self)
{
  g_object_ref (self->request);
  return self;
}

void
lw_breakpoint_binding_unref (LwBreakpointBinding *self)
{
  g_object_unref (self->request);
}

void
lw_breakpoint_binding_free (LwBreakpointBinding *self)
{
  g_clear_pointer (&self->state, lw_breakpoint_state_free);
  g_clear_pointer (&self->probe, lw_breakpoint_state_free);
  g_clear_pointer (&self->prefilter, lw_prefilter_free);
  g_free (self->watched);
  g_free (self->error);
  g_free (self);
}

gboolean
lw_breakpoint_is_bound (LwBreakpoint *self)
{
  for (guint i = 0; get_nth (self, i) != NULL; i++)
    if (get_nth (self, i)->bound)
      return TRUE;
  return FALSE;
}

gboolean
lw_breakpoint_is_waiting (LwBreakpoint *self)
{
  for (guint i = 0; get_nth (self, i) != NULL; i++)
    if (get_nth (self, i)->state != NULL)
      return !lw_breakpoint_is_bound (self);
  return FALSE;
}

guint
lw_breakpoint_get_hits (LwBreakpoint *self)
{
  guint hits = 0;

  for (guint i = 0; get_nth (self, i) != NULL; i++)
    hits += get_nth (self, i)->hits;
  return hits;
}

const char *
lw_breakpoint_get_error (LwBreakpoint *self)
{
  for (guint i = 0; get_nth (self, i) != NULL; i++)
    if (get_nth (self, i)->error != NULL)
      return get_nth (self, i)->error;
  return NULL;
}

GStrv
lw_breakpoint_list_places (LwBreakpoint *self)
{
  g_autoptr (GStrvBuilder) places = g_strv_builder_new ();
  const LwBreakpointState *state = NULL;

  for (guint i = 0; state == NULL && get_nth (self, i) != NULL; i++)
    if (get_nth (self, i)->bound)
      state = get_nth (self, i)->state;

  for (guint i = 0; state != NULL && i < state->locations->len; i++)
    {
      const LwBreakpointLocation *location =
          &g_array_index (state->locations, LwBreakpointLocation, i);
      g_autofree char *function = NULL;

      if (location->function == NULL || !lw_breakpoint_is_real_location (self, location))
        continue;
      function = lw_text_for_display (location->function);
      g_strv_builder_add (places, function);
    }
  return g_strv_builder_end (places);
}

void
lw_breakpoint_binding_note_sites (LwBreakpointBinding *self)
{
  LwBreakpoint *request = self->request;

  if (request->function == NULL)
    return;

  g_clear_pointer (&request->sites, g_array_unref);
  request->sites = g_array_new (FALSE, FALSE, sizeof (LwBreakpointSite));
  for (guint i = 0; i < self->state->locations->len; i++)
    {
      const LwBreakpointLocation *location =
          &g_array_index (self->state->locations, LwBreakpointLocation, i);
      LwBreakpointSite site = { g_intern_string (location->file), location->line };

      if (site.file != NULL && lw_breakpoint_is_real_location (request, location))
        g_array_append_val (request->sites, site);
    }
}

gboolean
lw_breakpoint_binding_is_at (LwBreakpointBinding *self, guint64 address)
{
  return lw_breakpoint_state_is_at (self->state, address) ||
         lw_breakpoint_state_is_at (self->probe, address);
}

gboolean
lw_breakpoint_binding_count_hit (LwBreakpointBinding *self)
{
  guint count = self->request->hit_count;

  self->hits++;
  self->bound = self->was_bound = TRUE;
  lw_row_changed (self->request);

  switch (self->request->hit_rule)
    {
    case LW_HITS_EQUAL:
      return self->hits == count;
    case LW_HITS_MULTIPLE:
      return self->hits % MAX (count, 1) == 0;
    case LW_HITS_AT_LEAST:
      return self->hits >= count;
    default:
      return TRUE;
    }
}
