#include "core/base/lw-text.h"
#include "core/source/lw-draft.h"
#include "panels/source/lw-document-private.h"
#include "panels/source/lw-source-style.h"

/* A lost display ends the process at once, so the draft follows closely. Only a large text waits
 * longer, since each draft is a whole copy. */
#define MIN_DRAFT_MSEC 100
#define MAX_DRAFT_MSEC 1500
#define CHARS_PER_DRAFT_MSEC 1000

enum
{
  STATUS_CHANGED,
  LINES_MOVED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (LwDocument, lw_document, GTK_SOURCE_TYPE_BUFFER)

const char *
lw_document_get_path (LwDocument *self)
{
  return self->path;
}

/* The base name, in UTF-8. */
const char *
lw_document_get_name (LwDocument *self)
{
  return self->name;
}

const LwTextFormat *
lw_document_get_format (LwDocument *self)
{
  return &self->format;
}

LwDocumentTrouble
lw_document_get_trouble (LwDocument *self)
{
  return self->trouble == LW_DOCUMENT_FINE && self->format.is_cut ? LW_DOCUMENT_CUT : self->trouble;
}

const char *
lw_document_get_error (LwDocument *self)
{
  return self->error;
}

gboolean
lw_document_is_unsaved (LwDocument *self)
{
  return !self->is_filling && gtk_text_buffer_get_modified (GTK_TEXT_BUFFER (self));
}

gboolean
lw_document_is_editable (LwDocument *self)
{
  return !self->is_filling && !self->format.is_cut && self->saved_text != NULL;
}

gboolean
lw_document_is_loading (LwDocument *self)
{
  return self->load != NULL;
}

char *
lw_document_dup_text (LwDocument *self)
{
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_bounds (GTK_TEXT_BUFFER (self), &start, &end);
  return gtk_text_iter_get_text (&start, &end);
}

/* Without edits it is no copy. */
GRefString *
lw_document_dup_shared_text (LwDocument *self)
{
  g_autofree char *text = NULL;

  if (self->saved_text != NULL && !lw_document_is_unsaved (self))
    return g_ref_string_acquire (self->saved_text);
  text = lw_document_dup_text (self);
  return g_ref_string_new (text);
}

void
lw_document_set_trouble (LwDocument *self, LwDocumentTrouble trouble, const char *error)
{
  self->trouble = trouble;
  lw_text_set (&self->error, error);
  g_signal_emit (self, signals[STATUS_CHANGED], 0);
}

void
lw_document_emit_lines_moved (LwDocument *self)
{
  g_signal_emit (self, signals[LINES_MOVED], 0);
}

/* Lanewise does not exit in the middle. @finish starts with lw_document_leave_thread(). */
void
lw_document_run_in_thread (LwDocument *self,
                           GTaskThreadFunc work,
                           GAsyncReadyCallback finish,
                           gpointer data)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, finish, g_object_ref (self));

  g_application_hold (g_application_get_default ());
  g_task_set_task_data (task, data, NULL);
  g_task_run_in_thread (task, work);
}

/* Returns the data. The document is the callback's own argument, and is its to release: a task
 * that held it might drop it in the wrong thread. */
gpointer
lw_document_leave_thread (GAsyncResult *result)
{
  g_application_release (g_application_get_default ());
  return g_task_get_task_data (G_TASK (result));
}

static void
flush_splice (LwDocument *self)
{
  LwSplice splice = self->pending;

  self->pending = (LwSplice){ 0 };
  if (splice.line == 0)
    return;
  if (splice.removed != splice.added)
    lw_line_tracker_add (self->tracker, &splice, 1);
  lw_document_emit_lines_moved (self);
}

/* Pasting over a selection replaces its lines one for one, so their breakpoints stay apart. It is a
 * deletion and then insertions, one for each colour, each of which @goes_on where the last ended.
 */
static void
add_splice (LwDocument *self, LwSplice splice, gboolean goes_on, const GtkTextIter *end)
{
  if (self->is_filling)
    return;

  if (goes_on && self->pending.line > 0)
    self->pending.added += splice.added;
  else
    {
      flush_splice (self);
      if (splice.removed != splice.added)
        self->pending = splice;
    }
  self->pending_end = gtk_text_iter_get_offset (end);
  if (!self->in_user_action)
    flush_splice (self);
}

static gboolean
is_in_indentation (const GtkTextIter *position)
{
  GtkTextIter iter = *position;

  while (!gtk_text_iter_starts_line (&iter))
    if (!gtk_text_iter_backward_char (&iter) || !g_unichar_isspace (gtk_text_iter_get_char (&iter)))
      return FALSE;
  return TRUE;
}

/* A break before a line's first word moves the line; one further on leaves it. */
static void
lw_document_insert_text (GtkTextBuffer *buffer, GtkTextIter *position, const char *text, int length)
{
  LwDocument *self = LW_DOCUMENT (buffer);
  int line = gtk_text_iter_get_line (position) + (is_in_indentation (position) ? 1 : 2);
  int added = -gtk_text_buffer_get_line_count (buffer);
  gboolean goes_on = gtk_text_iter_get_offset (position) == self->pending_end;
  g_autoptr (GString) safe = g_string_new_len (text, length);

  g_string_replace (safe, LW_TEXT_SEPARATOR, LW_TEXT_SEPARATOR_ESCAPE, 0);
  GTK_TEXT_BUFFER_CLASS (lw_document_parent_class)
      ->insert_text (buffer, position, safe->str, (int) safe->len);
  added += gtk_text_buffer_get_line_count (buffer);
  add_splice (self, (LwSplice){ line, 0, added }, goes_on, position);
}

static void
lw_document_delete_range (GtkTextBuffer *buffer, GtkTextIter *start, GtkTextIter *end)
{
  LwDocument *self = LW_DOCUMENT (buffer);
  int removed = gtk_text_iter_get_line (end) - gtk_text_iter_get_line (start);
  int joined = is_in_indentation (start) ? 0 : 1;
  LwSplice splice = { gtk_text_iter_get_line (start) + 1, removed + joined, joined };

  GTK_TEXT_BUFFER_CLASS (lw_document_parent_class)->delete_range (buffer, start, end);
  add_splice (self, splice, FALSE, start);
}

static void
on_begin_user_action (LwDocument *self)
{
  self->in_user_action = TRUE;
}

static void
on_end_user_action (LwDocument *self)
{
  self->in_user_action = FALSE;
  flush_splice (self);
}

static void
on_draft_due (gpointer self)
{
  LW_DOCUMENT (self)->draft_source = 0;
  lw_document_write_draft (self);
}

static void
on_changed (LwDocument *self)
{
  int delay = gtk_text_buffer_get_char_count (GTK_TEXT_BUFFER (self)) / CHARS_PER_DRAFT_MSEC;

  if (self->is_filling)
    return;
  self->revision++;
  if (self->draft_source == 0 && self->draft_path != NULL)
    self->draft_source =
        g_timeout_add_once (CLAMP (delay, MIN_DRAFT_MSEC, MAX_DRAFT_MSEC), on_draft_due, self);
}

/* Undo has come back to the saved text. */
static void
on_undone (LwDocument *self)
{
  if (lw_document_is_unsaved (self))
    return;
  flush_splice (self);
  lw_line_tracker_revert (self->tracker);
  lw_document_remove_draft (self);
  lw_document_emit_lines_moved (self);
  lw_document_set_trouble (self, LW_DOCUMENT_FINE, NULL);
  lw_document_check_file (self);
}

/* @path is canonical. The text arrives later. */
LwDocument *
lw_document_new (LwSession *session, const char *path, gboolean keeps_draft)
{
  LwDocument *self = g_object_new (LW_TYPE_DOCUMENT, NULL);

  self->path = g_strdup (path);
  self->name = g_filename_display_basename (path);
  self->tracker = lw_line_tracker_new (session, path);
  if (keeps_draft)
    self->draft_path = lw_draft_claim_path (path);
  lw_source_buffer_follow_style (GTK_SOURCE_BUFFER (self));
  lw_document_open (self);
  return self;
}

/* Edits that are still unsaved go into the draft: nobody was asked about them. */
void
lw_document_close (LwDocument *self)
{
  if (self->is_closed)
    return;

  self->is_closed = TRUE;
  if (self->monitor != NULL)
    g_file_monitor_cancel (self->monitor);
  g_clear_handle_id (&self->check_source, g_source_remove);
  g_clear_handle_id (&self->draft_source, g_source_remove);
  lw_document_write_draft (self);
}

static void
lw_document_finalize (GObject *object)
{
  LwDocument *self = LW_DOCUMENT (object);

  g_clear_handle_id (&self->draft_source, g_source_remove);
  g_clear_object (&self->monitor);
  g_clear_pointer (&self->saved_text, g_ref_string_release);
  lw_line_tracker_free (self->tracker);
  g_free (self->path);
  g_free (self->name);
  g_free (self->draft_path);
  g_free (self->error);

  G_OBJECT_CLASS (lw_document_parent_class)->finalize (object);
}

static void
lw_document_class_init (LwDocumentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_document_finalize;
  GTK_TEXT_BUFFER_CLASS (klass)->insert_text = lw_document_insert_text;
  GTK_TEXT_BUFFER_CLASS (klass)->delete_range = lw_document_delete_range;

  signals[STATUS_CHANGED] = g_signal_new ("status-changed", G_TYPE_FROM_CLASS (klass),
                                          G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[LINES_MOVED] = g_signal_new ("lines-moved", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST,
                                       0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_document_init (LwDocument *self)
{
  self->format.encoding = "UTF-8";
  g_signal_connect (self, "begin-user-action", G_CALLBACK (on_begin_user_action), NULL);
  g_signal_connect (self, "end-user-action", G_CALLBACK (on_end_user_action), NULL);
  g_signal_connect (self, "changed", G_CALLBACK (on_changed), NULL);
  g_signal_connect_after (self, "undo", G_CALLBACK (on_undone), NULL);
  g_signal_connect_after (self, "redo", G_CALLBACK (on_undone), NULL);
}
