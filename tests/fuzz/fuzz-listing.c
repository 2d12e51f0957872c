/* What nvdisasm prints. */

#include <string.h>

#include "core/cubin/lw-disassembler.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup (size > 0 ? (const char *) data : "", size);

  for (guint count = 0; count < 5; count++)
    {
      g_auto (GStrv) texts = lw_disassembler_parse (text, 0, count);

      g_assert_true (texts == NULL || g_strv_length (texts) == count);
      for (guint i = 0; texts != NULL && i < count; i++)
        g_assert_true (*texts[i] != '\0' && strpbrk (texts[i], ";\n") == NULL);
    }
  return 0;
}
