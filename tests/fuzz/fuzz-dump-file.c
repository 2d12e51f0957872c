/* Nothing is read outside the file, and every mark that would be cleared lies within it. */

#include "core/system/lw-dump-file.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (LwElfFile) file = lw_elf_file_new (bytes);
  g_auto (LwDumpFile) dump = { 0 };
  g_autoptr (GError) error = NULL;
  LwBuffer result = { 0 };
  const LwDumpScan *scan;

  if (!lw_dump_file_parse (&dump, file, &error))
    {
      g_assert_true (g_utf8_validate (error->message, -1, NULL));
      return 0;
    }

  for (guint i = 0; i < dump.modules->len; i++)
    {
      g_autoptr (LwElfFile) module =
          lw_elf_file_open_section (file, g_array_index (dump.modules, guint64, i));

      g_assert_true (module == NULL || g_bytes_get_size (lw_elf_file_get_bytes (module)) <= size);
    }

  lw_dump_scan (data, size, &result);
  scan = (const LwDumpScan *) result.data;
  g_assert_cmpuint (dump.state_size, <=, size);
  g_assert_cmpint (dump.exception != NULL, ==, scan->n_marks > 0);
  for (guint i = 0; i < scan->n_marks; i++)
    g_assert_cmpuint (scan->numbers[i] + sizeof (guint32), <=, size);
  lw_buffer_clear (&result);
  return 0;
}
