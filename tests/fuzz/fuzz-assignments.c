/* Whatever the source, each assignment that is found has a name that is in it, and a line of it. */

#include <string.h>

#include "core/warp/lw-assignments.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_utf8_make_valid (size > 0 ? (const char *) data : "", (gssize) size);
  g_autoptr (GArray) found = lw_assignments_find (text);
  guint last_line = 0;

  for (const char *p = text; *p != '\0'; p++)
    last_line += *p == '\n';
  for (guint i = 0; i < found->len; i++)
    {
      const LwAssignment *assignment = &g_array_index (found, LwAssignment, i);

      g_assert_nonnull (strstr (text, assignment->name));
      g_assert_cmpuint (assignment->line, <=, last_line);
    }
  return 0;
}
