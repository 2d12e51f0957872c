#include "core/search/lw-build-errors.h"

#include <string.h>

#include "core/base/lw-splice.h"
#include "core/base/lw-text.h"

/* A line of a template gets a message for each instance. */
#define MAX_LABEL_BYTES 1000
/* Make names the rule whose command failed, which is not where the fault is. */
#define FAILED_RULE ": \\*\\*\\* \\["

struct _LwBuildErrors
{
  GObject parent_instance;

  LwWorkspace *workspace;
  GPtrArray *all;    /* of LwBuildErrors: the errors, and then the warnings */
  GHashTable *files; /* arrays of the same, by path */
  const LwBuildError *current;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (LwBuildErrors, lw_build_errors, G_TYPE_OBJECT)

static void
build_error_clear (gpointer data)
{
  g_object_unref (((LwBuildError *) data)->spot);
}

static void
build_error_unref (gpointer data)
{
  g_rc_box_release_full (data, build_error_clear);
}

static void
clear (LwBuildErrors *self)
{
  self->current = NULL;
  g_hash_table_remove_all (self->files);
  g_ptr_array_set_size (self->all, 0);
  g_signal_emit (self, changed_signal, 0);
}

static void
on_begun (LwBuildErrors *self, LwLogSection section)
{
  if (section == LW_LOG_BUILD)
    clear (self);
}

static LwBuildError *
ensure_line (LwBuildErrors *self, const char *path, int line)
{
  GPtrArray *in_file = g_hash_table_lookup (self->files, path);
  g_autoptr (GRefString) text = NULL;
  LwBuildError *error = NULL;

  if (in_file == NULL)
    g_hash_table_insert (self->files, g_strdup (path), in_file = g_ptr_array_new ());
  for (guint i = 0; i < in_file->len; i++)
    if ((error = in_file->pdata[i])->spot->line == line)
      return error;

  text = error != NULL && error->spot->text != NULL ? g_ref_string_acquire (error->spot->text)
                                                    : lw_source_dup_text (NULL, path);
  error = g_rc_box_new0 (LwBuildError);
  error->spot = lw_spot_new (path, text, line, 0);
  g_ptr_array_add (in_file, error);
  g_ptr_array_add (self->all, error);
  return error;
}

/* What follows “FILE:LINE:COLUMN: ” or “FILE(LINE): ”. */
static const char *
skip_place (const char *message)
{
  for (const char *colon = message; *colon != '\0' && (colon = strstr (colon + 1, ": ")) != NULL;)
    if (g_ascii_isdigit (colon[-1]) || colon[-1] == ')')
      return colon + strlen (": ");
  return message;
}

static void
add_message (LwSpot *spot, const char *message)
{
  g_autofree char *before = g_steal_pointer (&spot->label);

  if (before == NULL)
    spot->label = g_strdup (message);
  else if (strstr (before, message) != NULL || strlen (before) > MAX_LABEL_BYTES)
    spot->label = g_steal_pointer (&before);
  else
    spot->label = g_strjoin ("\n", before, message, NULL);
}

static int
put_errors_first (gconstpointer a, gconstpointer b)
{
  return (*(LwBuildError *const *) b)->is_error - (*(LwBuildError *const *) a)->is_error;
}

static void
on_added (LwBuildErrors *self, const LwLogEntry *entry)
{
  g_autofree char *path = NULL;
  LwBuildError *error;

  if (!lw_workspace_is_building (self->workspace) || entry->file == NULL || entry->line <= 0 ||
      (entry->level != LW_LOG_ERROR && entry->level != LW_LOG_WARNING) ||
      lw_text_matches (entry->text, FAILED_RULE))
    return;

  path = lw_file_canonicalize (entry->file);
  error = ensure_line (self, path, entry->line);
  add_message (error->spot, skip_place (entry->text));
  if (entry->level == LW_LOG_ERROR && !error->is_error)
    {
      error->is_error = TRUE;
      g_ptr_array_sort (self->all, put_errors_first);
    }
  g_signal_emit (self, changed_signal, 0);
}

LwBuildErrors *
lw_build_errors_new (LwWorkspace *workspace, LwLog *log)
{
  LwBuildErrors *self = g_object_new (LW_TYPE_BUILD_ERRORS, NULL);

  self->workspace = workspace;
  g_signal_connect_object (workspace, "entered", G_CALLBACK (clear), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (log, "begun", G_CALLBACK (on_begun), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (log, "added", G_CALLBACK (on_added), self, G_CONNECT_SWAPPED);
  return self;
}

guint
lw_build_errors_get_count (LwBuildErrors *self)
{
  return self->all->len;
}

gboolean
lw_build_errors_has_file (LwBuildErrors *self, const char *path)
{
  return g_hash_table_contains (self->files, path);
}

GHashTable *
lw_build_errors_dup_lines (LwBuildErrors *self, const char *path, const char *text)
{
  GPtrArray *in_file = g_hash_table_lookup (self->files, path);
  GHashTable *lines = g_hash_table_new_full (NULL, NULL, NULL, build_error_unref);
  g_autoptr (GArray) splices = NULL;

  for (guint i = 0; in_file != NULL && i < in_file->len; i++)
    {
      LwBuildError *error = in_file->pdata[i];
      gpointer line;

      if (splices == NULL)
        splices = lw_splices_compare (error->spot->text != NULL ? error->spot->text : text, text);
      line = GINT_TO_POINTER (lw_splices_follow (splices, error->spot->line));
      if (error->is_error || !g_hash_table_contains (lines, line))
        g_hash_table_insert (lines, line, g_rc_box_acquire (error));
    }
  return lines;
}

const LwBuildError *
lw_build_errors_step (LwBuildErrors *self, gboolean is_forward)
{
  guint count = self->all->len;
  guint position;

  if (count == 0)
    return NULL;
  if (!g_ptr_array_find (self->all, self->current, &position))
    position = is_forward ? count - 1 : 0;
  self->current = self->all->pdata[(position + (is_forward ? 1 : count - 1)) % count];
  return self->current;
}

static void
lw_build_errors_finalize (GObject *object)
{
  LwBuildErrors *self = LW_BUILD_ERRORS (object);

  g_hash_table_unref (self->files);
  g_ptr_array_unref (self->all);

  G_OBJECT_CLASS (lw_build_errors_parent_class)->finalize (object);
}

static void
lw_build_errors_class_init (LwBuildErrorsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_build_errors_finalize;

  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_build_errors_init (LwBuildErrors *self)
{
  self->all = g_ptr_array_new_with_free_func (build_error_unref);
  self->files =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
}
