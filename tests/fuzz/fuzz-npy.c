/* A file that is accepted can be compared with, and is read back the same once it is exported. */

#include <string.h>

#include "core/array/lw-array-statistics.h"
#include "core/array/lw-npy.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_auto (LwNpy) file = { 0 };
  g_auto (LwNpy) copy = { 0 };
  g_autoptr (LwArrayStatistics) statistics = NULL;
  g_autoptr (GString) exported = NULL;
  g_autoptr (GError) error = NULL;

  if (!lw_npy_parse (&file, data, size, &error))
    {
      g_assert_true (g_utf8_validate (error->message, -1, NULL));
      return 0;
    }

  exported = lw_npy_make_header (file.array);
  g_string_append_len (exported, (const char *) file.array->bytes,
                       (gssize) file.array->length * lw_number_type_get_size (file.array->type));
  g_assert_true (lw_npy_parse (&copy, (const guint8 *) exported->str, exported->len, NULL));
  g_assert_true (lw_npy_check_match (&copy, file.array, NULL));
  lw_npy_check_match (&file, copy.array, NULL);

  statistics = g_new0 (LwArrayStatistics, 1);
  statistics->array = lw_array_ref (file.array);
  statistics->reference = lw_array_ref (copy.array);
  lw_array_statistics_run (statistics);
  g_assert_cmpuint (statistics->counts[LW_ARRAY_SEARCH_DIFFERENT], ==, 0);
  return 0;
}
