#include "core/base/lw-text-file.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <unistd.h>

#include "core/base/lw-error.h"

static gboolean
check_readable (const char *path, GError **error)
{
  if (!lw_file_can_access (path, R_OK))
    return lw_file_fail (errno, error);
  if (!lw_file_test (path, G_FILE_TEST_IS_REGULAR))
    return lw_fail (error, LW_ERROR_FAILED, _ ("It is not a text file."));
  if (lw_file_stamp_get (path).size > LW_TEXT_FILE_MAX_SIZE)
    return lw_fail (error, LW_ERROR_FAILED, _ ("It is larger than %d MiB."),
                    LW_TEXT_FILE_MAX_SIZE >> 20);
  return TRUE;
}

char *
lw_text_file_read (const char *path, LwTextFormat *format, GError **error)
{
  g_autofree char *data = NULL;
  gsize size;

  if (!check_readable (path, error) || !lw_file_read (path, &data, &size, error))
    return NULL;
  return lw_text_decode (data, size, format, error);
}

gboolean
lw_text_file_write (const char *path, const char *text, const LwTextFormat *format, GError **error)
{
  g_autoptr (GBytes) bytes = lw_text_encode (text, format, error);

  return bytes != NULL &&
         lw_file_write (path, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), error);
}
