/* A line from the debugger, and any text as an argument to it. */

#include <string.h>

#include "fuzz.h"
#include "mi/lw-mi-quote.h"
#include "mi/lw-mi-record.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *line = g_strndup (size > 0 ? (const char *) data : "", size);
  g_autoptr (LwMiRecord) record = lw_mi_record_parse (line);
  g_autofree char *quoted = lw_mi_quote (line);
  g_autofree char *echo = g_strconcat ("~", quoted, NULL);
  g_autoptr (LwMiRecord) echoed = lw_mi_record_parse (echo);

  g_assert_nonnull (record->text);
  g_assert_true (!record->damaged || record->results == NULL);
  g_assert_null (strpbrk (quoted, "\r\n"));
  g_assert_cmpstr (echoed->text, ==, line);
  return 0;
}
