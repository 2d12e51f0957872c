/* What a thread polls, from listings. Each instruction takes 0x10 from 0x1000 on. */

#include "core/sass/lw-mbarrier.h"
#include "core/sass/lw-poll.h"
#include "sass-listing.h"

#define FLAG 0x5000
#define STACK 0xfff00

/* R2 points to the flag, R3 is the upper half of that, and R1 is the stack pointer. */
typedef struct
{
  guint32 r4;
  guint32 flag;
  gboolean lacks_memory;
  guint64 caller;
  GArray *code;
} Thread;

static gboolean
read_register (int slot, guint32 *value, gpointer data)
{
  const guint32 values[] = { 0, STACK, FLAG, 0, ((Thread *) data)->r4 };

  *value = slot < (int) G_N_ELEMENTS (values) ? values[slot] : 0;
  return TRUE;
}

static gboolean
read_constant (guint32 key, guint32 *value, gpointer data)
{
  return FALSE;
}

static gboolean
read_memory (LwAddress address, guint size, guint64 *value, gpointer data)
{
  const Thread *self = data;

  *value = address.offset == FLAG || address.space == LW_SPACE_LOCAL ? self->flag : 0;
  return !self->lacks_memory;
}

static const GArray *
get_code (guint64 pc, gpointer data)
{
  return ((Thread *) data)->code;
}

/* The one function that is called starts the listing. */
static guint64
find_callee (guint64 call, gpointer data)
{
  return LISTING_START;
}

static gboolean
read_loaded (guint64 pc, guint32 *value, gpointer data)
{
  return FALSE;
}

static LwAddress
resolve (guint64 pointer, gpointer data)
{
  return (LwAddress){ LW_SPACE_GLOBAL, pointer };
}

static guint64
find_shared_aperture (gpointer data)
{
  return 0;
}

static gboolean
read_phase (guint32 offset, guint32 *parity, gpointer data)
{
  *parity = ((Thread *) data)->flag;
  return !((Thread *) data)->lacks_memory;
}

static LwPoll *
find (const char *text, guint index, Thread thread)
{
  static const LwPollTarget target = { { read_register, read_constant, read_memory },
                                       get_code,
                                       find_callee,
                                       read_loaded,
                                       resolve,
                                       find_shared_aperture,
                                       read_phase };
  g_autoptr (GArray) code = listing_new (text);
  g_autoptr (GArray) callers = g_array_new (FALSE, FALSE, sizeof (guint64));

  if (thread.caller != 0)
    g_array_append_val (callers, thread.caller);
  thread.code = code;
  return lw_poll_find (&target, &thread, LISTING_START + 16 * (guint64) index, callers);
}

static LwPollKind
find_kind (const char *text, guint index, Thread thread)
{
  g_autoptr (LwPoll) poll = find (text, index, thread);

  return poll->kind;
}

#define LOAD "LDG.E.STRONG.SYS R0,[R2.64];"
#define IS_ZERO "ISETP.EQ.AND P0,PT,R0,RZ,PT;"

static void
test_flag (void)
{
  const char *text = "NOP;" LOAD "YIELD;" IS_ZERO "@P0 BRA 0x1010; EXIT";

  for (guint index = 1; index <= 3; index++)
    {
      g_autoptr (LwPoll) poll = find (text, index, (Thread){ 0 });

      g_assert_cmpint (poll->kind, ==, LW_POLL_FLAG);
      g_assert_cmphex (poll->instruction, ==, 0x1010);
      g_assert_cmphex (poll->address.offset, ==, FLAG);
    }
  g_assert_cmpint (find_kind (text, 1, (Thread){ .lacks_memory = TRUE }), ==, LW_POLL_FLAG);

  /* Before the loop; with the flag set; and with its last test false. */
  g_assert_cmpint (find_kind (text, 0, (Thread){ 0 }), ==, LW_POLL_NONE);
  g_assert_cmpint (find_kind (text, 1, (Thread){ .flag = 1 }), ==, LW_POLL_NONE);
  g_assert_cmpint (find_kind (text, 4, (Thread){ 0 }), ==, LW_POLL_NONE);
}

static void
test_work_is_no_wait (void)
{
  static const char *const loops[] = {
    /* A sum, a search, a loop that stores, and one with an instruction that is not known. */
    LOAD
    "IADD3 R5,R5,R0,RZ; IADD3 R4,R4,0x1,RZ; ISETP.LT.AND P0,PT,R4,0x100,PT; @P0 BRA 0x1000; EXIT",
    LOAD "IADD3 R2,R2,0x4,RZ;" IS_ZERO "@P0 BRA 0x1000; EXIT",
    LOAD "STG.E [R2.64+0x4],R4;" IS_ZERO "@P0 BRA 0x1000; EXIT",
    LOAD "NEWOP R7,R8;" IS_ZERO "@P0 BRA 0x1000; EXIT",
    /* A count up to a bound in shared memory, and a delay. */
    "LDS R0,[R2]; IADD3 R4,R4,0x1,RZ; ISETP.NE.AND P0,PT,R4,R0,PT; @P0 BRA 0x1000; EXIT",
    "CS2R R6,SR_CLOCKLO; ISETP.LT.AND P0,PT,R6,R4,PT; @P0 BRA 0x1000; EXIT",
  };

  for (guint i = 0; i < G_N_ELEMENTS (loops); i++)
    g_assert_cmpint (find_kind (loops[i], 0, (Thread){ 0 }), ==, LW_POLL_NONE);
}

static void
test_time_limit (void)
{
  g_assert_cmpint (
      find_kind ("CS2R R6,SR_CLOCKLO; ISETP.GT.AND P1,PT,R6,R4,PT; @P1 EXIT;" LOAD IS_ZERO
                 "@P0 BRA 0x1000; EXIT",
                 1, (Thread){ 0 }),
      ==, LW_POLL_FLAG);
}

static void
test_endless (void)
{
  g_assert_cmpint (find_kind ("NANOSLEEP 0x64; BRA 0x1000", 0, (Thread){ 0 }), ==,
                   LW_POLL_NO_MEMORY);
  g_assert_cmpint (find_kind ("LDS R0,[R2];" IS_ZERO "@P0 BRA 0x1000; EXIT", 0, (Thread){ 0 }), ==,
                   LW_POLL_FLAG);
}

static void
test_lock (void)
{
  const char *text = "MOV R5,0x1; ATOMG.E.CAS.STRONG.GPU PT,R0,[R2],R4,R5;"
                     "ISETP.NE.AND P0,PT,R0,RZ,PT; @P0 BRA 0x1000; EXIT";

  g_assert_cmpint (find_kind (text, 0, (Thread){ .flag = 7 }), ==, LW_POLL_FLAG);
  /* This one would change the memory. */
  g_assert_cmpint (find_kind (text, 0, (Thread){ .r4 = 7, .flag = 7 }), ==, LW_POLL_NONE);
}

static void
test_phase (void)
{
  const char *text = "SYNCS.PHASECHK.TRANS64.TRYWAIT P0,[R2+URZ+0x8],R4; @!P0 BRA 0x1000; EXIT";
  g_autoptr (LwPoll) poll = find (text, 0, (Thread){ .r4 = 1U << 31, .flag = 1 });

  g_assert_cmpint (poll->kind, ==, LW_POLL_MBARRIER);
  g_assert_cmphex (poll->address.offset, ==, FLAG + 8);
  g_assert_cmpint (find_kind (text, 0, (Thread){ .r4 = 1U << 31 }), ==, LW_POLL_NONE);
  g_assert_cmpint (find_kind (text, 0, (Thread){ .flag = 1 }), ==, LW_POLL_NONE);
}

/* Before sm_90 the parity is read from the upper half of the word. libcu++ sleeps by the clock. */
static void
test_phase_by_load (void)
{
  const char *text =
      "CS2R R6,SR_GLOBALTIMERLO; ISETP.GE.U32.AND P0,PT,R6,0x3d0900,PT; @!P0 BRA 0x1040;"
      "NANOSLEEP 0xf4240; LDS R0,[0x5000]; LOP3.LUT P0,RZ,R0,0x80000000,R4,0x48,!PT;"
      "@!P0 BRA 0x1000; EXIT";

  for (guint index = 0; index <= 5; index++)
    {
      g_autoptr (LwPoll) poll = find (text, index, (Thread){ 0 });

      g_assert_cmpint (poll->kind, ==, LW_POLL_FLAG);
      g_assert_cmphex (poll->instruction, ==, 0x1040);
      g_assert_cmpint (poll->address.space, ==, LW_SPACE_SHARED);
    }
  g_assert_cmpint (find_kind (text, 0, (Thread){ .flag = 1U << 31 }), ==, LW_POLL_NONE);
}

/* The callee keeps the address on the stack while it sleeps. */
static void
test_in_a_callee (void)
{
  const char *text =
      "STL [R1],R2; MOV R2,RZ; NANOSLEEP 0x10; LDL R2,[R1]; RET.ABS.NODEC R20 0x0;"
      "CALL.ABS.NOINC 0x0;" LOAD "ISETP.NE.AND P0,PT,R0,0x1,PT; @P0 BRA 0x1050; EXIT";
  g_autoptr (LwPoll) poll = find (text, 2, (Thread){ .flag = 0x7700, .caller = 0x1060 });
  gboolean needs_stack = FALSE;

  g_assert_cmpint (poll->kind, ==, LW_POLL_FLAG);
  g_assert_cmphex (poll->address.offset, ==, 0x7700);
  for (guint i = 0; i < poll->inputs->len; i++)
    needs_stack |= g_array_index (poll->inputs, LwInput, i).cell == LW_CELL_LOCAL + STACK;
  g_assert_true (needs_stack);
}

static void
test_word (void)
{
  LwMbarrier state;

  g_assert_true (lw_mbarrier_decode (0x000003ffc01ffffe, &state));
  g_assert_cmpmem (&state, sizeof state, (&(LwMbarrier){ 1, 0, 512, 0 }), sizeof state);
  g_assert_true (lw_mbarrier_decode (0xffff0000001ffec0, &state));
  g_assert_cmpmem (&state, sizeof state, (&(LwMbarrier){ 160, 32, 0, 1 }), sizeof state);
  g_assert_false (lw_mbarrier_decode (0, &state));
  g_assert_false (lw_mbarrier_decode (G_MAXUINT64, &state));
}

static gboolean
check_layout (const char *shift)
{
  g_autofree char *text =
      g_strdup_printf ("ULDC UR4,c[0x0][0x0]; UIMAD UR4,UR4,UR4,URZ; UIMAD UR4,UR4,UR4,URZ;"
                       "UIADD3 UR4,-UR4,0x100000,URZ; USHF.L.U32 UR5,UR4,%s,URZ;"
                       "USHF.L.U32 UR4,UR4,0x1,URZ; SYNCS.EXCH.64 URZ,[UR8],UR4",
                       shift);
  g_autoptr (GArray) code = listing_new (text);

  return lw_mbarrier_check_layout (code);
}

static void
test_layout (void)
{
  g_assert_true (check_layout ("0xb"));
  g_assert_false (check_layout ("0xa"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/poll/flag", test_flag);
  g_test_add_func ("/poll/work-is-no-wait", test_work_is_no_wait);
  g_test_add_func ("/poll/time-limit", test_time_limit);
  g_test_add_func ("/poll/endless", test_endless);
  g_test_add_func ("/poll/lock", test_lock);
  g_test_add_func ("/poll/phase", test_phase);
  g_test_add_func ("/poll/phase-by-load", test_phase_by_load);
  g_test_add_func ("/poll/in-a-callee", test_in_a_callee);
  g_test_add_func ("/mbarrier/word", test_word);
  g_test_add_func ("/mbarrier/layout", test_layout);
  return g_test_run ();
}
