/* A variable that is found in PTX is named there. */

#include <string.h>

#include "core/cubin/lw-ptx.h"
#include "fuzz.h"

#define MAX_LINES 24

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree guint8 *lines = g_memdup2 (data, size);

  for (gsize i = 0; i < size; i++)
    lines[i] = lines[i] == '\n' ? '\0' : lines[i];

  for (guint line = 0; line < MAX_LINES; line++)
    {
      g_auto (LwVariablePlace) place = { 0 };

      if (lw_ptx_find_shared_variable ((LwSection){ lines, size }, line, &place))
        {
          g_assert_nonnull (memmem (data, size, place.name, strlen (place.name)));
          g_assert_cmpint (place.offset, >=, -1);
        }
    }
  return 0;
}
