#include "core/base/lw-text-file.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "core/base/lw-error.h"

static gboolean
check_readable (const char *path, GError **error)
{
  struct stat status;

  if (stat (path, &status) != 0 || access (path, R_OK) != 0)
    return lw_file_fail (errno, error);
  if (!S_ISREG (status.st_mode))
    return lw_fail (error, LW_ERROR_FAILED, _ ("It is not a text file."));
  if (status.st_size > LW_TEXT_FILE_MAX_SIZE)
    return lw_fail (error, LW_ERROR_FAILED, _ ("It is larger than %d MiB."),
                    LW_TEXT_FILE_MAX_SIZE >> 20);
  return TRUE;
}

char *
lw_text_file_read (const char *path, LwTextFormat *format, GError **error)
{
  g_autofree char *data = NULL;
  gsize size;

  if (!check_readable (path, error) || !g_file_get_contents (path, &data, &size, error))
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
