/* Source text, searched for assignments to `x`. */

#include "core/values/lw-dead-stores.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup (size > 0 ? (const char *) data : "", size);
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (int));

  lw_source_has_dead_store (text, &(LwAssignmentSearch){ "x", 1, TRUE, lines, 4, TRUE });
  g_assert_false (
      lw_source_has_dead_store (text, &(LwAssignmentSearch){ "x", 1, FALSE, lines, 1 }));
  return 0;
}
