#include "core/base/lw-error.h"

G_DEFINE_QUARK (lw_error, lw_error)

gboolean
lw_fail (GError **error, LwError code, const char *format, ...)
{
  g_autofree char *bytes = NULL;
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  bytes = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  message = g_utf8_make_valid (bytes, -1);
  g_set_error_literal (error, LW_ERROR, code, message);
  return FALSE;
}
