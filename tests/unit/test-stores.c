/* What the search's patch writes, and the types of the stores that it names. */

#include <string.h>

#include "core/checker/lw-store-log.h"
#include "core/checker/lw-store-type.h"
#include "sass-listing.h"

#define HEADER "lanewise-stores 1\nfunction 1 4 _Z4rootPf\nlaunch 7 1 4 1 1 64 1 1 0\n"
#define STORE "store 7 1 1b0 2 0 0 9 0 0 7f00 8 3 1 00000000ffffff7f\n"

static LwStoreLog *
parse (const char *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  return lw_store_log_new (bytes);
}

static void
test_log (void)
{
  g_autoptr (LwStoreLog) log = parse (HEADER STORE "fill 3\ncount 12\nerror a: b\nlost\nstore 7 1");
  const LwGpuStore *store = log->stores->pdata[0];
  g_autofree char *value = lw_gpu_store_dup_value (store, NULL);
  g_autofree char *address = lw_gpu_store_dup_address (store);

  g_assert_null (log->damage);
  g_assert_cmpuint (log->stores->len, ==, 1);
  g_assert_cmpstr (store->launch.kernel, ==, "_Z4rootPf");
  g_assert_cmpuint (store->launch.block.x, ==, 64);
  g_assert_cmpuint (store->offset, ==, 0x1b0);
  g_assert_cmpstr (value, ==, "nan");
  g_assert_cmpstr (address, ==, "0x7f04");
  g_assert_cmpuint (log->n_launches, ==, 12);
  g_assert_cmpuint (log->transfers->len, ==, 1);
  g_assert_cmpstr (log->complaint, ==, "a: b");
  g_assert_true (log->has_lost);
}

static void
test_damage (void)
{
  static const char *const lines[] = {
    "store 7 1 1b0 2 0 0 9 0 0 7f00 4 3 1 ffffff7f\n", /* the word lies outside the value */
    "store 7 1 1b0 2 0 0 9 0 0 7f00 4 3 0 ffff\n",
    "store 7 1 1b0 2 0 0 9 0 0 7f00 4 3 0 -\n",
    "store 7 1 1b0 -2 0 0 9 0 0 7f00 4 3 0 ffffff7f\n",
    "function 1 4 again\n",
    "\n",
  };
  g_autoptr (LwStoreLog) newer = parse ("lanewise-stores 2\n" STORE);

  g_assert_cmpstr (newer->damage, ==, "Line 1 makes no sense.");
  for (guint i = 0; i < G_N_ELEMENTS (lines); i++)
    {
      g_autofree char *text = g_strconcat (HEADER STORE, lines[i], STORE, NULL);
      g_autoptr (LwStoreLog) log = parse (text);

      g_assert_cmpstr (log->damage, ==, "Line 5 makes no sense.");
      g_assert_cmpuint (log->stores->len, ==, 1);
    }
}

/* The store is the last instruction of @listing. */
static void
check_type (const char *listing, guint offset, const char *expected)
{
  g_autoptr (GArray) code = listing_new (listing);
  g_autoptr (LwValueFlow) flow = lw_value_flow_new (code);
  LwStoreType type = lw_value_flow_find_type (flow, code->len - 1, offset);
  const char *name = lw_gpu_store_get_type_name (&(LwGpuStore){ .element = type.type });
  g_autofree char *found = g_strconcat (name != NULL      ? name
                                        : type.is_integer ? "integer"
                                                          : "unknown",
                                        type.is_guess ? "?" : "", NULL);

  g_assert_cmpstr (found, ==, expected);
}

#define STG "STG.E desc[UR4][R2.64],R4"
#define STG_16 "STG.E.U16 desc[UR4][R2.64],R4"
#define STG_64 "STG.E.64 desc[UR4][R2.64],R4"

static void
test_results (void)
{
  check_type ("FFMA R4,R0,R1,R2;" STG, 0, "float");
  check_type ("DADD R4,R6,R8;" STG_64, 7, "double");
  check_type ("HADD2.F32 R4,-RZ,R0.H0_H0;" STG, 0, "float");
  check_type ("HFMA2.BF16_V2 R4,R0,R1,R2;" STG, 0, "bfloat16");
  check_type ("F2FP.PACK_AB R4,R0,R1;" STG, 0, "half");
  check_type ("F2F.F16.F32 R4,R0;" STG_16, 0, "half");
  check_type ("F2F.F32.F64 R4,R0;" STG, 0, "float");
  check_type ("F2FP.SATFINITE.E4M3.F32.PACK_AB_MERGE_C R4,R0,R1,RZ;" STG_16, 0, "integer");
  check_type ("HMMA.16816.F32.BF16 R1,R8,R12,RZ;" STG, 0, "float");
  check_type ("F2I.TRUNC.NTZ R4,R0;" STG, 0, "integer");
  check_type ("IADD3 R4,R0,-0x1,RZ; FMUL R5,R0,R0;" STG_64, 0, "integer");
  check_type ("IADD3 R4,R0,-0x1,RZ; FMUL R5,R0,R0;" STG_64, 4, "float");
  check_type ("LDG.E R4,desc[UR4][R2.64];" STG, 0, "unknown");
  check_type ("FADD R4,R0,R0; FUTURE R4,R0;" STG, 0, "unknown");
  check_type ("FADD R4,R0,R0; CALL.ABS.NOINC 0x0;" STG, 0, "unknown");
  check_type ("FADD R4,R0,R0; REDG.E.ADD.F32 desc[UR4][R2.64],R4", 0, "unknown");
}

static void
test_moves (void)
{
  check_type ("FADD R0,R1,R1; IMAD.MOV.U32 R6,RZ,RZ,R0; SEL R4,R6,RZ,P0;" STG, 0, "float");
  check_type ("DMUL R8,R0,R0; FSEL R5,R9,R1,P0;" STG_64, 7, "double");
  check_type ("FADD R20,R0,R0; CALL.ABS.NOINC 0x0; MOV R4,R20;" STG, 0, "float");
  check_type ("HMUL2 R0,R1,R1; FADD R4,R1,R1; PRMT R4,R0,0x7610,R4;" STG_16, 0, "half");
  check_type ("FADD R0,R1,R1; LOP3.LUT R4,R0,0x80000000,RZ,0x3c,!PT;" STG, 0, "float?");
  check_type ("FADD R0,R1,R1; IADD3 R1,R1,0x1,RZ; LOP3.LUT R4,R0,R1,RZ,0x3c,!PT;" STG, 0,
              "unknown");
  check_type ("HFMA2.MMA R4,-RZ,RZ,1.875,0;" STG, 0, "unknown");
  /* A bfloat16 that is rounded in software. */
  check_type ("IADD3 R0,R1,0x7fff,RZ; SHF.R.U32.HI R0,RZ,0x10,R0; SEL R4,R0,0x7fc0,P0;" STG_16, 0,
              "unknown");
}

static void
test_paths (void)
{
  check_type ("FADD R4,R0,R0; @P0 MOV R4,RZ;" STG, 0, "float");
  check_type ("FADD R4,R0,R0; IADD3 R4,R0,R0,RZ;" STG, 0, "integer");
  check_type ("FADD R4,R0,R0; @P0 BRA 0x1030; IADD3 R4,R0,R0,RZ;" STG, 0, "float");
  check_type ("FADD R4,R0,R0; @P0 BRA 0x1030; HADD2 R4,R0,R0;" STG, 0, "unknown");
  check_type ("MOV R4,R6; FADD R6,R0,R0; @P0 BRA 0x1000;" STG, 0, "float");
}

static void
test_ptx (void)
{
  g_assert_cmpint (lw_store_type_from_ptx ("st.global.v4.f32 \t[%rd1], {%f1}", 16).type, ==,
                   LW_NUMBER_F32);
  g_assert_cmpint (lw_store_type_from_ptx ("@%p1 st.f64 \t[%rd1], %fd1;", 8).type, ==,
                   LW_NUMBER_F64);
  g_assert_cmpint (lw_store_type_from_ptx ("st.global.b32 \t[%rd1], %f32 ;", 4).type, ==,
                   LW_NUMBER_NONE);
  g_assert_cmpint (lw_store_type_from_ptx ("st.volatile.f32 [%rd1], %f1;", 8).type, ==,
                   LW_NUMBER_NONE);
  g_assert_cmpint (lw_store_type_from_ptx ("add.f32 \t%f1, %f2, %f3;", 4).type, ==, LW_NUMBER_NONE);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/stores/log", test_log);
  g_test_add_func ("/stores/damage", test_damage);
  g_test_add_func ("/stores/results", test_results);
  g_test_add_func ("/stores/moves", test_moves);
  g_test_add_func ("/stores/paths", test_paths);
  g_test_add_func ("/stores/ptx", test_ptx);
  return g_test_run ();
}
