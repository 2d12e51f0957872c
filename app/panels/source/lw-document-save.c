/* Writes the text to its file, to a copy, or to its draft. One write is under way at a time, in a
 * thread, since a disk may take its time. */

#include <glib/gstdio.h>

#include "panels/source/lw-document-private.h"

typedef enum
{
  SAVE_FILE,
  SAVE_COPY,
  SAVE_DRAFT,
} SaveKind;

typedef struct
{
  SaveKind kind;
  char *path;
  LwDoneFunc done;
  gpointer data;

  char *text;
  LwTextFormat format;
  guint revision;
  GError *error;
} Save;

static void start_next (LwDocument *self);

static void
write_file (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Save *save = data;
  g_autofree char *folder = g_path_get_dirname (save->path);

  if (save->kind == SAVE_DRAFT)
    g_mkdir_with_parents (folder, 0700);
  lw_text_file_write (save->path, save->text, &save->format, &save->error);
  g_task_return_boolean (task, TRUE);
}

static void
end_save (Save *save, gboolean ok)
{
  if (save->done != NULL)
    save->done (ok, save->data);
  g_clear_error (&save->error);
  g_free (save->path);
  g_free (save->text);
  g_free (save);
}

static void
mark_saved (LwDocument *self, const char *text)
{
  lw_line_tracker_commit (self->tracker, self->saved_text);
  g_ref_string_release (self->saved_text);
  self->saved_text = g_ref_string_new (text);
  gtk_text_buffer_set_modified (GTK_TEXT_BUFFER (self), FALSE);
  lw_document_set_trouble (self, LW_DOCUMENT_FINE, NULL);
}

static void
on_written (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (LwDocument) self = data;
  Save *save = lw_document_leave_thread (result);
  gboolean ok = save->error == NULL;

  self->is_saving = FALSE;
  if (ok && save->kind == SAVE_FILE)
    self->stamp = lw_file_stamp_get (self->path);

  /* The user typed meanwhile. */
  if (ok && save->kind != SAVE_DRAFT && save->revision != self->revision)
    {
      gtk_text_buffer_set_modified (GTK_TEXT_BUFFER (self), TRUE);
      g_queue_push_head (&self->saves, save);
      start_next (self);
      return;
    }

  if (ok && save->kind == SAVE_FILE)
    mark_saved (self, save->text);
  else if (!ok && save->kind != SAVE_DRAFT)
    lw_document_set_trouble (self,
                             save->error->domain == G_CONVERT_ERROR ? LW_DOCUMENT_UNENCODABLE
                                                                    : LW_DOCUMENT_UNWRITABLE,
                             save->error->message);
  if (!lw_document_is_unsaved (self))
    lw_document_remove_draft (self);
  lw_document_check_file (self);
  end_save (save, ok);
  start_next (self);
}

/* Returns FALSE for a save that is over without a write. */
static gboolean
needs_write (LwDocument *self, Save *save, gboolean *ok)
{
  if (save->kind == SAVE_FILE)
    {
      lw_file_refresh (self->path);
      lw_document_check_file (self);
    }

  if (save->kind == SAVE_COPY)
    *ok = lw_document_is_editable (self);
  else
    *ok = save->kind == SAVE_DRAFT || self->trouble != LW_DOCUMENT_CONFLICT;
  return *ok && lw_document_is_editable (self) &&
         (save->kind == SAVE_COPY || lw_document_is_unsaved (self) ||
          (save->kind == SAVE_FILE && lw_file_stamp_get (self->path).inode == 0));
}

static void
start_next (LwDocument *self)
{
  static const LwTextFormat verbatim = { "UTF-8", .line_ends = LW_LINE_ENDS_MIXED };

  for (Save *save; !self->is_saving && (save = g_queue_pop_head (&self->saves)) != NULL;)
    {
      gboolean ok;

      if (!needs_write (self, save, &ok))
        {
          end_save (save, ok);
          continue;
        }

      g_free (save->text);
      save->text = lw_document_dup_text (self);
      save->format = save->kind == SAVE_DRAFT ? verbatim : self->format;
      save->revision = self->revision;
      self->is_saving = TRUE;
      lw_document_run_in_thread (self, write_file, on_written, save);
    }
}

static void
queue_save (LwDocument *self, SaveKind kind, const char *path, LwDoneFunc done, gpointer data)
{
  g_autoptr (LwDocument) held = g_object_ref (self);
  Save *save = g_new (Save, 1);

  *save = (Save){ kind, g_strdup (path), done, data };
  g_queue_push_tail (&held->saves, save);
  start_next (held);
}

/* A failure becomes the document's trouble. A file that has changed meanwhile is left alone. */
void
lw_document_save (LwDocument *self, LwDoneFunc done, gpointer data)
{
  queue_save (self, SAVE_FILE, self->path, done, data);
}

void
lw_document_save_copy (LwDocument *self, const char *path, LwDoneFunc done, gpointer data)
{
  queue_save (self, SAVE_COPY, path, done, data);
}

/* Settles a conflict in favour of the document. */
void
lw_document_overwrite (LwDocument *self)
{
  self->stamp = lw_file_stamp_get (self->path);
  lw_document_set_trouble (self, LW_DOCUMENT_FINE, NULL);
  lw_document_save (self, NULL, NULL);
}

void
lw_document_save_as_utf8 (LwDocument *self)
{
  self->format.encoding = "UTF-8";
  lw_document_save (self, NULL, NULL);
}

gboolean
lw_document_is_saving (LwDocument *self)
{
  return self->is_saving;
}

void
lw_document_write_draft (LwDocument *self)
{
  if (self->draft_path != NULL)
    queue_save (self, SAVE_DRAFT, self->draft_path, NULL, NULL);
}

void
lw_document_remove_draft (LwDocument *self)
{
  if (self->draft_path != NULL)
    g_unlink (self->draft_path);
}
