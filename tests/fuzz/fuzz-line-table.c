/* Whatever a line table's header names lies inside the sections. */

#include <string.h>

#include "core/source/lw-line-table.h"
#include "fuzz.h"

static void
check_file (const LwLineTableFile *file, gpointer data)
{
  const LwSection *all = data;

  g_assert_cmpuint (file->table, <, all->size);
  g_assert_cmpuint (strlen (file->folder), <, all->size);
  g_assert_cmpuint (strlen (file->name), <, all->size);
  g_assert_true (file->md5 == NULL || file->md5 + LW_MD5_SIZE <= all->data + all->size);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  LwSection all = { data, size };

  lw_line_tables_foreach_file (&(LwLineSections){ all, all, all }, check_file, &all);
  return 0;
}
