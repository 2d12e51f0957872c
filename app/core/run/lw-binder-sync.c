/* Brings the debugger up to date with the breakpoints, and them with what it says. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/run/lw-binder-private.h"
#include "core/sass/lw-flow.h"

static void
adopt (LwBinder *self, LwBreakpointBinding *binding, const LwBreakpointState *state)
{
  gboolean bad_condition = FALSE;

  g_clear_pointer (&binding->state, lw_breakpoint_state_free);
  binding->state = lw_breakpoint_state_copy (state);

  /* The debugger reports a breakpoint that has one location as if it were that. */
  if (binding->is_dormant && state->locations->len == 1)
    g_array_index (state->locations, LwBreakpointLocation, 0).enabled = TRUE;

  binding->bound = FALSE;
  for (guint i = 0; i < state->locations->len; i++)
    {
      const LwBreakpointLocation *location =
          &g_array_index (state->locations, LwBreakpointLocation, i);

      binding->bound |= lw_breakpoint_is_real_location (binding->request, location);
      bad_condition |= location->bad_condition &&
                       (binding->request->file == NULL || location->line == binding->request->line);
    }

  binding->was_bound |= binding->bound;
  if (binding->bound)
    lw_breakpoint_binding_note_sites (binding);

  /* A stop there has told more than the debugger does. */
  if (!binding->is_dormant &&
      (binding->prefilter == NULL || !lw_prefilter_is_ruled_out_everywhere (binding->prefilter)))
    lw_binder_set_error (self, binding,
                         bad_condition && !binding->bound
                             ? _ ("The condition is not valid at this location.")
                             : NULL);
}

static void
adopt_probe (LwBreakpointBinding *binding, const LwBreakpointState *state)
{
  g_clear_pointer (&binding->probe, lw_breakpoint_state_free);
  binding->probe = lw_breakpoint_state_copy (state);
}

/* A location on another line than was asked for is the end of a kernel's stub, or else the kernel's
 * next line that has code. Only its section tells which. */
static gboolean
may_be_on_device (LwBreakpointBinding *binding, LwBreakpointLocation location)
{
  if (location.address % LW_INSTRUCTION_SIZE != 0 ||
      lw_breakpoint_is_real_location (binding->request, &location))
    return FALSE;
  location.on_device = TRUE;
  return lw_breakpoint_is_real_location (binding->request, &location);
}

typedef struct
{
  LwBinder *binder;
  LwBreakpointBinding *binding;
  LwBreakpointState *state;
  guint index;
} Question;

static void
question_free (gpointer data)
{
  Question *self = data;

  g_object_unref (self->binder);
  lw_breakpoint_binding_unref (self->binding);
  lw_breakpoint_state_free (self->state);
  g_free (self);
}

static void
ask_for_section (LwJob *job, gpointer data)
{
  Question *self = data;
  LwBreakpointLocation *location =
      &g_array_index (self->state->locations, LwBreakpointLocation, self->index);

  location->on_device = lw_gdb_is_device_code (job, location->address);
  if (location->on_device && self->binding->state != NULL &&
      self->binding->state->locations == self->state->locations)
    adopt (self->binder, self->binding, self->state);
}

static void
adopt_and_ask (LwBinder *self,
               LwBreakpointBinding *binding,
               const LwBreakpointState *state,
               LwBackend *backend)
{
  adopt (self, binding, state);
  for (guint i = 0; i < state->locations->len; i++)
    if (may_be_on_device (binding, g_array_index (state->locations, LwBreakpointLocation, i)))
      {
        Question question = { g_object_ref (self), lw_breakpoint_binding_ref (binding),
                              lw_breakpoint_state_copy (state), i };

        lw_job_unref (lw_job_start (backend, LW_PRIORITY_VISIBLE, ask_for_section,
                                    g_memdup2 (&question, sizeof question), question_free));
      }
}

void
lw_binder_update (LwBinder *self, LwBreakpointState *state, LwBackend *backend)
{
  for (guint i = 0; i < lw_binder_get_count (self); i++)
    {
      LwBreakpointBinding *binding = lw_binder_get (self, i);

      if (binding->state != NULL && binding->state->number == state->number)
        adopt_and_ask (self, binding, state, backend);
      else if (binding->probe != NULL && binding->probe->number == state->number)
        adopt_probe (binding, state);
    }
}

LwBreakpointState *
lw_binder_insert_at (LwBinder *self, LwJob *job, const LwBreakpointRequest *request, GError **error)
{
  LwBreakpointRequest translated = *request;
  LwSourceMap *map = lw_inferior_get_source_map (lw_addin_get_inferior (self));
  g_auto (GStrv) sources = NULL;

  translated.line = lw_source_map_to_program_line (map, request->file, request->line);
  if (request->file != NULL && g_path_is_absolute (request->file))
    {
      sources = lw_gdb_list_sources (job, strrchr (request->file, '/') + 1);
      for (guint i = 0;
           sources[i] != NULL && !g_strv_contains ((const char *const *) sources, request->file);
           i++)
        if (lw_source_map_matches (map, sources[i], request->file))
          translated.file = sources[i];
    }
  return lw_gdb_insert_breakpoint (job, &translated, error);
}

static void
insert_probe (LwBinder *self, LwJob *job, LwBreakpointBinding *binding, LwBreakpointRequest request)
{
  g_autoptr (LwBreakpointState) probe = NULL;

  request.condition = NULL;
  probe = lw_binder_insert_at (self, job, &request, NULL);
  if (probe != NULL && binding->dirty)
    g_array_append_val (self->obsolete, probe->number);
  else if (probe != NULL)
    adopt_probe (binding, probe);
}

/* Whether @state, the breakpoint itself or its probe, has no more work to do at @address. */
static gboolean
is_needless (LwBreakpointBinding *binding, const LwBreakpointState *state, guint64 address)
{
  LwPrefilter *prefilter = binding->prefilter;
  gboolean on_device = lw_prefilter_is_on_device (prefilter, address);

  if (state == binding->probe)
    return lw_prefilter_is_ruled_out (prefilter, address) ||
           (lw_prefilter_covers (prefilter, address) &&
            lw_breakpoint_state_is_at (binding->state, address));
  return on_device && (binding->probe != NULL || lw_prefilter_is_ruled_out (prefilter, address));
}

/* The debugger may replace @state while this waits. */
static void
withdraw (LwJob *job, LwBreakpointBinding *binding, LwBreakpointState *const *state)
{
  for (guint i = 0; binding->prefilter != NULL && *state != NULL && i < (*state)->locations->len;
       i++)
    {
      LwBreakpointLocation *location =
          &g_array_index ((*state)->locations, LwBreakpointLocation, i);

      if (location->enabled && is_needless (binding, *state, location->address))
        lw_gdb_enable_location (job, *state, i, FALSE);
    }
}

/* The debugger tests no condition of a data breakpoint. */
static gboolean
is_prefiltered (LwBreakpointBinding *binding)
{
  return binding->prefilter != NULL && !binding->is_lifted && binding->request->data == NULL;
}

static void
insert (LwBinder *self, LwJob *job, LwBreakpointBinding *binding)
{
  g_autofree char *function = g_strdup (binding->request->function);
  LwBreakpointRequest request;
  g_autofree char *file = g_strdup (binding->request->file);
  g_autofree char *condition = NULL;
  g_autoptr (LwBreakpointState) state = NULL;
  g_autoptr (GError) error = NULL;

  if (binding->request->data != NULL && binding->watched == NULL)
    lw_fail (&error, LW_ERROR_FAILED, _ ("Its address belongs to an earlier run. Set it again."));
  else if (binding->request->condition != NULL && binding->prefilter == NULL)
    binding->prefilter = lw_prefilter_new (binding->request->condition, &error);
  if (is_prefiltered (binding))
    condition = lw_prefilter_install (binding->prefilter);
  request =
      (LwBreakpointRequest){ file, binding->request->line, function, binding->watched, condition };
  if (error == NULL)
    state = lw_binder_insert_at (self, job, &request, &error);

  if (lw_job_is_cancelled (job))
    return;
  if (state != NULL && binding->dirty) /* edited or removed meanwhile */
    g_array_append_val (self->obsolete, state->number);
  else if (state != NULL)
    adopt_and_ask (self, binding, state, lw_job_get_backend (job));
  else
    lw_binder_set_error (self, binding, error->message);

  if (is_prefiltered (binding) && condition != NULL)
    insert_probe (self, job, binding, request);
}

void
lw_binder_set_dormant (LwJob *job, LwBreakpointBinding *binding, gboolean is_dormant)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (int));

  if (binding->state == NULL || binding->is_dormant == is_dormant)
    return;

  g_array_append_val (numbers, binding->state->number);
  if (binding->probe != NULL)
    g_array_append_val (numbers, binding->probe->number);
  binding->is_dormant = is_dormant;
  lw_gdb_enable_breakpoints (job, numbers, !is_dormant);
}

static void
begin_run (LwBinder *self)
{
  self->fresh_run = FALSE;
  for (guint i = 0; i < lw_binder_get_count (self); i++)
    {
      LwBreakpointBinding *binding = lw_binder_get (self, i);

      binding->hits = 0;
      binding->was_bound = FALSE;
      g_clear_pointer (&binding->error, g_free);
    }
}

/* cuda-gdb gets no condition until the breakpoint has proved to be in host code. */
static void
check_condition (LwBinder *self, LwBreakpointBinding *binding, gboolean lift_conditions)
{
  gboolean may_be_on_gpu =
      lw_inferior_get_debugger (lw_addin_get_inferior (self))->has_cuda &&
      (binding->prefilter == NULL || !lw_prefilter_is_for_host (binding->prefilter));
  gboolean is_lifted = binding->request->condition != NULL && (lift_conditions || may_be_on_gpu);

  if (binding->is_lifted == is_lifted &&
      !(is_prefiltered (binding) && lw_prefilter_is_outdated (binding->prefilter)))
    return;
  lw_binder_retire (self, binding);
  binding->is_lifted = is_lifted;
}

static void
delete_number (LwJob *job, guint index, gpointer numbers)
{
  lw_gdb_delete_breakpoint (job, ((int *) numbers)[index]);
}

static void
delete_obsolete (LwBinder *self, LwJob *job)
{
  gsize count;
  g_autofree int *numbers = g_array_steal (self->obsolete, &count);

  lw_job_for_each (job, (guint) count, delete_number, numbers);
}

/* cuda-gdb tests a condition in
 * every warp that sits on the breakpoint, frozen or not, and resumes them all if it holds in none.
 * So for a frozen move the conditions are lifted, and tested here. */
void
lw_binder_sync (LwBinder *self, LwJob *job, gboolean lift_conditions)
{
  if (lw_job_is_cancelled (job))
    return;
  if (self->fresh_run)
    begin_run (self);
  for (guint i = 0; i < lw_binder_get_count (self); i++)
    check_condition (self, lw_binder_get (self, i), lift_conditions);

  while (!lw_job_is_cancelled (job) && lw_binder_is_dirty (self))
    {
      delete_obsolete (self, job);
      for (guint i = 0; i < lw_binder_get_count (self) && !lw_job_is_cancelled (job); i++)
        {
          g_autoptr (LwBreakpointBinding) binding =
              lw_breakpoint_binding_ref (lw_binder_get (self, i));
          gboolean wanted = binding->dirty && binding->request->enabled &&
                            !lw_breakpoint_binding_is_watched_elsewhere (binding);

          binding->dirty = FALSE;
          if (wanted)
            insert (self, job, binding);
        }
    }

  for (guint i = 0; i < lw_binder_get_count (self); i++)
    {
      g_autoptr (LwBreakpointBinding) binding = lw_breakpoint_binding_ref (lw_binder_get (self, i));

      withdraw (job, binding, &binding->state);
      withdraw (job, binding, &binding->probe);
    }
}
