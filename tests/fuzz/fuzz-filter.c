/* The filter of CUDA Info, on every page. */

#include <string.h>

#include "core/info/lw-info-page.h"
#include "fuzz.h"

/* @row is a mask of the columns that are yet to be read. */
static LwCellValue
get_cell (gconstpointer row, guint column, gconstpointer data)
{
  const LwInfoPageSpec *page = data;

  return (LwCellValue){ lw_info_field_get_type (page->columns[column].field),
                        (GPOINTER_TO_UINT (row) >> column) & 1,
                        column,
                        { column, 1, 0 },
                        "lab.cu:29" };
}

static void
try_page (LwInfoPage page, const char *text)
{
  const LwInfoPageSpec *spec = lw_info_page_get_spec (page);
  g_autoptr (GError) error = NULL;
  LwFilterSpan mistake;
  g_autoptr (LwFilter) filter = lw_info_page_parse_filter (page, text, &mistake, &error);

  g_assert_true ((filter == NULL) == (error != NULL));
  if (filter == NULL)
    {
      g_assert_true (mistake.start <= mistake.end && mistake.end <= strlen (text));
      g_assert_true (g_utf8_validate (error->message, -1, NULL));
    }
  else if (lw_filter_matches (filter, get_cell, NULL, spec))
    {
      /* The Lanes page relies on this to leave warps unread. */
      g_assert_true (lw_filter_may_match (filter, get_cell, GUINT_TO_POINTER (0x55555), spec));
      g_assert_true (lw_filter_may_match (filter, get_cell, GUINT_TO_POINTER (0xaaaaa), spec));
    }
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup (size > 0 ? (const char *) data : "", size);

  for (LwInfoPage page = 0; page < LW_N_PAGES; page++)
    try_page (page, text);
  return 0;
}
