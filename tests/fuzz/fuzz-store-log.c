/* What the search's patch writes, as far as the findings of both kinds of search. */

#include "core/checker/lw-finding.h"
#include "core/checker/lw-store-findings.h"
#include "fuzz.h"

static void
list (GBytes *bytes, const LwCheck *check)
{
  g_autoptr (LwStoreLog) log = lw_store_log_new (bytes);
  LwStoreSites *sites = lw_store_sites_new ("/nonexistent/1");
  g_autoptr (GPtrArray) findings = lw_store_log_list_findings (log, sites, check);

  g_assert_true (log->complaint == NULL || g_utf8_validate (log->complaint, -1, NULL));
  for (guint i = 0; i < findings->len; i++)
    {
      LwFinding *finding = findings->pdata[i];
      g_autofree char *text = lw_finding_describe (finding);

      g_assert_true (g_utf8_validate (text, -1, NULL));
      g_assert_cmpuint (finding->count, >, 0);
      for (guint j = 0; j < finding->stores->len; j++)
        {
          const LwGpuStore *store = finding->stores->pdata[j];

          g_assert_cmpuint (store->element_offset + lw_number_type_get_size (store->element), <=,
                            store->size);
          g_assert_true (check->kind == LW_CHECK_WRITERS ||
                         lw_gpu_store_is_special (store, store->bytes, TRUE));
        }
    }
  lw_store_sites_free (sites);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);

  list (bytes, &(LwCheck){ LW_CHECK_NANS, TRUE });
  list (bytes, &(LwCheck){ LW_CHECK_WRITERS, .range.length = 8, .element = LW_NUMBER_F64 });
  return 0;
}
