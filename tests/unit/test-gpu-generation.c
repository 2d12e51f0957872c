#include "core/system/lw-gpu-generation.h"

/* As nvdisasm shows a kernel that ptxas 13.0 has compiled for each. */
static void
test_known (void)
{
  static const struct
  {
    const char *architecture;
    guint grid_dim;
    guint stack_base;
    guint parameters;
    guint first_shared;
    gboolean has_apertures;
  } cases[] = {
    { "sm_75", 0xc, 0x28, 0x160, 0, TRUE },
    { "sm_80", 0xc, 0x28, 0x160, 0, TRUE },
    { "sm_89", 0xc, 0x28, 0x160, 0, TRUE },
    { "sm_90", 0xc, 0x28, 0x210, 0x400, TRUE },
    { "sm_90a", 0xc, 0x28, 0x210, 0x400, TRUE },
    { "sm_100", 0x370, 0x37c, 0x380, 0x400, FALSE },
    { "sm_103", 0x370, 0x37c, 0x380, 0x400, FALSE },
    { "sm_110", 0x370, 0x37c, 0x380, 0x400, FALSE },
    { "sm_121", 0x370, 0x37c, 0x380, 0x400, FALSE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const LwGpuGeneration *generation = lw_gpu_generation_parse (cases[i].architecture);

      g_assert_true (generation->is_known);
      g_assert_cmphex (generation->grid_dim, ==, cases[i].grid_dim);
      g_assert_cmphex (generation->stack_base, ==, cases[i].stack_base);
      g_assert_cmphex (generation->parameters, ==, cases[i].parameters);
      g_assert_cmphex (generation->reserved_shared_size, ==, cases[i].first_shared);
      g_assert_cmpint (generation->apertures != LW_OFFSET_UNKNOWN, ==, cases[i].has_apertures);
    }
}

static void
test_unknown (void)
{
  static const char *const names[] = { "sm_61",  "sm_9", "sm_130", "sm_4294967386",
                                       "sm_-90", "sm_",  "90",     "???",
                                       "",       NULL };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      const LwGpuGeneration *generation = lw_gpu_generation_parse (names[i]);

      g_assert_false (generation->is_known);
      g_assert_cmphex (generation->block_dim, ==, LW_OFFSET_UNKNOWN);
      g_assert_cmphex (generation->grid_dim, ==, LW_OFFSET_UNKNOWN);
      g_assert_cmphex (generation->apertures, ==, LW_OFFSET_UNKNOWN);
      g_assert_cmphex (generation->stack_base, ==, LW_OFFSET_UNKNOWN);
      g_assert_cmphex (generation->parameters, ==, LW_OFFSET_UNKNOWN);
      g_assert_cmphex (generation->reserved_shared_size, ==, 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/gpu-generation/known", test_known);
  g_test_add_func ("/gpu-generation/unknown", test_unknown);
  return g_test_run ();
}
