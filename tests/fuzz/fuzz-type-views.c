/* A project's file of type views. */

#include "core/values/lw-type-view.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) views =
      lw_type_views_parse (size > 0 ? (const char *) data : "", size, &error);

  g_assert_true ((views == NULL) == (error != NULL));
  g_assert_true (error == NULL || g_utf8_validate (error->message, -1, NULL));
  for (guint i = 0; views != NULL && i < views->len; i++)
    g_assert_nonnull (((LwTypeView *) views->pdata[i])->patterns);
  return 0;
}
