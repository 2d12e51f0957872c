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

  for (gsize i = 0; i < lw_elf_file_count_sections (file); i++)
    {
      g_autoptr (LwElfFile) module = lw_dump_file_open_module (file, i);

      g_assert_true (module == NULL || g_bytes_get_size (lw_elf_file_get_bytes (module)) <= size);
    }

  if (!lw_dump_file_parse (&dump, file, &error))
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
