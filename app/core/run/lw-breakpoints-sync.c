/* Brings the debugger up to date with the breakpoints, and them with what it says. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/run/lw-breakpoints-private.h"
#include "core/sass/lw-flow.h"

void
lw_breakpoints_set_error (LwBreakpoints *self, LwBreakpoint *breakpoint, const char *message)
{
  g_autofree char *name = lw_breakpoint_describe (breakpoint);

  if (lw_text_set (&breakpoint->error, message) && message != NULL)
    lw_log_add_at (self->log, LW_LOG_WARNING, breakpoint->file, breakpoint->line,
                   _ ("Breakpoint %s: %s"), name, message);
  lw_row_changed (breakpoint);
}

static void
adopt (LwBreakpoints *self, LwBreakpoint *breakpoint, const LwBreakpointState *state)
{
  gboolean bad_condition = FALSE;

  g_clear_pointer (&breakpoint->state, lw_breakpoint_state_free);
  breakpoint->state = lw_breakpoint_state_copy (state);

  breakpoint->bound = FALSE;
  for (guint i = 0; i < state->locations->len; i++)
    {
      const LwBreakpointLocation *location =
          &g_array_index (state->locations, LwBreakpointLocation, i);

      breakpoint->bound |= lw_breakpoint_is_real_location (breakpoint, location);
      bad_condition |= location->bad_condition &&
                       (breakpoint->file == NULL || location->line == breakpoint->line);
    }

  breakpoint->was_bound |= breakpoint->bound;
  if (breakpoint->bound)
    lw_breakpoint_note_sites (breakpoint);

  /* A stop there has told more than the debugger does. */
  if (breakpoint->prefilter == NULL ||
      !lw_prefilter_is_ruled_out_everywhere (breakpoint->prefilter))
    lw_breakpoints_set_error (self, breakpoint,
                              bad_condition && !breakpoint->bound
                                  ? _ ("The condition is not valid at this place.")
                                  : NULL);
}

static void
adopt_probe (LwBreakpoint *breakpoint, const LwBreakpointState *state)
{
  g_clear_pointer (&breakpoint->probe, lw_breakpoint_state_free);
  breakpoint->probe = lw_breakpoint_state_copy (state);
}

/* A location on another line than was asked for is the end of a kernel's stub, or else the kernel's
 * next line that has code. Only its section tells which. */
static gboolean
may_be_on_device (LwBreakpoint *breakpoint, LwBreakpointLocation location)
{
  if (location.address % LW_INSTRUCTION_SIZE != 0 ||
      lw_breakpoint_is_real_location (breakpoint, &location))
    return FALSE;
  location.on_device = TRUE;
  return lw_breakpoint_is_real_location (breakpoint, &location);
}

typedef struct
{
  LwBreakpoints *breakpoints;
  LwBreakpoint *breakpoint;
  LwBreakpointState *state;
  guint index;
} Question;

static void
question_free (gpointer data)
{
  Question *self = data;

  g_object_unref (self->breakpoints);
  g_object_unref (self->breakpoint);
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
  if (location->on_device && self->breakpoint->state != NULL &&
      self->breakpoint->state->locations == self->state->locations)
    adopt (self->breakpoints, self->breakpoint, self->state);
}

static void
adopt_and_ask (LwBreakpoints *self,
               LwBreakpoint *breakpoint,
               const LwBreakpointState *state,
               LwBackend *backend)
{
  adopt (self, breakpoint, state);
  for (guint i = 0; i < state->locations->len; i++)
    if (may_be_on_device (breakpoint, g_array_index (state->locations, LwBreakpointLocation, i)))
      {
        Question question = { g_object_ref (self), g_object_ref (breakpoint),
                              lw_breakpoint_state_copy (state), i };

        lw_job_unref (lw_job_start (backend, LW_PRIORITY_VISIBLE, ask_for_section,
                                    g_memdup2 (&question, sizeof question), question_free));
      }
}

void
lw_breakpoints_update (LwBreakpoints *self, LwBreakpointState *state, LwBackend *backend)
{
  for (guint i = 0; i < lw_breakpoints_get_count (self); i++)
    {
      LwBreakpoint *breakpoint = lw_breakpoints_get (self, i);

      if (breakpoint->state != NULL && breakpoint->state->number == state->number)
        adopt_and_ask (self, breakpoint, state, backend);
      else if (breakpoint->probe != NULL && breakpoint->probe->number == state->number)
        adopt_probe (breakpoint, state);
    }
}

/* Inserts at a file of this machine, which the program may know under another path. */
LwBreakpointState *
lw_breakpoints_insert_at (LwBreakpoints *self,
                          LwJob *job,
                          const LwBreakpointRequest *request,
                          GError **error)
{
  LwBreakpointRequest translated = *request;
  g_auto (GStrv) sources = NULL;

  translated.line = lw_source_map_to_program_line (self->source_map, request->file, request->line);
  if (request->file != NULL && g_path_is_absolute (request->file))
    {
      sources = lw_gdb_list_sources (job, strrchr (request->file, '/') + 1);
      for (guint i = 0;
           sources[i] != NULL && !g_strv_contains ((const char *const *) sources, request->file);
           i++)
        if (lw_source_map_matches (self->source_map, sources[i], request->file))
          translated.file = sources[i];
    }
  return lw_gdb_insert_breakpoint (job, &translated, error);
}

static void
insert_probe (LwBreakpoints *self,
              LwJob *job,
              LwBreakpoint *breakpoint,
              LwBreakpointRequest request)
{
  g_autoptr (LwBreakpointState) probe = NULL;

  request.condition = NULL;
  probe = lw_breakpoints_insert_at (self, job, &request, NULL);
  if (probe != NULL && breakpoint->dirty)
    g_array_append_val (self->obsolete, probe->number);
  else if (probe != NULL)
    adopt_probe (breakpoint, probe);
}

/* The probe has done its work where the condition is known to be tested well, or to be invalid. */
static void
withdraw_probe (LwJob *job, LwBreakpoint *breakpoint)
{
  for (guint i = 0; breakpoint->probe != NULL && i < breakpoint->probe->locations->len; i++)
    {
      LwBreakpointLocation *location =
          &g_array_index (breakpoint->probe->locations, LwBreakpointLocation, i);

      if (location->enabled &&
          (lw_prefilter_is_ruled_out (breakpoint->prefilter, location->address) ||
           (lw_prefilter_covers (breakpoint->prefilter, location->address) &&
            lw_breakpoint_state_is_at (breakpoint->state, location->address))))
        {
          location->enabled = FALSE;
          lw_gdb_disable_location (job, breakpoint->probe->number, i);
        }
    }
}

/* The debugger tests no condition of a data breakpoint. */
static gboolean
is_prefiltered (LwBreakpoint *breakpoint)
{
  return breakpoint->prefilter != NULL && !breakpoint->is_lifted && breakpoint->data == NULL;
}

static void
insert (LwBreakpoints *self, LwJob *job, LwBreakpoint *breakpoint)
{
  g_autofree char *function = g_strdup (breakpoint->function);
  LwBreakpointRequest request;
  g_autofree char *file = g_strdup (breakpoint->file);
  g_autofree char *condition = NULL;
  g_autoptr (LwBreakpointState) state = NULL;
  g_autoptr (GError) error = NULL;

  if (breakpoint->data != NULL && breakpoint->watched == NULL)
    lw_fail (&error, LW_ERROR_FAILED, _ ("Its address belongs to an earlier run. Set it again."));
  else if (breakpoint->condition != NULL && breakpoint->prefilter == NULL)
    breakpoint->prefilter = lw_prefilter_new (breakpoint->condition, &error);
  if (is_prefiltered (breakpoint))
    condition = lw_prefilter_install (breakpoint->prefilter);
  request =
      (LwBreakpointRequest){ file, breakpoint->line, function, breakpoint->watched, condition };
  if (error == NULL)
    state = lw_breakpoints_insert_at (self, job, &request, &error);

  if (lw_job_is_cancelled (job))
    return;
  if (state != NULL && breakpoint->dirty) /* edited or removed meanwhile */
    g_array_append_val (self->obsolete, state->number);
  else if (state != NULL)
    adopt_and_ask (self, breakpoint, state, lw_job_get_backend (job));
  else
    lw_breakpoints_set_error (self, breakpoint, error->message);

  if (is_prefiltered (breakpoint) && lw_prefilter_needs_probe (breakpoint->prefilter))
    insert_probe (self, job, breakpoint, request);
}

gboolean
lw_breakpoints_are_dirty (LwBreakpoints *self)
{
  for (guint i = 0; i < lw_breakpoints_get_count (self); i++)
    if (lw_breakpoints_get (self, i)->dirty)
      return TRUE;
  return self->obsolete->len > 0;
}

static void
begin_run (LwBreakpoints *self)
{
  self->fresh_run = FALSE;
  for (guint i = 0; i < lw_breakpoints_get_count (self); i++)
    {
      LwBreakpoint *breakpoint = lw_breakpoints_get (self, i);

      breakpoint->hits = 0;
      breakpoint->was_bound = FALSE;
      g_clear_pointer (&breakpoint->error, g_free);
    }
}

static gboolean
any_enabled (LwBreakpoints *self, gboolean (*test) (LwBreakpoint *breakpoint))
{
  for (guint i = 0; i < lw_breakpoints_get_count (self); i++)
    if (lw_breakpoints_get (self, i)->enabled && test (lw_breakpoints_get (self, i)))
      return TRUE;
  return FALSE;
}

gboolean
lw_breakpoints_may_go_on (LwBreakpoints *self)
{
  return any_enabled (self, lw_breakpoint_may_go_on);
}

gboolean
lw_breakpoints_count_warps (LwBreakpoints *self)
{
  return any_enabled (self, lw_breakpoint_counts_warps);
}

gboolean
lw_breakpoints_is_at (LwBreakpoints *self, guint64 address)
{
  for (guint i = 0; i < lw_breakpoints_get_count (self); i++)
    if (lw_breakpoint_is_at (lw_breakpoints_get (self, i), address))
      return TRUE;
  return FALSE;
}

static void
check_condition (LwBreakpoints *self, LwBreakpoint *breakpoint, gboolean is_lifted)
{
  if (breakpoint->is_lifted == is_lifted &&
      !(is_prefiltered (breakpoint) && lw_prefilter_is_outdated (breakpoint->prefilter)))
    return;
  lw_breakpoints_retire (self, breakpoint);
  breakpoint->is_lifted = is_lifted;
  breakpoint->dirty = TRUE;
}

static void
delete_number (LwJob *job, guint index, gpointer numbers)
{
  lw_gdb_delete_breakpoint (job, ((int *) numbers)[index]);
}

static void
delete_obsolete (LwBreakpoints *self, LwJob *job)
{
  gsize count;
  g_autofree int *numbers = g_array_steal (self->obsolete, &count);

  lw_job_for_each (job, (guint) count, delete_number, numbers);
}

/* Brings the debugger up to date. The program must not be running.
 *
 * cuda-gdb tests a condition in every warp that sits on the breakpoint, frozen or not, and resumes
 * them all if it holds in none. So for a frozen move the conditions are lifted, and tested here. */
void
lw_breakpoints_sync (LwBreakpoints *self, LwJob *job, gboolean lift_conditions)
{
  if (lw_job_is_cancelled (job))
    return;
  if (self->fresh_run)
    begin_run (self);
  for (guint i = 0; i < lw_breakpoints_get_count (self); i++)
    check_condition (self, lw_breakpoints_get (self, i),
                     lift_conditions && lw_breakpoints_get (self, i)->condition != NULL);

  while (!lw_job_is_cancelled (job) && lw_breakpoints_are_dirty (self))
    {
      delete_obsolete (self, job);
      for (guint i = 0; i < lw_breakpoints_get_count (self) && !lw_job_is_cancelled (job); i++)
        {
          g_autoptr (LwBreakpoint) breakpoint = g_object_ref (lw_breakpoints_get (self, i));
          gboolean wanted = breakpoint->dirty && breakpoint->enabled;

          breakpoint->dirty = FALSE;
          if (wanted)
            insert (self, job, breakpoint);
        }
    }

  for (guint i = 0; i < lw_breakpoints_get_count (self); i++)
    {
      g_autoptr (LwBreakpoint) breakpoint = g_object_ref (lw_breakpoints_get (self, i));

      withdraw_probe (job, breakpoint);
    }
}

/* The debugger is gone. Hits and errors stay on show until the next run. */
void
lw_breakpoints_detach (LwBreakpoints *self)
{
  for (guint i = 0; i < lw_breakpoints_get_count (self); i++)
    {
      LwBreakpoint *breakpoint = lw_breakpoints_get (self, i);

      lw_breakpoints_retire (self, breakpoint);
      g_clear_pointer (&breakpoint->prefilter, lw_prefilter_free);
      breakpoint->dirty = TRUE;
      /* Its address means nothing in another run. */
      breakpoint->enabled &= breakpoint->data == NULL;
      g_clear_pointer (&breakpoint->watched, g_free);
      g_clear_pointer (&breakpoint->sites, g_array_unref);
      lw_row_changed (breakpoint);
    }

  g_array_set_size (self->obsolete, 0);
  self->fresh_run = TRUE;
}
