/* A kernel's instructions, between semicolons. Each of its accesses is traced. */

#include "../unit/sass-listing.h"
#include "core/diagnosis/lw-provenance.h"
#include "fuzz.h"

static gboolean
read_constant (guint offset, guint32 *value, gconstpointer data)
{
  *value = offset * 0x9e3779b9U;
  return offset < 0x230;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup (size > 0 ? (const char *) data : "", size);
  g_autoptr (GArray) code = listing_new (text);
  LwProvenanceQuery query = { { 0x210, 0x218 }, 2, { 31 }, read_constant };
  LwSassAccess access;

  for (guint i = 0; i < code->len; i++)
    if (lw_sass_parse_access (lw_flow_get_text (code, i), &access))
      g_assert_cmpuint (lw_provenance_trace (code, i, &access, &query).bases, <,
                        1 << query.n_bases);
  return 0;
}
