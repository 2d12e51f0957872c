/* Nothing is read outside the file, and a dump has one fingerprint. */

#include "core/report/lw-dump-fingerprint.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (LwElfFile) file = lw_elf_file_new (bytes);
  g_auto (LwDumpFile) facts = { 0 };
  g_autofree char *first = NULL;
  g_autofree char *second = NULL;

  if (!lw_dump_file_parse (&facts, file, NULL))
    return 0;
  first = lw_dump_fingerprint (file, &facts);
  second = lw_dump_fingerprint (file, &facts);
  g_assert_cmpstr (first, ==, second);
  return 0;
}
