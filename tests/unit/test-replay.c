/* Working out an access from the registers of a later moment. */

#include "core/diagnosis/lw-replay.h"
#include "core/sass/lw-sass-trace.h"
#include "sass-listing.h"

#define THREAD 5
#define POINTER G_GUINT64_CONSTANT (0x7f00fffffff0) /* the argument at c[0x0][0x210] */

static gboolean
read_constant (guint32 key, guint32 *value, gpointer data)
{
  *value = (guint32) (key == 0x210 ? POINTER : POINTER >> 32);
  return key == 0x210 || key == 0x214;
}

/* The access is the first load or store of @listing, and the thread is at the last instruction with
 * @registers: "R2=0x10 P0=1". With NULL for those, it is a forecast. */
static void
check (const char *listing, const char *registers, LwReplayResult expected, guint64 address)
{
  g_autoptr (GArray) code = listing_new (listing);
  g_auto (GStrv) assignments = g_strsplit (registers != NULL ? registers : "", " ", -1);
  g_autofree LwRegisterSnapshot *at_stop = g_new0 (LwRegisterSnapshot, 1);
  g_autoptr (LwReplay) replay = NULL;
  LwSassAccess access;
  guint index = 0;
  guint64 found = 0;

  for (guint i = 0; assignments[i] != NULL; i++)
    {
      g_auto (GStrv) sides = g_strsplit (assignments[i], "=", 2);

      at_stop->known[lw_slot_parse (sides[0])] = TRUE;
      at_stop->values[lw_slot_parse (sides[0])] = (guint32) g_ascii_strtoull (sides[1], NULL, 0);
    }
  at_stop->known[LW_SLOT_THREAD] = TRUE;
  at_stop->values[LW_SLOT_THREAD] = THREAD;
  at_stop->read_constant = read_constant;

  while (!lw_sass_parse_access (lw_flow_get_text (code, index), &access))
    index++;
  replay = registers != NULL ? lw_replay_new (code, index, code->len - 1, code->len, NULL, 0)
                             : lw_replay_new_forecast (code, index);
  g_assert_cmpint (lw_replay_run (replay, at_stop, &found), ==, expected);
  if (expected == LW_REPLAY_WHOLE)
    g_assert_cmphex (found, ==, address);
  else if (expected == LW_REPLAY_LOW_HALF)
    g_assert_cmphex ((guint32) found, ==, address);
}

static void
test_registers_that_survive (void)
{
  check ("STG.E [R2.64+0x8],R0; NOP; EXIT", "R2=0x10 R3=0x7f", LW_REPLAY_WHOLE, 0x7f00000018);
  check ("LDG.E R3,[R2.64]; EXIT", "R2=0x11 R3=0", LW_REPLAY_LOW_HALF, 0x11);
  check ("LDG.E.64 R2,[R2.64]; EXIT", "R2=0 R3=0", LW_REPLAY_LOST_ADDRESS, 0);
  check ("LDG.E.ENL2.256 R8,R4,desc[UR4][R4.64]; EXIT", "R4=1 R5=1", LW_REPLAY_LOST_ADDRESS, 0);
  check ("LDG.E.ENL2.256 R8,R4,desc[UR4][R12.64]; EXIT", "R12=1 R13=0", LW_REPLAY_WHOLE, 1);
  check ("STG.E [R2.64],R0; FUTURE R9; EXIT", "R2=1 R3=1", LW_REPLAY_LOST_ADDRESS, 0);
}

#define LOAD "LDG.E.64 R2,[R2.64]; EXIT"

static void
test_addresses_are_computed_again (void)
{
  check ("S2R R0,SR_TID.X; LDC.64 R2,c[0x0][0x210]; IMAD.WIDE R2,R0,0x4,R2;" LOAD, "R2=0 R3=0",
         LW_REPLAY_WHOLE, POINTER + 20);
  check ("LDC.64 R2,c[0x0][0x210]; IMAD.WIDE R2,R0,0x4,R2;" LOAD, "R0=0xffffffff", LW_REPLAY_WHOLE,
         POINTER - 4);
  check ("LDC.64 R2,c[0x0][0x210]; IMAD.WIDE.U32 R2,R0,0x4,R2;" LOAD, "R0=0xffffffff",
         LW_REPLAY_WHOLE, POINTER + G_GUINT64_CONSTANT (0x3fffffffc));
  check ("IADD3 R2,P0,R4,c[0x0][0x210],RZ; IADD3.X R3,R5,c[0x0][0x214],RZ,P0,!PT;" LOAD,
         "R4=0x20 R5=1", LW_REPLAY_WHOLE, POINTER + 0x100000020);
  check ("IADD3 R2,P0,-R4,c[0x0][0x210],RZ; IADD3.X R3,~R5,c[0x0][0x214],RZ,P0,!PT;" LOAD,
         "R4=0 R5=1", LW_REPLAY_WHOLE, POINTER - 0x100000000);
  check ("LEA R2,P0,R4,c[0x0][0x210],0x2; LEA.HI.X R3,R4,c[0x0][0x214],R5,0x2,P0;" LOAD,
         "R4=0x40000008 R5=4", LW_REPLAY_WHOLE, POINTER + 4 * G_GUINT64_CONSTANT (0x440000008));
  check ("SHF.R.S32.HI R3,RZ,0x1f,R4; LOP3.LUT R2,R4,0xff,RZ,0xc0,!PT;" LOAD, "R4=0x80000123",
         LW_REPLAY_WHOLE, G_GUINT64_CONSTANT (0xffffffff00000023));
  check ("S2R R0,SR_TID.X; ISETP.NE.AND P0,PT,R0,0x5,PT; SEL R2,R4,RZ,P0; SEL R3,R5,RZ,P0;" LOAD,
         "R4=1 R5=1", LW_REPLAY_WHOLE, 0);
  check ("MOV R2,0x8; LDC.64 R2,c[0x0][R2+0x208];" LOAD, "R2=0", LW_REPLAY_WHOLE, POINTER);
  check ("LDC.64 R2,c[0x0][R2+0x210];" LOAD, "R2=0", LW_REPLAY_LOST_ADDRESS, 0);
  check ("HFMA2.MMA R2,-RZ,RZ,0,2.384185791015625e-07; IMAD.WIDE R2,R0,R2,c[0x0][0x210];" LOAD,
         "R0=3", LW_REPLAY_WHOLE, POINTER + 12);
  check ("HFMA2.MMA R2,-RZ,RZ,0,-0; MOV R3,RZ;" LOAD, "R0=3", LW_REPLAY_LOST_ADDRESS, 0);
}

static void
test_increments_are_undone (void)
{
  check ("MOV R2,0x8; STS [R2],R0; IADD3 R2,R2,0x4,RZ; @P0 BRA 0x10; EXIT", "P0=0 R2=0x40",
         LW_REPLAY_WHOLE, 0x3c);
  check ("STS [R2],R0; IMAD R2,R4,0x8,R2; VIADD R4,R4,0x1; EXIT", "R2=0x40 R4=3", LW_REPLAY_WHOLE,
         0x30);
  check ("STG.E [R2.64],R0; IADD3 R2,P1,R2,0x10,RZ; IADD3.X R3,RZ,R3,RZ,P1,!PT; EXIT",
         "R2=0x8 R3=0x2 P1=1", LW_REPLAY_WHOLE, 0x1fffffff8);
}

#define IF_BELOW(limit) "S2R R0,SR_TID.X; ISETP.GE.AND P0,PT,R0," limit ",PT;"

static void
test_forecast (void)
{
  check (IF_BELOW ("0x6") "@P0 EXIT; STS [R0],R0; EXIT", NULL, LW_REPLAY_WHOLE, THREAD);
  check (IF_BELOW ("0x5") "@P0 EXIT; STS [R0],R0; EXIT", NULL, LW_REPLAY_SKIPPED, 0);
  check (IF_BELOW ("0x5") "@P0 BRA 0x40; STS [R0],R0; EXIT", NULL, LW_REPLAY_SKIPPED, 0);
  check (IF_BELOW ("R9") "@P0 EXIT; STS [R0],R0; EXIT", NULL, LW_REPLAY_LOST_PATH, 0);
  check (IF_BELOW ("R9") "@P0 BRA 0x40; STS [R0],R0; EXIT", NULL, LW_REPLAY_LOST_PATH, 0);
  /* The way round the access leads back to it. */
  check (IF_BELOW ("0x5") "@P0 BRA 0x50; STS [R0],R0; EXIT; BRA 0x30", NULL, LW_REPLAY_WHOLE,
         THREAD);
}

static void
test_guards_and_branches (void)
{
  const char *skip = "@P0 BRA 0x20; STS [R2],R0; EXIT";

  check ("@P0 STS [R2],R0; EXIT", "P0=1 R2=8", LW_REPLAY_WHOLE, 8);
  check ("@!P0 STS [R2],R0; EXIT", "P0=1 R2=8", LW_REPLAY_SKIPPED, 0);
  check ("@P0 STS [R2],R0; FSETP.GT.AND P0,PT,R0,R1,PT; EXIT", "P0=1 R2=8", LW_REPLAY_LOST_PATH, 0);
  check (skip, "P0=1 R2=8", LW_REPLAY_SKIPPED, 0);
  check (skip, "P0=0 R2=8", LW_REPLAY_WHOLE, 8);
  check (skip, "R2=8", LW_REPLAY_LOST_PATH, 0);
  check ("BRX R4 -0x10; STS [R2],R0; EXIT", "R2=8", LW_REPLAY_LOST_PATH, 0);
}

static void
test_nothing_is_guessed (void)
{
  /* The first turn's address is not that of a later one. */
  check ("MOV R2,0x8; STS [R2],R0; IADD3 R2,R2,R2,RZ; @P0 BRA 0x10; EXIT", "P0=0 R2=0x40",
         LW_REPLAY_LOST_ADDRESS, 0);
  check ("STS [R2],R0; @P0 BRA 0x30; IADD3 R2,R2,0x4,RZ; EXIT", "R2=0x40", LW_REPLAY_LOST_ADDRESS,
         0);
  check ("STS [R2],R0; @P0 IADD3 R2,R2,0x4,RZ; EXIT", "R2=0x40", LW_REPLAY_LOST_ADDRESS, 0);
  check ("STS [R2],R0; IADD3 R2,-R2,0x4,RZ; EXIT", "R2=0x40", LW_REPLAY_LOST_ADDRESS, 0);
  check ("STS [R2],R0; IMAD R2,R2,0x3,R0; EXIT", "R2=0x40 R0=1", LW_REPLAY_LOST_ADDRESS, 0);
  check ("STS [R2],R0; LDS R2,[R4]; VIADD R2,R2,0x4; EXIT", "R2=0x40", LW_REPLAY_LOST_ADDRESS, 0);
  /* The loader has replaced this 0. */
  check ("MOV R2,0x0; LDS R2,[R2]; EXIT", "R2=0", LW_REPLAY_LOST_ADDRESS, 0);
  /* A replay that contradicts the registers has misread something. */
  check ("MOV R2,0x8; STS [R2],R0; EXIT", "R2=9", LW_REPLAY_LOST_PATH, 0);
}

static void
test_what_loops_and_calls_keep (void)
{
  check ("MOV R2,0x8; NOP; @P0 BRA 0x10; LDS R2,[R2]; EXIT", "R2=0", LW_REPLAY_WHOLE, 8);
  check ("MOV R2,0x8; @P0 BRA 0x40; LDS R2,[R2]; EXIT; NOP; BRA 0x20", NULL, LW_REPLAY_WHOLE, 8);
  check ("MOV R2,0x8; @P0 BRA 0x40; LDS R2,[R2]; EXIT; MOV R2,0x4; BRA 0x20", NULL,
         LW_REPLAY_LOST_ADDRESS, 0);
  check ("MOV R2,R4; IADD3 R4,R4,R4,RZ; @P0 BRA 0x10; LDS R2,[R2]; EXIT", "R4=4",
         LW_REPLAY_LOST_ADDRESS, 0);
  check ("MOV R16,0x8; CALL.ABS.NOINC 0x0; LDS R16,[R16]; EXIT", "R16=0", LW_REPLAY_WHOLE, 8);
  check ("MOV R4,0x8; CALL.ABS.NOINC 0x0; LDS R4,[R4]; EXIT", "R4=0", LW_REPLAY_LOST_ADDRESS, 0);
  check ("MOV R16,0x8; CALL.REL.NOINC 0x900; LDS R16,[R16]; EXIT", "R16=0", LW_REPLAY_LOST_ADDRESS,
         0);
}

static void
test_unknown_instructions (void)
{
  check ("MOV R2,0x8; LDTM.x32 R64,tmem[UR4]; LDS R2,[R2]; EXIT", "R2=0", LW_REPLAY_LOST_ADDRESS,
         0);
  check ("STS [R2],R0; HGMMA.64x8x16.F32 R24,gdesc[UR4],R24; EXIT", "R2=8", LW_REPLAY_LOST_ADDRESS,
         0);
  check ("MOV R2,0x8; IADD3.SAT R9,R9,R9,RZ; @P0 BRA 0x10; LDS R2,[R2]; EXIT", "R2=0",
         LW_REPLAY_LOST_ADDRESS, 0);
  /* Only the reciprocal of a division is corrected afterwards. */
  check ("MOV R2,0x3e000000; MUFU.RCP R2,R2; F2I.FTZ.U32.TRUNC.NTZ R2,R2; LDS R2,[R2]; EXIT",
         "R2=0", LW_REPLAY_LOST_ADDRESS, 0);
  /* Another lane may have passed the guard. */
  check ("UMOV UR4,0x8;" IF_BELOW ("0x9") "@P0 R2UR UR4,R0; STS [UR4],R0; EXIT", NULL,
         LW_REPLAY_LOST_ADDRESS, 0);
}

static gboolean
note_value (const LwRegisterSnapshot *registers, guint n_turns, gpointer text)
{
  if (registers->known[2])
    g_string_append_printf (text, "%u ", registers->values[2]);
  else
    g_string_append (text, "? ");
  return TRUE;
}

/* @expected has the values of R2 at instruction @goal, and "end" if those are all. */
static void
check_trace (const char *listing, guint goal, const char *expected)
{
  g_autoptr (GArray) code = listing_new (listing);
  g_autoptr (LwTrace) trace = lw_trace_new (code, goal);
  g_autoptr (GString) text = g_string_new (NULL);

  if (lw_trace_run (trace, &(LwRegisterSnapshot){ 0 }, note_value, text))
    g_string_append (text, "end");
  g_assert_cmpstr (text->str, ==, expected);
}

#define THREE_TIMES "IADD3 R2,R2,0x1,RZ; ISETP.LT.AND P1,PT,R2,0x3,PT; @P1 BRA 0x10; EXIT;"

static void
test_trace (void)
{
  check_trace ("MOV R2,RZ; NOP;" THREE_TIMES, 1, "0 1 2 end");
  /* A wait behind the exit. */
  check_trace ("MOV R2,RZ; NOP; @P0 BRA 0x70;" THREE_TIMES "@P0 BRA 0x70; BRA 0x30", 1,
               "0 1 2 end");
  check_trace ("MOV R2,RZ; NOP; @P0 BRA 0x70;" THREE_TIMES "MOV R2,0x1; BRA 0x30", 1, "0 ");
  check_trace ("MOV R2,RZ; NOP; @P0 EXIT;" THREE_TIMES, 1, "0 ");
  check_trace ("MOV R2,RZ; @P0 BRA 0x30; NOP;" THREE_TIMES, 2, "");
  check_trace ("MOV R2,0x8; CALL.REL.NOINC 0x40; NOP; EXIT; MOV R5,RZ; RET.REL.NODEC R6 0x0", 2,
               "8 end");
  check_trace (
      "MOV R2,0x8; CALL.REL.NOINC 0x40; NOP; EXIT; NOP; @P0 MOV R2,RZ; RET.REL.NODEC R6 0x0", 2,
      "? end");
  check_trace ("BRA 0x0; NOP", 1, "end");
  check_trace ("MOV R2,RZ; ISETP.EQ.AND P0,PT,R2,RZ,PT; @P0 BRA 0x20; NOP", 3, "");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/replay/registers-that-survive", test_registers_that_survive);
  g_test_add_func ("/replay/addresses-are-computed-again", test_addresses_are_computed_again);
  g_test_add_func ("/replay/increments-are-undone", test_increments_are_undone);
  g_test_add_func ("/replay/forecast", test_forecast);
  g_test_add_func ("/replay/guards-and-branches", test_guards_and_branches);
  g_test_add_func ("/replay/nothing-is-guessed", test_nothing_is_guessed);
  g_test_add_func ("/replay/what-loops-and-calls-keep", test_what_loops_and_calls_keep);
  g_test_add_func ("/replay/unknown-instructions", test_unknown_instructions);
  g_test_add_func ("/replay/trace", test_trace);
  return g_test_run ();
}
