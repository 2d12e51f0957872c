#include "core/run/lw-binder-private.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"

G_DEFINE_FINAL_TYPE (LwBinder, lw_binder, LW_TYPE_ADDIN)

LwBinder *
lw_inferior_get_binder (LwInferior *self)
{
  return lw_inferior_find_addin (self, LW_TYPE_BINDER);
}

LwBreakpoints *
lw_binder_get_breakpoints (LwBinder *self)
{
  return self->breakpoints;
}

guint
lw_binder_get_count (LwBinder *self)
{
  return lw_breakpoints_get_count (self->breakpoints);
}

LwBreakpointBinding *
lw_binder_get (LwBinder *self, guint index)
{
  return lw_breakpoint_get_binding (lw_breakpoints_get (self->breakpoints, index), self);
}

LwBreakpointBinding *
lw_binder_find_number (LwBinder *self, int number)
{
  for (guint i = 0; i < lw_binder_get_count (self); i++)
    {
      LwBreakpointBinding *binding = lw_binder_get (self, i);

      if ((binding->state != NULL && binding->state->number == number) ||
          (binding->probe != NULL && binding->probe->number == number))
        return binding;
    }
  return NULL;
}

gboolean
lw_binder_is_dirty (LwBinder *self)
{
  for (guint i = 0; i < lw_binder_get_count (self); i++)
    if (lw_binder_get (self, i)->dirty)
      return TRUE;
  return self->obsolete->len > 0;
}

static gboolean
any_enabled (LwBinder *self, gboolean (*test) (LwBreakpoint *breakpoint))
{
  for (guint i = 0; i < lw_binder_get_count (self); i++)
    {
      LwBreakpoint *breakpoint = lw_breakpoints_get (self->breakpoints, i);

      if (breakpoint->enabled && test (breakpoint))
        return TRUE;
    }
  return FALSE;
}

gboolean
lw_binder_may_auto_continue (LwBinder *self)
{
  return any_enabled (self, lw_breakpoint_may_auto_continue);
}

gboolean
lw_binder_counts_warps (LwBinder *self)
{
  return any_enabled (self, lw_breakpoint_counts_warps);
}

gboolean
lw_binder_is_at (LwBinder *self, guint64 address)
{
  for (guint i = 0; i < lw_binder_get_count (self); i++)
    if (lw_breakpoint_binding_is_at (lw_binder_get (self, i), address))
      return TRUE;
  return FALSE;
}

static gboolean
may_be_in_gpu_code (const LwBreakpointState *state)
{
  for (guint i = 0; state != NULL && i < state->locations->len; i++)
    {
      guint64 address = g_array_index (state->locations, LwBreakpointLocation, i).address;

      if (address != 0 && address % LW_INSTRUCTION_SIZE == 0)
        return TRUE;
    }
  return FALSE;
}

GPtrArray *
lw_binder_list_in_gpu_code (LwBinder *self)
{
  GPtrArray *bindings =
      g_ptr_array_new_with_free_func ((GDestroyNotify) lw_breakpoint_binding_unref);

  for (guint i = 0; i < lw_binder_get_count (self); i++)
    {
      LwBreakpointBinding *binding = lw_binder_get (self, i);

      if (may_be_in_gpu_code (binding->state) || may_be_in_gpu_code (binding->probe))
        g_ptr_array_add (bindings, lw_breakpoint_binding_ref (binding));
    }
  return bindings;
}

void
lw_binder_set_error (LwBinder *self, LwBreakpointBinding *binding, const char *message)
{
  LwBreakpoint *request = binding->request;
  g_autofree char *name = lw_breakpoint_describe (request);

  if (lw_text_set (&binding->error, message) && message != NULL)
    lw_log_add_at (lw_inferior_get_log (lw_addin_get_inferior (self)), LW_LOG_WARNING,
                   request->file, request->line, _ ("Breakpoint %s: %s"), name, message);
  lw_row_changed (request);
}

void
lw_binder_retire (LwBinder *self, LwBreakpointBinding *binding)
{
  if (binding->state != NULL)
    g_array_append_val (self->obsolete, binding->state->number);
  if (binding->probe != NULL)
    g_array_append_val (self->obsolete, binding->probe->number);
  g_clear_pointer (&binding->state, lw_breakpoint_state_free);
  g_clear_pointer (&binding->probe, lw_breakpoint_state_free);
  binding->bound = FALSE;
  binding->is_dormant = FALSE;
  binding->dirty = TRUE;
}

gboolean
lw_breakpoint_binding_is_watched_elsewhere (LwBreakpointBinding *self)
{
  for (guint i = 0; self->watched == NULL && i < self->request->bindings->len; i++)
    if (((LwBreakpointBinding *) self->request->bindings->pdata[i])->watched != NULL)
      return TRUE;
  return FALSE;
}

static void
on_outdated (LwBinder *self, LwBreakpoint *breakpoint)
{
  LwBreakpointBinding *binding = lw_breakpoint_get_binding (breakpoint, self);

  lw_binder_retire (self, binding);
  g_clear_pointer (&binding->prefilter, lw_prefilter_free);
  g_clear_pointer (&binding->error, g_free);
}

LwBinder *
lw_binder_new (LwBreakpoints *breakpoints)
{
  LwBinder *self = g_object_new (LW_TYPE_BINDER, NULL);

  self->breakpoints = g_object_ref (breakpoints);
  g_signal_connect_object (breakpoints, "outdated", G_CALLBACK (on_outdated), self,
                           G_CONNECT_SWAPPED);
  return self;
}

static void
lw_binder_attach (LwAddin *addin, LwInferior *inferior)
{
  g_signal_connect_object (LW_BINDER (addin)->breakpoints, "changed",
                           G_CALLBACK (lw_inferior_marks_changed), inferior, G_CONNECT_SWAPPED);
}

static void
lw_binder_connect (LwAddin *addin, LwBackend *backend)
{
  LW_BINDER (addin)->backend = backend;
  g_signal_connect_swapped (backend, "breakpoint-changed", G_CALLBACK (lw_binder_update), addin);
}

/* Hits and errors stay on show until the next run. */
static void
lw_binder_reset (LwAddin *addin)
{
  LwBinder *self = LW_BINDER (addin);

  if (self->backend == NULL)
    return;
  g_signal_handlers_disconnect_by_data (g_steal_pointer (&self->backend), self);

  for (guint i = 0; i < lw_binder_get_count (self); i++)
    {
      LwBreakpointBinding *binding = lw_binder_get (self, i);
      LwBreakpoint *request = binding->request;

      lw_binder_retire (self, binding);
      g_clear_pointer (&binding->prefilter, lw_prefilter_free);
      /* Its address means nothing in another run. */
      request->enabled &=
          request->data == NULL || lw_breakpoint_binding_is_watched_elsewhere (binding);
      g_clear_pointer (&binding->watched, g_free);
      if (!lw_breakpoint_is_bound (request))
        g_clear_pointer (&request->sites, g_array_unref);
      lw_row_changed (request);
    }

  g_array_set_size (self->obsolete, 0);
  self->fresh_run = TRUE;
}

/* No job of its inferior is left, since each holds a reference to that. */
static void
lw_binder_finalize (GObject *object)
{
  LwBinder *self = LW_BINDER (object);

  for (guint i = 0; i < lw_binder_get_count (self); i++)
    {
      LwBreakpointBinding *binding = lw_binder_get (self, i);

      g_ptr_array_remove (binding->request->bindings, binding);
    }
  g_object_unref (self->breakpoints);
  g_array_unref (self->obsolete);

  G_OBJECT_CLASS (lw_binder_parent_class)->finalize (object);
}

static void
lw_binder_class_init (LwBinderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_binder_finalize;
  LW_ADDIN_CLASS (klass)->attach = lw_binder_attach;
  LW_ADDIN_CLASS (klass)->connect = lw_binder_connect;
  LW_ADDIN_CLASS (klass)->reset = lw_binder_reset;
}

static void
lw_binder_init (LwBinder *self)
{
  self->obsolete = g_array_new (FALSE, FALSE, sizeof (int));
}
