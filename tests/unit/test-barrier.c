/* Who has come to a barrier, from listings. Each instruction takes 0x10 from 0x1000 on. */

#include "core/sass/lw-barrier.h"
#include "core/sass/lw-sass.h"
#include "sass-listing.h"

typedef struct
{
  guint index;
  guint32 p0;
  guint32 r4;
} Thread;

static gboolean
read_register (int slot, guint32 *value, gpointer data)
{
  const Thread *thread = data;

  *value = slot == LW_SLOT_P ? thread->p0 : thread->r4;
  return slot == LW_SLOT_P || slot == LW_SLOT_R + 4;
}

static LwBarrierState
get_state (const char *text, Thread thread)
{
  g_autoptr (GArray) code = listing_new (text);

  return lw_barrier_read_state (code, thread.index, read_register, &thread);
}

static LwArrival
get_arrival (const char *text, Thread waiter, Thread other)
{
  g_autoptr (GArray) code = listing_new (text);
  LwBarrierState states[] = { get_state (text, waiter), get_state (text, other) };

  g_assert_cmpint (states[0].barrier, >=, 0);
  return lw_barrier_get_arrival (code, &states[0], &states[1]);
}

static void
test_behind (void)
{
  const char *text = "NOP; BAR.SYNC 0x0; MOV R0,R1; LDS R2,[R0]; MOV R0,R2; EXIT";

  g_assert_cmpint (get_state (text, (Thread){ 1 }).barrier, ==, -1);
  g_assert_cmpint (get_state (text, (Thread){ 3 }).barrier, ==, 1);
  g_assert_cmpint (get_state (text, (Thread){ 4 }).barrier, ==, -1);
  g_assert_cmpint (get_state ("NOP; BAR.SYNC 0x0; BRA 0x1030; EXIT", (Thread){ 3 }).barrier, ==,
                   -1);
  g_assert_cmpint (get_state ("NOP; BAR.ARV 0x1,0x40; EXIT", (Thread){ 2 }).barrier, ==, -1);
}

static void
test_conditions (void)
{
  const char *guarded = "NOP; @P0 BAR.SYNC 0x0; MOV R0,R1; EXIT";
  const char *bypassed = "NOP; @!P0 BRA 0x1030; BAR.SYNC 0x0; EXIT";
  const char *overwritten = "NOP; @P0 BAR.SYNC 0x0; ISETP.NE.AND P0,PT,R0,RZ,PT; EXIT";

  g_assert_true (get_state (guarded, (Thread){ 3, .p0 = 1 }).is_sure);
  g_assert_cmpint (get_state (guarded, (Thread){ 3, .p0 = 0 }).barrier, ==, -1);
  g_assert_true (get_state (bypassed, (Thread){ 3, .p0 = 1 }).is_sure);
  g_assert_cmpint (get_state (bypassed, (Thread){ 3, .p0 = 0 }).barrier, ==, -1);
  g_assert_false (get_state (overwritten, (Thread){ 3, .p0 = 1 }).is_sure);
}

static void
test_operands (void)
{
  const char *packed = "NOP; BAR.SYNC R4,R4; SHF.R.U32 R4,R4,0x10,RZ; EXIT";
  LwBarrierState named = get_state ("NOP; BAR.SYNC 0x3,0x60; EXIT", (Thread){ 2 });

  g_assert_cmpint (named.id, ==, 3);
  g_assert_cmpint (named.n_threads, ==, 96);
  g_assert_cmpint (get_state ("NOP; BAR.RED.POPC 0x0,P0; EXIT", (Thread){ 2 }).n_threads, ==,
                   LW_BARRIER_WHOLE_BLOCK);
  g_assert_cmpint (get_state (packed, (Thread){ 2, .r4 = 64 << 16 | 2 }).n_threads, ==, 64);
  g_assert_cmpint (get_state (packed, (Thread){ 3, .r4 = 64 }).n_threads, ==, 64);
}

static void
test_arrivals (void)
{
  const char *straight = "NOP; LDS R0,[R0]; BAR.SYNC 0x0; STS [R0],R0; NOP; EXIT";
  const char *loop = "NOP; LDS R0,[R0]; BAR.SYNC 0x0; STS [R0],R0; @P0 BRA 0x1010; EXIT";
  const char *arms = "@P0 BRA 0x1040; BAR.SYNC 0x0; STS [R0],R0; EXIT;"
                     "BAR.SYNC 0x0; STS [R0],R0; EXIT";
  const char *producer = "@P0 BRA 0x1040; BAR.SYNC 0x1,0x40; LDS R0,[R0]; EXIT;"
                         "STS [R0],R0; BAR.ARV 0x1,0x40; EXIT";

  g_assert_cmpint (get_arrival (straight, (Thread){ 3 }, (Thread){ 1 }), ==, LW_ARRIVAL_NOT_YET);
  g_assert_cmpint (get_arrival (straight, (Thread){ 3 }, (Thread){ 3 }), ==, LW_ARRIVAL_PRESENT);
  g_assert_cmpint (get_arrival (straight, (Thread){ 3 }, (Thread){ 4 }), ==, LW_ARRIVAL_PASSED);
  g_assert_cmpint (get_arrival (loop, (Thread){ 3 }, (Thread){ 1 }), ==, LW_ARRIVAL_UNKNOWN);
  g_assert_cmpint (get_arrival (arms, (Thread){ 2 }, (Thread){ 5 }), ==, LW_ARRIVAL_PRESENT);
  g_assert_cmpint (get_arrival (arms, (Thread){ 2 }, (Thread){ 6 }), ==, LW_ARRIVAL_UNKNOWN);
  g_assert_cmpint (get_arrival (producer, (Thread){ 2 }, (Thread){ 4 }), ==, LW_ARRIVAL_NOT_YET);
  g_assert_cmpint (get_arrival (producer, (Thread){ 2 }, (Thread){ 6 }), ==, LW_ARRIVAL_UNKNOWN);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/barrier/behind", test_behind);
  g_test_add_func ("/barrier/conditions", test_conditions);
  g_test_add_func ("/barrier/operands", test_operands);
  g_test_add_func ("/barrier/arrivals", test_arrivals);
  return g_test_run ();
}
