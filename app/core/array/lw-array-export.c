#include "core/array/lw-array-export.h"

#include <glib/gi18n.h>

#include "core/array/lw-npy.h"
#include "core/base/lw-file.h"

typedef struct
{
  LwArray *array;
  LwExportFormat format;
} Export;

static GString *
make_npy (const LwArray *array)
{
  GString *content = lw_npy_make_header (array);

  if (lw_npy_get_stored_type (array->type) == array->type)
    return g_string_append_len (content, (const char *) array->bytes,
                                (gssize) array->length * lw_number_type_get_size (array->type));

  for (guint i = 0; i < array->length; i++)
    {
      float widened = (float) lw_array_get (array, i);

      g_string_append_len (content, (const char *) &widened, sizeof widened);
    }
  return content;
}

/* An array of one dimension makes a column, as spreadsheets and numpy.loadtxt() like it. */
static GString *
make_csv (const LwArray *array)
{
  GString *content = g_string_new (NULL);

  for (guint i = 0; i < array->length; i++)
    {
      g_autofree char *text = lw_array_print (array, i);

      g_string_append (content, text);
      g_string_append_c (content,
                         array->n_rows == 1 || (i + 1) % array->n_columns == 0 ? '\n' : ',');
    }
  return content;
}

/* An older file is replaced only by a whole one. */
static gboolean
write_file (const Export *export, GFile *file, GError **error)
{
  g_autofree char *unknown = lw_array_print_index (export->array, export->array->n_known);
  g_autoptr (GString) content = NULL;

  if (export->array->n_known < export->array->length)
    return lw_fail (error, LW_ERROR_MEMORY,
                    _ ("The element %s cannot be read. Make the shape smaller."), unknown);

  content = export->format == LW_EXPORT_NPY ? make_npy (export->array) : make_csv (export->array);
  return lw_file_save (g_file_peek_path (file), content->str, content->len, error);
}

static void
export_in_thread (GTask *task, gpointer file, gpointer export, GCancellable *cancellable)
{
  GError *error = NULL;

  if (write_file (export, file, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
export_free (gpointer export)
{
  lw_array_unref (((Export *) export)->array);
  g_free (export);
}

void
lw_array_export_async (
    LwArray *array, GFile *file, LwExportFormat format, GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (file, NULL, callback, data);
  Export *export = g_new (Export, 1);

  *export = (Export){ lw_array_ref (array), format };
  g_task_set_task_data (task, export, export_free);
  g_task_run_in_thread (task, export_in_thread);
}

gboolean
lw_array_export_finish (GFile *file, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, file), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}
