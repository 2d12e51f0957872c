/* The branch at which two threads have parted. */

#include "core/sass/lw-fork.h"
#include "sass-listing.h"

static void
check (const char *listing, guint a, guint b, const char *expected)
{
  g_autoptr (GArray) code = listing_new (listing);

  for (guint turn = 0; turn < 2; turn++)
    {
      g_autoptr (GArray) forks = lw_flow_find_forks (code, turn ? b : a, turn ? a : b);
      g_autoptr (GString) found = g_string_new (NULL);

      for (guint i = 0; i < forks->len; i++)
        g_string_append_printf (found, "%s%u", i > 0 ? " " : "", g_array_index (forks, guint, i));
      g_assert_cmpstr (found->str, ==, expected);
    }
}

static void
test_nested (void)
{
  /* if (0) { if (1) 2 else 4; 5 } else 7; 8 */
  const char *listing = "@P0 BRA 0x70; @P1 BRA 0x40; MOV; BRA 0x50; MOV; BSYNC B1; BRA 0x80; MOV;"
                        "BSYNC B0; MOV; EXIT";

  check (listing, 2, 4, "1");
  check (listing, 2, 5, "1");
  check (listing, 2, 7, "0");
  check (listing, 4, 9, "0");
  check (listing, 5, 8, "0");
  check (listing, 9, 10, "");
  check (listing, 2, 2, "");
}

static void
test_one_after_another (void)
{
  /* if (0) 1; if (2) 3; 4 */
  const char *listing = "@P0 BRA 0x20; MOV; @P1 BRA 0x40; MOV; MOV; EXIT";

  check (listing, 3, 4, "2");
  check (listing, 1, 2, "0");
  /* One has not waited for the other. */
  check (listing, 1, 5, "0");
}

static void
test_loops (void)
{
  /* while (0) { if (1) 2; 3 } 5 */
  const char *loop = "@P0 BRA 0x50; @P1 BRA 0x30; MOV; MOV; BRA 0x0; MOV; EXIT";
  /* while (0) { if (1) break; 2 } 4 */
  const char *with_break = "@P0 BRA 0x40; @P1 BRA 0x40; MOV; BRA 0x0; MOV; EXIT";
  /* do 0; while (1); 2 */
  const char *at_end = "MOV; @P0 BRA 0x0; MOV; EXIT";

  check (loop, 2, 3, "1");
  check (loop, 2, 5, "0");
  check (loop, 0, 5, "0");
  check (with_break, 2, 4, "0 1");
  check (at_end, 0, 2, "1");
  check (at_end, 1, 2, "1");
}

static void
test_early_return (void)
{
  /* if (0) { if (1) return; 2 } 3 */
  check ("@P0 BRA 0x30; @P1 EXIT; MOV; MOV; EXIT", 2, 3, "0");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/fork/nested", test_nested);
  g_test_add_func ("/fork/one-after-another", test_one_after_another);
  g_test_add_func ("/fork/loops", test_loops);
  g_test_add_func ("/fork/early-return", test_early_return);
  return g_test_run ();
}
