/* Nothing is read outside the file, and every mark that would be cleared lies within it. */

#include "core/system/lw-dump-file.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_auto (LwDumpFile) dump = { 0 };
  g_autoptr (GError) error = NULL;

  if (!lw_dump_file_parse (&dump, data, size, &error))
    {
      g_assert_true (g_utf8_validate (error->message, -1, NULL));
      return 0;
    }

  g_assert_cmpuint (dump.state_size, <=, size);
  g_assert_cmpint (dump.exception != NULL, ==, dump.marks->len > 0);
  for (guint i = 0; i < dump.marks->len; i++)
    g_assert_cmpuint (g_array_index (dump.marks, guint64, i) + sizeof (guint32), <=, size);
  return 0;
}
