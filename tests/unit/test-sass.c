/* Operands, addresses and control flow of SASS. */

#include "core/sass/lw-sass.h"
#include "core/system/lw-tensor-map.h"
#include "sass-listing.h"

/* "R2 R3 P0" for what @text may write; "all" if that is not known. */
static void
check_written (const char *text, const char *expected)
{
  g_autoptr (GString) names = g_string_new (NULL);
  LwSassOp op;

  lw_sass_parse (text, &op);
  for (guint i = 0; i < op.n_written; i++)
    {
      g_autofree char *name = lw_slot_to_string (op.written[i]);

      g_string_append_printf (names, "%s%s", i > 0 ? " " : "", name);
    }
  g_assert_cmpstr (op.writes_anything ? "all" : names->str, ==, expected);
}

static void
test_results (void)
{
  check_written ("LDG.E.128 R4,desc[UR4][R2.64]", "R4 R5 R6 R7");
  check_written ("LDS R5[R4]", "R5");
  check_written ("IADD3 R2, P0, R2, R4, RZ ;", "R2 P0");
  check_written ("IMAD.WIDE.U32 R2,R7,0x4,R2", "R2 R3");
  check_written ("ISETP.GE.AND P1,PT,R0,UR4,P0", "P1");
  check_written ("ATOMG.E.ADD.64.STRONG.GPU PT,R4,desc[UR4][R2.64],R6", "R4 R5");
  check_written ("ULDC.64 UR4,c[0x0][0x208]", "UR4 UR5");
  check_written ("@!P0 STG.E desc[UR4][R2.64],R5", "");
  check_written ("MOV R2,R2", "");
  check_written ("CALL.ABS.NOINC 0x0", "all");
  check_written ("FUTURE R1,R2", "all");
  check_written ("@R0 MOV R1,R2", "all");
  check_written ("", "all");
}

/* As nvcc compiles them for sm_75 to sm_120. */
static void
test_several_results (void)
{
  check_written ("LDG.E.ENL2.256 R8,R4,desc[UR4][R4.64]", "R8 R9 R10 R11 R4 R5 R6 R7");
  check_written ("LDG.E.ENL2.256 RZ,R4,desc[UR4][R2.64]", "R4 R5 R6 R7");
  check_written ("LDG.E.ENL2.256 P1,R16,R4[R2]", "P1 R16 R17 R18 R19 R4 R5 R6 R7");
  check_written ("STG.E.ENL2.256 desc[UR4][R12.64],R8,R4", "");
  check_written ("ATOM.E.ADD.F32x4.FTZ.RN.STRONG.GPU P0,R4,desc[UR4][R10.64],R4", "P0 R4 R5 R6 R7");
  check_written ("IMNMX.U64 P0,P1,R4,R4,R6,PT,!PT", "P0 P1 R4 R5");
  check_written ("IMAD.WIDE.U32 R4,P0,R3,R6,R4", "R4 R5 P0");
  check_written ("SHFL.IDX P6,R14,R13,R12,R11", "P6 R14");
  check_written ("MATCH.ALL.U64 P6,R14,R12", "P6 R14");
  check_written ("R2UR P0,UR4,R8", "P0 UR4");
  check_written ("F2I.F64.TRUNC R4,R6", "R4");
  check_written ("F2I.U64.F64.TRUNC R4,R6", "R4 R5");
  check_written ("I2F.U64 R4,R6", "R4");
  check_written ("I2F.F64 R4,R6", "R4 R5");
  check_written ("F2F.F32.F64 R4,R6", "R4");
  check_written ("F2F.F64.F32 R4,R6", "R4 R5");
  check_written ("TEX.LL R42,R40,R34,R15,UR4,2D", "R42 R43 R40 R41");
  check_written ("ELECT P6,UR79,PT", "P6 UR79");
  check_written ("R2P PR,R0,0x12", "P1 P4");
  check_written ("VOTEU.ALL UP0,P1", "UP0");
  check_written ("VOTE.ANY R0,P2,P1", "R0 P2");
  check_written ("LDCU.128 UR12,c[0x0][0x380]", "UR12 UR13 UR14 UR15");
  check_written ("LDSM.16.MT88 R0[R0]", "R0");
  check_written ("LDSM.16.M88.2 R4[R0]", "R4 R5");
  check_written ("LDSM.16.M88.4 R4[R0+UR4]", "R4 R5 R6 R7");
  check_written ("HMMA.16816.F32.BF16 R4,R8,R12,R4", "R4 R5 R6 R7");
  check_written ("SYNCS.PHASECHK.TRANS64.TRYWAIT P0[R6+URZ],R5", "P0");
  check_written ("SYNCS.ARRIVE.TRANS64.A1T0 R2[UR7],RZ", "R2 R3");
  check_written ("SYNCS.EXCH.64 URZ[UR8],UR4", "");
  check_written ("UBLKCP.S.G [UR4][UR6],UR12", "");
}

/* Tensor cores write up to 256 registers, some of them later. */
static void
test_unknown_results (void)
{
  static const char *const texts[] = {
    "HGMMA.64x128x16.F32 R24,gdesc[UR12],R24,gsb0",
    "IGMMA.64x256x32.S8.S8 R24,gdesc[UR4],RZ,!UPT",
    "DMMA.16x8x16 R4,R12,R28,R4",
    "LDTM.x32 R4,tmem[UR4+0x60]",
    "UTCHMMA.2CTA gdesc[UR34],gdesc[UR36],tmem[UR10],tmem[UR22],idesc[UR23],UPT",
    "HMMA.32816.F32 R4,R8,R12,R4",
    "LDSM.16.M88.8 R4[R0]",
    "LDG.E.512 R4,desc[UR4][R2.64]",
    "MOV.128 R4,R8",
    "IADD3.64.96 R4,R4,R8,RZ",
    "STG.E.FUTURE desc[UR4][R2.64],R4",
  };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    check_written (texts[i], "all");
}

static void
check_move (const char *text, guint32 expected)
{
  LwSassOp op;

  lw_sass_parse (text, &op);
  g_assert_cmpstr (op.opcode, ==, "MOV");
  g_assert_cmphex (op.operands[1].value, ==, expected);
}

static void
test_halves (void)
{
  check_move ("HFMA2 R5,-RZ,RZ,0,0", 0);
  check_move ("HFMA2 R5, -RZ, RZ, 0, 0.0001220703125 ;", 0x800);
  check_move ("@P0 HFMA2.MMA R7,-RZ,RZ,1.875,-2", 0x3f80c000);
  check_move ("HFMA2 R4,-RZ,RZ,65504,5.9604644775390625e-08", 0x7bff0001);
}

static void
test_operands (void)
{
  LwSassOp op;

  lw_sass_parse ("@!UP1 IADD3.X R3,~R5.reuse,-0x10,c[0x3][0x24],!PT,R2.H1", &op);
  g_assert_cmpstr (op.opcode, ==, "IADD3");
  g_assert_true (lw_sass_is_guarded (&op) && lw_sass_has (&op, " X "));
  g_assert_cmpuint (op.guard.value, ==, LW_SLOT_UP + 1);
  g_assert_true (op.guard.sign == '!');
  g_assert_cmpuint (op.n_operands, ==, 6);
  g_assert_true (op.operands[1].value == LW_SLOT_R + 5 && op.operands[1].sign == '~');
  g_assert_true (op.operands[2].value == 0x10 && op.operands[2].sign == '-');
  g_assert_cmpuint (op.operands[3].value, ==, LW_SASS_CONSTANT (3, 0x24));
  g_assert_true (op.operands[4].is_predicate && op.operands[4].kind == LW_OPERAND_NUMBER);
  g_assert_cmpint (op.operands[5].kind, ==, LW_OPERAND_OTHER);
}

static void
test_limits (void)
{
  g_autofree char *padding = g_strnfill (LW_SASS_MAX_LENGTH, ' ');
  g_autofree char *too_long = g_strconcat ("MOV R1,", padding, "R2", NULL);

  check_written (too_long, "all");
  check_written ("IADD3 R1,R2,R3,R4,R5,R6,R7,R8,R9", "all");
  g_assert_cmpint (lw_slot_parse ("R255"), ==, LW_SLOT_NONE);
  g_assert_cmpint (lw_slot_parse ("P7"), ==, LW_SLOT_NONE);
  g_assert_cmpint (lw_slot_parse ("R99999999999999999999999"), ==, LW_SLOT_NONE);
}

/* Register Rn holds n, and URn holds 0x100 * n. */
static void
check_access (const char *text, LwAccessKind kind, LwSpace space, guint size, guint64 address)
{
  guint32 parts[LW_N_PARTS];
  LwSassAccess access;

  g_assert_true (lw_sass_parse_access (text, &access));
  for (guint i = 0; i < LW_N_PARTS; i++)
    {
      int slot = access.slots[i];

      parts[i] = (guint32) (slot >= LW_SLOT_UR ? 0x100 * (slot - LW_SLOT_UR) : MAX (slot, 0));
    }
  g_assert_cmpint (access.kind, ==, kind);
  g_assert_cmpint (access.space, ==, space);
  g_assert_cmpuint (access.size, ==, size);
  g_assert_cmphex (lw_sass_access_get_address (&access, parts), ==, address);
}

static void
test_addresses (void)
{
  check_access ("LD.E R4,desc[UR4][R6.64]", LW_ACCESS_READ, LW_SPACE_GENERIC, 4, 0x700000006);
  check_access ("LDG.E.64.SYS R2, [R2+0x10] ;", LW_ACCESS_READ, LW_SPACE_GLOBAL, 8, 0x300000012);
  check_access ("@P0 STG.E.U8 desc[UR4][R2.64+-0x4],R5", LW_ACCESS_WRITE, LW_SPACE_GLOBAL, 1,
                0x2fffffffe);
  check_access ("LDG.E.S16 R0,[R2.U32+UR4]", LW_ACCESS_READ, LW_SPACE_GLOBAL, 2, 0x50000000402);
  check_access ("LDS.128 R4[R3.X16+0x20]", LW_ACCESS_READ, LW_SPACE_SHARED, 16, 0x50);
  check_access ("STS [R1+UR5+0x4],R7", LW_ACCESS_WRITE, LW_SPACE_SHARED, 4, 0x505);
  check_access ("LDS R5,[UR4]", LW_ACCESS_READ, LW_SPACE_SHARED, 4, 0x400);
  check_access ("STL.64 [R1+-0x8],R2", LW_ACCESS_WRITE, LW_SPACE_LOCAL, 8, 0xfffffff9);
  check_access ("REDG.E.ADD.F64.RN.STRONG.GPU desc[UR4][R2.64],R4", LW_ACCESS_ATOMIC,
                LW_SPACE_GLOBAL, 8, 0x300000002);
  check_access ("LDGSTS.E.128 [R7],desc[UR4][R2.64]", LW_ACCESS_READ, LW_SPACE_GLOBAL, 16,
                0x300000002);
  check_access ("LDG.E.SYS R2,[R2.64+UR8]", LW_ACCESS_READ, LW_SPACE_GLOBAL, 4, 0x90300000802);
  check_access ("LDGSTS.E.64 [R7][R2.64]", LW_ACCESS_READ, LW_SPACE_GLOBAL, 8, 0x300000002);
  check_access ("LDGSTS.E.128.ZFILL [R7][R18.64],P0", LW_ACCESS_READ, LW_SPACE_GLOBAL, 16,
                0x1300000010);
  check_access ("LDSM.16.M88.2 R4[R2+UR4]", LW_ACCESS_READ, LW_SPACE_SHARED, 16, 0x402);
  check_access ("SYNCS.PHASECHK.TRANS64.TRYWAIT P0[R6+URZ+0x8],R5", LW_ACCESS_ATOMIC,
                LW_SPACE_SHARED, 8, 0xe);
  check_access ("STAS [R2.64],R4", LW_ACCESS_WRITE, LW_SPACE_SHARED, 4, 2);
  check_access ("UBLKCP.S.G [UR4][UR6],UR12", LW_ACCESS_READ, LW_SPACE_GLOBAL, 16, 0x70000000600);
  check_access ("UBLKCP.G.S [UR4][UR6],UR7,desc[UR8]", LW_ACCESS_WRITE, LW_SPACE_GLOBAL, 16,
                0x50000000400);
  check_access ("UTMAREDG.2D.ADD [UR8][UR20]", LW_ACCESS_ATOMIC, LW_SPACE_GLOBAL, 128,
                0x150000001400);
}

/* As the driver wrote it for 0x111 × 0x222 × 0x333 floats, in boxes of 16 × 3 × 5. */
static void
test_tensor_map (void)
{
  guint32 words[LW_TENSOR_MAP_SIZE / 4] = { 0x5e00120, 0x7f12,    0x3a0, 0x1234, 0x234560, 0,
                                            0,         0,         0x110, 0x221,  0x332,    0,
                                            0,         0xf000000, 0x402, 0,      0x3c0 };
  LwTensorMap map;
  guint64 address;
  guint size;

  g_assert_true (lw_tensor_map_parse (&map, (guint8 *) words));
  g_assert_cmpuint (lw_tensor_map_count_rows (&map), ==, 15);
  g_assert_true (lw_tensor_map_get_row (&map, (gint32[]){ 0x108, 7, 2 }, 4, &address, &size));
  g_assert_cmphex (address, ==, 0x7f1205e00120 + 0x108 * 4 + 8 * 0x12340 + 3 * 0x2345600);
  g_assert_cmpuint (size, ==, 9 * 4);
  g_assert_false (lw_tensor_map_get_row (&map, (gint32[]){ 0, -1, 0 }, 0, &address, &size));
  g_assert_false (lw_tensor_map_get_row (&map, (gint32[]){ -16, 0, 0 }, 0, &address, &size));

  words[16]++;
  g_assert_false (lw_tensor_map_parse (&map, (guint8 *) words));
  g_assert_false (lw_tensor_map_parse (&map, (guint8[LW_TENSOR_MAP_SIZE]){ 0 }));
}

static void
test_uncertain_addresses (void)
{
  static const char *const texts[] = {
    "IADD3 R2,R3,R4,RZ",
    "LDG.E R2,[R2.64+UR4.U32]",
    "LDG.E R2,desc[UR4][R2.64],P1",
    "LDG.E.FUTURE R2,desc[UR4][R2.64]",
    "UBLKCP.G.G [UR4],[UR6],UR8",
    "LDS R5,[R4.Y2]",
    "LDS R5,[R4+R6]",
    "LDS R5,[R4",
    "LDS R5,[]",
    "UTMALDG.2D.FUTURE [UR8],[UR4]",
  };
  LwSassAccess access;

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    g_assert_false (lw_sass_parse_access (texts[i], &access));
}

static void
test_turns (void)
{
  g_autoptr (GArray) code =
      listing_new ("BRA 0x1020; @P0 BRA 0x0; BRA.DIV UR4,0x1030; BRA.U 0x40; BRA 0x9000;"
                   "CALL.ABS.NOINC 0x0; CALL.REL.NOINC 0x1080; BRX R2 -0x80; RET.ABS.NODEC R20 0x0;"
                   "@P1 EXIT; BAR.ARV 0x1,0x40; BAR.SYNC.DEFER_BLOCKING 0x0; BREV R1,R2");
  static const struct
  {
    LwFlowKind kind;
    int target;
    gboolean is_conditional;
    gboolean is_lost;
  } expected[] = {
    { LW_FLOW_BRANCH, 2 },
    { LW_FLOW_BRANCH, 0, TRUE },
    { LW_FLOW_BRANCH, 3, TRUE },
    { LW_FLOW_BRANCH, 4 },
    { LW_FLOW_BRANCH, -1, FALSE, TRUE },
    { LW_FLOW_CALL, -1 },
    { LW_FLOW_CALL, 8 },
    { LW_FLOW_INDIRECT_BRANCH, -1, FALSE, TRUE },
    { LW_FLOW_RETURN, -1 },
    { LW_FLOW_EXIT, -1, TRUE },
    { LW_FLOW_CONVERGENCE, -1 },
    { LW_FLOW_BARRIER, -1 },
    { LW_FLOW_PLAIN, -1 },
  };

  for (guint i = 0; i < code->len; i++)
    {
      g_assert_cmpint (lw_flow_get_kind (code, i), ==, expected[i].kind);
      g_assert_cmpint (lw_flow_get_target (code, i), ==, expected[i].target);
      g_assert_cmpint (lw_flow_is_conditional (code, i), ==, expected[i].is_conditional);
      g_assert_cmpint (lw_flow_is_lost (code, i), ==, expected[i].is_lost);
      g_assert_cmpint (lw_flow_is_loop_end (code, i), ==, i == 1);
    }
  g_assert_cmpint (lw_flow_find (code, LISTING_START + 0x20), ==, 2);
  g_assert_cmpint (lw_flow_find (code, LISTING_START + 0x28), ==, -1);
  g_assert_cmpint (lw_flow_find (code, LISTING_START - 0x10), ==, -1);
}

static void
test_ways (void)
{
  g_autoptr (GArray) code = listing_new ("@P0 BRA 0x30; LDG.E.STRONG.SYS R0,desc[UR4][R2.64];"
                                         "@P1 BRA 0x10; BAR.SYNC 0x0; MOV R0,0x1;"
                                         "STG.E desc[UR4][R2.64],R0; EXIT; NOP");
  g_autoptr (GArray) jumps = listing_new ("NOP; BRX R2 -0x20; EXIT");
  g_autoptr (GArray) bypass = listing_new ("@P0 BRA 0x20; BAR.SYNC 0x0; NOP; EXIT");

  g_assert_true (lw_flow_leads (code, 1, 1, -1));
  g_assert_false (lw_flow_leads (code, 3, 1, -1));
  g_assert_true (lw_flow_leads (code, 0, 5, 1));
  g_assert_false (lw_flow_leads (code, 0, 5, 3));
  g_assert_false (lw_flow_leads (code, 0, 7, -1));
  g_assert_true (lw_flow_leads (jumps, 0, 0, -1));
  g_assert_false (lw_flow_leads (jumps, 0, 2, 1));

  g_assert_true (lw_flow_may_poll (code, 0));
  g_assert_false (lw_flow_may_poll (code, 4));
  g_assert_true (lw_flow_leads_to_barrier (code, 1, 3));
  g_assert_cmpint (lw_flow_find_barrier (code, 5), ==, 3);
  g_assert_cmpint (lw_flow_find_barrier (code, 6), ==, -1);
  g_assert_cmpint (lw_flow_find_barrier (bypass, 3), ==, -1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sass/results", test_results);
  g_test_add_func ("/sass/several-results", test_several_results);
  g_test_add_func ("/sass/unknown-results", test_unknown_results);
  g_test_add_func ("/sass/halves", test_halves);
  g_test_add_func ("/sass/tensor-map", test_tensor_map);
  g_test_add_func ("/sass/operands", test_operands);
  g_test_add_func ("/sass/limits", test_limits);
  g_test_add_func ("/sass/addresses", test_addresses);
  g_test_add_func ("/sass/uncertain-addresses", test_uncertain_addresses);
  g_test_add_func ("/sass/turns", test_turns);
  g_test_add_func ("/sass/ways", test_ways);
  return g_test_run ();
}
