/* Banks and sectors. The expected figures follow from 32 banks of 4 bytes and sectors of 32. */

#include "core/warp/lw-footprint.h"

#define ALL G_MAXUINT32

typedef struct
{
  guint size, width;
  guint32 lanes;
  guint64 base;
  guint stride; /* in bytes, from lane to lane */
  guint period; /* after so many lanes the addresses start again */
  const char *verdict;
} Case;

static void
analyze (LwFootprint *footprint, LwSpace space, const Case *access)
{
  *footprint = (LwFootprint){
    .space = space, .size = access->size, .width = access->width, .lanes = access->lanes
  };
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    footprint->addresses[lane] = access->base + (guint64) (lane % access->period) * access->stride;
  lw_footprint_analyze (footprint);
}

static void
check_cases (LwSpace space, const Case *cases, guint n_cases)
{
  for (guint i = 0; i < n_cases; i++)
    {
      g_auto (LwFootprint) footprint = { 0 };
      g_autofree char *verdict = NULL;

      analyze (&footprint, space, &cases[i]);
      verdict = lw_footprint_dup_verdict (&footprint);
      g_test_message ("case %u", i);
      g_assert_cmpstr (verdict, ==, cases[i].verdict);
    }
}

static void
test_banks (void)
{
  static const Case cases[] = {
    { 4, 4, ALL, 0x400, 4, 32, "No bank conflict" },
    { 4, 4, ALL, 0x400, 8, 32, "2-way bank conflict" },
    { 4, 4, ALL, 0x400, 128, 32, "32-way bank conflict" },
    { 4, 4, ALL, 0x400, 132, 32, "No bank conflict" },
    { 4, 4, ALL, 0x400, 0, 32, "Broadcast: no bank conflict" },
    { 4, 4, ALL, 0x400, 128, 4, "4-way bank conflict" },
    { 4, 4, 0x0000ffff, 0x400, 8, 32, "No bank conflict" },
    { 4, 4, 0x80000101, 0x400, 128, 32, "3-way bank conflict" },
    { 4, 4, 0x00000020, 0x400, 0, 32, "No bank conflict" },
    { 1, 1, ALL, 0x401, 1, 32, "Broadcast: no bank conflict" },
    { 1, 1, ALL, 0x400, 32, 32, "8-way bank conflict" },
    { 2, 2, ALL, 0x402, 4, 32, "No bank conflict" },
    { 2, 2, ALL, 0x400, 64, 32, "16-way bank conflict" },
    { 8, 8, ALL, 0x400, 8, 32, "No bank conflict" },
    { 8, 8, ALL, 0x400, 16, 32, "2-way bank conflict" },
    { 8, 8, ALL, 0x400, 128, 32, "16-way bank conflict" },
    { 8, 8, 0x00010001, 0x400, 128, 32, "No bank conflict" },
    { 16, 16, ALL, 0x400, 16, 32, "No bank conflict" },
    { 16, 16, ALL, 0x400, 32, 32, "2-way bank conflict" },
    { 16, 16, ALL, 0x400, 128, 32, "8-way bank conflict" },
    { 16, 16, ALL, 0x400, 0, 32, "Broadcast: no bank conflict" },
    { 12, 4, ALL, 0x400, 12, 32, "No bank conflict" },
    { 16, 4, ALL, 0x400, 16, 32, "4-way bank conflict" },
    { 32, 16, ALL, 0x400, 32, 32, "2-way bank conflict" },
    { 8, 8, ALL, 0x400, 12, 32, "Misaligned in 16 lanes" },
  };

  check_cases (LW_SPACE_SHARED, cases, G_N_ELEMENTS (cases));
}

static void
test_sectors (void)
{
  static const Case cases[] = {
    { 4, 4, ALL, 0x7f0000000000, 4, 32, "4 sectors" },
    { 4, 4, ALL, 0x7f0000000004, 4, 32, "5 sectors" },
    { 4, 4, ALL, 0x1000, 8, 32, "8 sectors" },
    { 4, 4, ALL, 0x1000, 4096, 32, "32 sectors" },
    { 4, 4, ALL, 0x1000, 0, 32, "1 sector" },
    { 4, 4, 0x000100ff, 0x1000, 4, 32, "2 sectors" },
    { 1, 1, ALL, 0x1000, 1, 32, "1 sector" },
    { 2, 2, ALL, 0x1000, 2, 32, "2 sectors" },
    { 8, 8, ALL, 0x1000, 8, 32, "8 sectors" },
    { 16, 16, ALL, 0x1000, 16, 32, "16 sectors" },
    { 12, 4, ALL, 0x1018, 64, 32, "64 sectors" },
    { 4, 4, 0x1, 0x1001, 4, 32, "Misaligned in 1 lane" },
  };

  check_cases (LW_SPACE_GLOBAL, cases, G_N_ELEMENTS (cases));
}

static void
test_other_spaces (void)
{
  static const Case local[] = {
    { 4, 4, ALL, 0xfffc40, 0, 32, "4 sectors" },
    { 4, 4, ALL, 0xfffc40, 4, 4, "16 sectors" },
    { 8, 8, ALL, 0xfffc40, 0, 32, "8 sectors" },
  };
  static const Case constant[] = {
    { 4, 4, ALL, 0x10, 0, 32, "Broadcast: 1 address" },
    { 4, 4, ALL, 0x10, 4, 4, "4 addresses" },
  };

  check_cases (LW_SPACE_LOCAL, local, G_N_ELEMENTS (local));
  check_cases (LW_SPACE_CONSTANT, constant, G_N_ELEMENTS (constant));
}

static void
check_text (char *text, const char *expected)
{
  g_assert_cmpstr (text, ==, expected);
  g_free (text);
}

static void
test_who_touches_what (void)
{
  g_auto (LwFootprint) banks = { 0 };
  g_auto (LwFootprint) sectors = { 0 };

  analyze (&banks, LW_SPACE_SHARED, &(Case){ 8, 8, 0x00010105, 0x400, 16, 32, NULL });
  g_assert_cmphex (banks.conflicting, ==, 0x101);
  check_text (lw_footprint_describe_lane (&banks, 2), "Lane 2: address 0x420, banks 8 to 9");
  check_text (lw_footprint_describe_unit (&banks, 1),
              "Bank 1: 2 different words at once\nLanes 0, 8, 16");
  check_text (lw_footprint_describe_unit (&banks, 2), "Bank 2: unused");

  analyze (&sectors, LW_SPACE_GLOBAL, &(Case){ 4, 4, ALL, 0x1000, 8, 32, NULL });
  g_assert_false (lw_footprint_is_ideal (&sectors));
  check_text (lw_footprint_describe_unit (&sectors, 7),
              "Sector at 0x10e0: 16 of 32 bytes used\nLanes 28–31");
  check_text (lw_footprint_explain (&sectors),
              "32 lanes, 4-byte elements in global memory. 128 of the 256 bytes fetched are used. "
              "Side by side and aligned, they would take 4 sectors.");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/footprint/banks", test_banks);
  g_test_add_func ("/footprint/sectors", test_sectors);
  g_test_add_func ("/footprint/other-spaces", test_other_spaces);
  g_test_add_func ("/footprint/who-touches-what", test_who_touches_what);
  return g_test_run ();
}
