#include "core/project/lw-build-output.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-file-access.h"

#define MAX_FOLDERS 64

struct _LwBuildOutput
{
  LwLog *log;
  GPtrArray *folders; /* the build's own, then those that its tools have entered */
  GString *line;
  guint shown;
  guint omitted;
  GQueue tail;
  LwBuildMessage first_error;
};

LwBuildOutput *
lw_build_output_new (const char *folder, LwLog *log)
{
  LwBuildOutput *self = g_new0 (LwBuildOutput, 1);

  self->log = g_object_ref (log);
  self->folders = g_ptr_array_new_with_free_func (g_free);
  self->line = g_string_new (NULL);
  g_ptr_array_add (self->folders, g_strdup (folder));
  return self;
}

void
lw_build_output_free (LwBuildOutput *self)
{
  g_object_unref (self->log);
  g_ptr_array_unref (self->folders);
  g_string_free (self->line, TRUE);
  g_queue_clear_full (&self->tail, g_free);
  lw_build_message_clear (&self->first_error);
  g_free (self);
}

static char *
find_file (LwBuildOutput *self, const char *name)
{
  for (guint i = self->folders->len; name != NULL && i > 0; i--)
    {
      g_autofree char *path = lw_path_resolve (name, self->folders->pdata[i - 1]);

      if (lw_file_test (path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer (&path);
    }
  return NULL;
}

static void
show (LwBuildOutput *self, const LwBuildMessage *message)
{
  g_autofree char *path = find_file (self, message->file);

  self->shown++;
  lw_log_add_at (self->log, message->level, path, message->line, "%s", message->text);
}

static void
follow_folder (LwBuildOutput *self, const LwBuildMessage *message)
{
  guint last = self->folders->len - 1;

  if (message->folder != NULL && last < MAX_FOLDERS)
    g_ptr_array_add (self->folders, lw_path_resolve (message->folder, self->folders->pdata[last]));
  else if (message->leaves_folder && last > 0)
    g_ptr_array_remove_index (self->folders, last);
}

static void
end_line (LwBuildOutput *self)
{
  g_auto (LwBuildMessage) message = { 0 };
  gboolean is_first_error;

  if (self->line->len == LW_BUILD_LINE_BYTES)
    g_string_append (self->line, "…");
  lw_build_message_parse (&message, self->line->str);
  g_string_truncate (self->line, 0);
  follow_folder (self, &message);

  is_first_error = message.level == LW_LOG_ERROR && self->first_error.text == NULL;
  if (is_first_error)
    self->first_error = (LwBuildMessage){ g_strdup (message.text), LW_LOG_ERROR,
                                          find_file (self, message.file), message.line };

  if (is_first_error ||
      self->shown <
          LW_BUILD_HEAD_LINES + (message.level != LW_LOG_INFO ? LW_BUILD_LATE_DIAGNOSTICS : 0))
    {
      show (self, &message);
      return;
    }

  if (self->tail.length == 0)
    lw_log_add (self->log, LW_LOG_WARNING,
                _ ("The output is long. Only its errors, warnings and last lines follow."));
  g_queue_push_tail (&self->tail, g_steal_pointer (&message.text));
  if (self->tail.length > LW_BUILD_TAIL_LINES)
    {
      g_free (g_queue_pop_head (&self->tail));
      self->omitted++;
    }
}

void
lw_build_output_feed (LwBuildOutput *self, const char *data, gsize size)
{
  for (gsize i = 0; i < size; i++)
    if (data[i] == '\n')
      end_line (self);
    else if (data[i] != '\0' && self->line->len < LW_BUILD_LINE_BYTES)
      g_string_append_c (self->line, data[i]);
}

void
lw_build_output_finish (LwBuildOutput *self)
{
  if (self->line->len > 0)
    end_line (self);
  if (self->omitted > 0)
    lw_log_add (self->log, LW_LOG_INFO,
                ngettext ("(%u line omitted)", "(%u lines omitted)", self->omitted), self->omitted);

  for (GList *line = self->tail.head; line != NULL; line = line->next)
    {
      g_auto (LwBuildMessage) message = { 0 };

      lw_build_message_parse (&message, line->data);
      show (self, &message);
    }
}

const LwBuildMessage *
lw_build_output_get_first_error (LwBuildOutput *self)
{
  return &self->first_error;
}
