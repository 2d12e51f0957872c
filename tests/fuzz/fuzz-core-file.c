/* The notes of a host core file: nothing is read outside the file. */

#include <string.h>

#include "core/system/lw-core-file.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (LwElfFile) file = lw_elf_file_new (bytes);
  g_auto (LwCoreFile) core = { 0 };

  lw_core_file_parse (&core, file);
  g_assert_true (core.program == NULL || strlen (core.program) < size);
  g_assert_true (core.start == NULL || core.program != NULL);
  return 0;
}
