#include "core/session/lw-line-tracker.h"

struct _LwLineTracker
{
  LwSession *session;
  char *path;
  LwEdits *edits;
  GHashTable *saved_lines; /* by breakpoint: undoing a deletion could not tell them apart again */
};

LwLineTracker *
lw_line_tracker_new (LwSession *session, const char *path)
{
  LwLineTracker *self = g_new0 (LwLineTracker, 1);

  self->session = g_object_ref (session);
  self->path = g_strdup (path);
  self->edits = lw_source_map_ensure_edits (lw_session_get_source_map (session), path);
  self->saved_lines = g_hash_table_new_full (NULL, NULL, g_object_unref, NULL);
  return self;
}

void
lw_line_tracker_free (LwLineTracker *self)
{
  g_hash_table_unref (self->saved_lines);
  g_object_unref (self->session);
  g_free (self->path);
  g_free (self);
}

static GPtrArray *
list_breakpoints (LwLineTracker *self)
{
  LwBreakpoints *all = lw_session_get_breakpoints (self->session);
  GPtrArray *here = g_ptr_array_new ();

  for (guint i = 0; i < lw_breakpoints_get_count (all); i++)
    if (lw_source_map_matches (lw_session_get_source_map (self->session),
                               lw_breakpoints_get (all, i)->file, self->path))
      g_ptr_array_add (here, lw_breakpoints_get (all, i));
  return here;
}

static int
get_saved_line (LwLineTracker *self, LwBreakpoint *breakpoint)
{
  int line = GPOINTER_TO_INT (g_hash_table_lookup (self->saved_lines, breakpoint));

  return line > 0
             ? line
             : lw_splices_trace_back (self->edits->splices, self->edits->n_saved, breakpoint->line);
}

/* The debugger is not told: the code is where it was. */
static void
move (LwBreakpoint *breakpoint, int line)
{
  if (line == breakpoint->line)
    return;
  breakpoint->line = line;
  lw_row_changed (breakpoint);
}

/* For edits that the breakpoints have followed already, in an earlier run. */
void
lw_line_tracker_recall (LwLineTracker *self, const LwSplice *splices, guint n_splices)
{
  g_array_append_vals (self->edits->splices, splices, n_splices);
}

void
lw_line_tracker_add (LwLineTracker *self, const LwSplice *splices, guint n_splices)
{
  g_autoptr (GPtrArray) breakpoints = list_breakpoints (self);

  for (guint i = 0; i < breakpoints->len; i++)
    {
      LwBreakpoint *breakpoint = g_ptr_array_index (breakpoints, i);
      int line = breakpoint->line;

      g_hash_table_insert (self->saved_lines, g_object_ref (breakpoint),
                           GINT_TO_POINTER (get_saved_line (self, breakpoint)));
      for (guint j = 0; j < n_splices; j++)
        line = lw_splice_follow (splices[j], line);
      move (breakpoint, line);
    }
  lw_line_tracker_recall (self, splices, n_splices);
}

/* The text has been saved, over @old_text. */
void
lw_line_tracker_commit (LwLineTracker *self, GRefString *old_text)
{
  if (self->edits->compiled_text == NULL)
    self->edits->compiled_text = g_ref_string_acquire (old_text);
  self->edits->n_saved = self->edits->splices->len;
  g_hash_table_remove_all (self->saved_lines);
}

/* The text is back to what was saved. */
void
lw_line_tracker_revert (LwLineTracker *self)
{
  g_autoptr (GPtrArray) breakpoints = list_breakpoints (self);

  for (guint i = 0; i < breakpoints->len; i++)
    move (g_ptr_array_index (breakpoints, i),
          get_saved_line (self, g_ptr_array_index (breakpoints, i)));
  g_array_set_size (self->edits->splices, self->edits->n_saved);
  g_hash_table_remove_all (self->saved_lines);
}
