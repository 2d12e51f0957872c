/* Brings the text up to date with the file. A thread reads the file and finds the lines that
 * differ; those go in a few at a time. So the window never stalls, and the cursor and the
 * breakpoints keep their lines. */

#include "panels/source/lw-document-private.h"
#include "panels/source/lw-source-style.h"

#define SLICE_USEC 8000
#define STEP_LINES 100
/* Other programs write a file in several steps. */
#define QUIET_MSEC 150
/* For a file of another machine. */
#define POLL_MSEC 2000

struct _LwLoad
{
  char *path;
  char *draft_path; /* NULL unless this is the first load */
  char *old_text;
  GRefString *old_saved_text;
  guint revision;

  /* What the thread finds. */
  GError *error;
  LwFileStamp stamp;
  LwTextFormat format;
  GRefString *saved_text;
  char *draft;
  gboolean draft_is_behind;
  GArray *file_splices; /* from the old saved text to the new one, or from that to the draft */
  GArray *splices;      /* from the text in the buffer to what it is to become */

  /* How far they have gone in. */
  guint n_done;
  const char *next;
  int next_line;
};

static void
load_free (LwLoad *load)
{
  g_free (load->path);
  g_free (load->draft_path);
  g_free (load->old_text);
  g_free (load->draft);
  g_clear_error (&load->error);
  g_clear_pointer (&load->old_saved_text, g_ref_string_release);
  g_clear_pointer (&load->saved_text, g_ref_string_release);
  g_clear_pointer (&load->file_splices, g_array_unref);
  g_clear_pointer (&load->splices, g_array_unref);
  g_free (load);
}

static void
read_draft (LwLoad *load)
{
  g_autofree char *text = NULL;
  gsize size;

  if (load->format.is_cut || !g_file_get_contents (load->draft_path, &text, &size, NULL) ||
      !g_utf8_validate_len (text, size, NULL))
    return;

  load->draft = lw_text_hide_separators (text);
  if (g_str_equal (load->draft, load->saved_text))
    g_clear_pointer (&load->draft, g_free);
  else
    load->draft_is_behind = lw_file_stamp_get (load->draft_path).modified < load->stamp.modified;
}

static void
read_file (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  LwLoad *load = data;
  g_autofree char *text = NULL;

  load->stamp = lw_file_stamp_get (load->path);
  text = lw_text_file_read (load->path, &load->format, &load->error);
  if (text != NULL)
    {
      load->saved_text = g_ref_string_new (text);
      if (load->draft_path != NULL)
        read_draft (load);
      if (load->draft != NULL)
        load->file_splices = lw_splices_compare (text, load->draft);
      else if (load->old_saved_text != NULL && *text != '\0')
        load->file_splices = lw_splices_compare (load->old_saved_text, text);

      load->next = load->draft != NULL ? load->draft : load->saved_text;
      load->next_line = 1;
      load->splices = lw_splices_compare (load->old_text, load->next);
    }
  g_task_return_boolean (task, TRUE);
}

static void
end_load (LwDocument *self, LwDocumentTrouble trouble, const char *error)
{
  LwLoad *load = g_steal_pointer (&self->load);

  lw_document_set_trouble (self, trouble, error);
  load_free (load);
}

static void
adopt_file (LwDocument *self)
{
  LwLoad *load = self->load;
  const LwSplice *splices =
      load->file_splices != NULL ? (LwSplice *) load->file_splices->data : NULL;
  LwDocumentTrouble trouble = LW_DOCUMENT_FINE;

  self->format = load->format;
  self->stamp = load->stamp;
  /* An empty file is most likely being rewritten, and must not gather all breakpoints at its top.
   */
  if (*load->saved_text != '\0' || self->saved_text == NULL)
    {
      g_clear_pointer (&self->saved_text, g_ref_string_release);
      self->saved_text = g_ref_string_acquire (load->saved_text);
    }

  if (load->draft != NULL)
    {
      lw_line_tracker_recall (self->tracker, splices, load->file_splices->len);
      trouble = load->draft_is_behind ? LW_DOCUMENT_CONFLICT : LW_DOCUMENT_RECOVERED;
    }
  else if (splices != NULL)
    {
      lw_line_tracker_add (self->tracker, splices, load->file_splices->len);
      lw_line_tracker_commit (self->tracker, load->old_saved_text);
    }

  gtk_text_buffer_set_modified (GTK_TEXT_BUFFER (self), load->draft != NULL);
  self->is_filling = FALSE;
  lw_document_emit_lines_moved (self);
  end_load (self, trouble, NULL);
  lw_document_check_file (self);
}

static void
skip_to_line (LwLoad *load, int line)
{
  for (; load->next_line < line; load->next_line++)
    load->next = lw_text_skip_line (load->next);
}

/* Does the start of @splice, and leaves the rest in it. */
static void
apply_step (GtkTextBuffer *buffer, LwLoad *load, LwSplice *splice)
{
  int removed = MIN (splice->removed, STEP_LINES);
  int added = removed == splice->removed ? MIN (splice->added, STEP_LINES) : 0;
  const char *text;
  GtkTextIter start;
  GtkTextIter end;

  skip_to_line (load, splice->line);
  text = load->next;
  skip_to_line (load, splice->line + added);

  gtk_text_buffer_get_iter_at_line (buffer, &start, splice->line - 1);
  gtk_text_buffer_get_iter_at_line (buffer, &end, splice->line - 1 + removed);
  gtk_text_buffer_delete (buffer, &start, &end);
  gtk_text_buffer_insert (buffer, &start, text, (int) (load->next - text));
  *splice = (LwSplice){ splice->line + added, splice->removed - removed, splice->added - added };
}

static gboolean
apply_slice (gpointer data)
{
  LwDocument *self = data;
  LwLoad *load = self->load;
  GtkTextBuffer *buffer = GTK_TEXT_BUFFER (self);
  gint64 deadline = g_get_monotonic_time () + SLICE_USEC;

  if (self->is_closed)
    {
      g_clear_pointer (&self->load, load_free);
      return G_SOURCE_REMOVE;
    }

  while (load->n_done < load->splices->len && g_get_monotonic_time () < deadline)
    {
      LwSplice *splice = &g_array_index (load->splices, LwSplice, load->n_done);
      GtkTextIter start;

      gtk_text_buffer_begin_irreversible_action (buffer);
      apply_step (buffer, load, splice);
      gtk_text_buffer_end_irreversible_action (buffer);
      load->n_done += splice->removed == 0 && splice->added == 0;

      /* Or the cursor, and the view with it, would be pushed to the end. */
      gtk_text_buffer_get_start_iter (buffer, &start);
      if (*load->old_text == '\0')
        gtk_text_buffer_place_cursor (buffer, &start);
    }

  if (load->n_done < load->splices->len)
    return G_SOURCE_CONTINUE;
  adopt_file (self);
  return G_SOURCE_REMOVE;
}

static void
on_file_read (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (LwDocument) self = data;
  LwLoad *load = lw_document_leave_thread (result);

  if (self->is_closed)
    g_clear_pointer (&self->load, load_free);
  else if (load->error != NULL)
    {
      self->stamp = load->stamp;
      end_load (self, LW_DOCUMENT_UNREADABLE, load->error->message);
    }
  else if (load->revision != self->revision)
    {
      gtk_text_buffer_set_modified (GTK_TEXT_BUFFER (self), TRUE);
      end_load (self, LW_DOCUMENT_CONFLICT, NULL);
    }
  else
    {
      self->is_filling = TRUE;
      /* Only without a language does the engine stop analysing. */
      gtk_source_buffer_set_language (
          GTK_SOURCE_BUFFER (self),
          load->format.has_long_lines ? NULL : lw_source_language_guess (self->path));
      lw_document_set_trouble (self, LW_DOCUMENT_FINE, NULL);
      /* After input and painting, but before the view measures all the lines. */
      if (apply_slice (self))
        g_idle_add_full (GDK_PRIORITY_REDRAW + 1, apply_slice, g_object_ref (self), g_object_unref);
    }
}

static void
start_load (LwDocument *self)
{
  LwLoad *load = self->load = g_new0 (LwLoad, 1);

  load->path = g_strdup (self->path);
  load->old_text = lw_document_dup_text (self);
  load->revision = self->revision;
  if (self->saved_text != NULL)
    load->old_saved_text = g_ref_string_acquire (self->saved_text);
  else
    load->draft_path = g_strdup (self->draft_path);
  lw_document_run_in_thread (self, read_file, on_file_read, load);
}

/* Gives up the unsaved edits. */
void
lw_document_revert (LwDocument *self)
{
  if (self->load != NULL)
    return;

  gtk_text_buffer_set_modified (GTK_TEXT_BUFFER (self), FALSE);
  lw_line_tracker_revert (self->tracker);
  lw_document_remove_draft (self);
  start_load (self);
}

/* For moments when the file may have changed unannounced, as it does on a network drive. */
void
lw_document_check_file (LwDocument *self)
{
  LwFileStamp stamp = lw_file_stamp_get (self->path);

  if (self->is_closed || self->load != NULL || self->is_saving)
    return;

  if (lw_file_stamp_equal (stamp, self->stamp))
    {
      if (self->trouble == LW_DOCUMENT_DELETED)
        lw_document_set_trouble (self, LW_DOCUMENT_FINE, NULL);
    }
  else if (stamp.inode == 0)
    lw_document_set_trouble (self, LW_DOCUMENT_DELETED, NULL);
  else if (lw_document_is_unsaved (self))
    lw_document_set_trouble (self, LW_DOCUMENT_CONFLICT, NULL);
  else
    start_load (self);
}

static void
on_quiet (gpointer self)
{
  LW_DOCUMENT (self)->check_source = 0;
  lw_document_check_file (self);
}

static void
on_file_event (LwDocument *self)
{
  g_clear_handle_id (&self->check_source, g_source_remove);
  self->check_source = g_timeout_add_once (QUIET_MSEC, on_quiet, self);
}

static void
refresh_in_thread (GTask *task, gpointer source, gpointer path, GCancellable *cancellable)
{
  lw_file_refresh (path);
  g_task_return_boolean (task, TRUE);
}

static void poll_file (gpointer data);

static void
on_refreshed (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (LwDocument) self = data;

  lw_document_leave_thread (result);
  if (self->is_closed)
    return;
  lw_document_check_file (self);
  self->check_source = g_timeout_add_once (POLL_MSEC, poll_file, self);
}

static void
poll_file (gpointer data)
{
  LwDocument *self = data;

  self->check_source = 0;
  lw_document_run_in_thread (self, refresh_in_thread, on_refreshed, self->path);
}

void
lw_document_open (LwDocument *self)
{
  g_autoptr (GFile) file = g_file_new_for_path (self->path);

  if (lw_path_is_far (self->path))
    poll_file (self);
  else
    {
      /* This cannot fail: GIO falls back on polling. */
      self->monitor = g_file_monitor_file (file, G_FILE_MONITOR_NONE, NULL, NULL);
      g_signal_connect_object (self->monitor, "changed", G_CALLBACK (on_file_event), self,
                               G_CONNECT_SWAPPED);
    }
  start_load (self);
}
