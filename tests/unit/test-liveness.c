/* Following a variable's value through machine code. */

#include "core/sass/lw-liveness.h"
#include "core/values/lw-dead-stores.h"
#include "sass-listing.h"

#define R(number) (LW_SLOT_R + (number))
#define NOWHERE LW_SLOT_NONE
#define AT(place) (&(LwPosition){ .index = (place), .fault = -1 })

typedef struct
{
  const char *listing; /* NULL where there is no disassembler */
  LwSpan spans[4];
  LwAllocation allocations[4];
} Function;

/* An allocation of the only word of a PTX register. */
#define IN(name, cell, first, last)                                                                \
  {                                                                                                \
    name, 0, cell, TRUE, first, last                                                               \
  }

static int
find (const Function *function, const LwPosition *position)
{
  g_autoptr (GArray) code = function->listing != NULL ? listing_new (function->listing) : NULL;
  g_autoptr (GArray) spans = g_array_new (FALSE, FALSE, sizeof (LwSpan));
  GArray *allocations = g_array_new (FALSE, FALSE, sizeof (LwAllocation));
  g_autoptr (LwLiveness) liveness =
      lw_liveness_new (code, g_array_append_vals (allocations, function->allocations, 4));

  return lw_liveness_find (liveness, g_array_append_vals (spans, function->spans, 4), 0, position);
}

static void
test_from_assignment_to_reuse (void)
{
  Function function = { "NOP; S2R R2,SR_TID.X; MOV R2,R2; MOV R2,0x7; NOP; EXIT",
                        { { 0, 6, 'a' } },
                        { IN ('a', R (2), 1, 4) } };
  static const int expected[] = { NOWHERE, NOWHERE, R (2), R (2), NOWHERE, NOWHERE };

  for (guint i = 0; i < G_N_ELEMENTS (expected); i++)
    g_assert_cmpint (find (&function, AT (i)), ==, expected[i]);

  function.listing = NULL;
  g_assert_cmpint (find (&function, AT (1)), ==, NOWHERE);
  g_assert_cmpint (find (&function, AT (2)), ==, R (2));
}

static void
test_moves_and_spills (void)
{
  Function function = { "S2R R0,SR_TID.X; PRMT R4,R0,0x7610,R4; STL [R1+0x8],R4; MOV R4,RZ; EXIT",
                        { { 0, 5, 'a' } },
                        { IN ('a', R (0), 0, 1), IN ('a', R (4), 0, 2),
                          IN ('a', LW_CELL_STACK + 8, 2, 4) } };

  g_assert_cmpint (find (&function, AT (1)), ==, R (0));
  g_assert_cmpint (find (&function, AT (2)), ==, R (4));
  g_assert_cmpint (find (&function, AT (4)), ==, LW_CELL_STACK + 8);
}

static void
test_a_branch_passes_the_assignment (void)
{
  Function function = { "@P0 BRA 0x30; MOV R2,0x1; NOP; EXIT",
                        { { 0, 4, 'a' } },
                        { IN ('a', R (2), 1, 3) } };

  g_assert_cmpint (find (&function, AT (2)), ==, R (2));
  g_assert_cmpint (find (&function, AT (3)), ==, NOWHERE);
}

/* a = 1; do { …; a = 2; } while (…); */
static void
test_a_loop_has_assigned_since (void)
{
  Function function = { "MOV R2,0x1; NOP; NOP; MOV R3,0x2; @P0 BRA 0x20; EXIT",
                        { { 1, 4, 'a' }, { 4, 6, 'b' } },
                        { IN ('a', R (2), 0, 5), IN ('b', R (3), 3, 5) } };

  g_assert_cmpint (find (&function, AT (1)), ==, R (2));
  g_assert_cmpint (find (&function, AT (2)), ==, NOWHERE);
  g_assert_cmpint (find (&function, AT (5)), ==, R (3));
}

static void
test_a_switch_leads_only_to_its_cases (void)
{
  Function function = { "BRX R4 -0x10; BRA 0x30; BRA 0x30; MOV R2,0x1; BRA 0x50; EXIT",
                        { { 0, 6, 'a' } },
                        { IN ('a', R (2), 3, 5) } };

  g_assert_cmpint (find (&function, AT (5)), ==, R (2));
}

/* a = 1; x / y; use (a), and then the same with a new value of a in place of the division. */
static void
test_a_division_has_registers_of_the_same_names (void)
{
  Function function = { "MOV R9,0x1; FADD R0,-RZ,|R3|; MOV R0,RZ; NOP; FMUL R4,R9,9; EXIT",
                        { { 0, 6, 'a' } },
                        { IN ('a', R (9), 0, 5), IN ('a', R (0), 1, 2) } };

  g_assert_cmpint (find (&function, AT (2)), ==, R (9));
  g_assert_cmpint (find (&function, AT (3)), ==, R (9));

  function.listing = "MOV R9,0x1; FADD R0,-RZ,|R3|; MOV R0,RZ; EXIT; FMUL R4,R9,9; EXIT";
  g_assert_cmpint (find (&function, AT (2)), ==, R (0));
  g_assert_cmpint (find (&function, AT (3)), ==, NOWHERE);
}

static void
test_calls (void)
{
  const char *listing = "MOV R4,0x1; CALL.ABS.NOINC 0x0; EXIT";
  LwPosition inside = { .index = 1, .has_left = TRUE, .fault = -1 };

  g_assert_cmpint (
      find (&(Function){ listing, { { 0, 3, 'a' } }, { IN ('a', R (4), 0, 2) } }, &inside), ==,
      R (4));
  g_assert_cmpint (
      find (&(Function){ listing, { { 0, 3, 'a' } }, { IN ('a', R (4), 0, 1) } }, &inside), ==,
      NOWHERE);
}

/* *p = a; a += 1; */
static void
test_a_warp_runs_on_after_a_fault (void)
{
  Function function = { "MOV R2,0x1; ST.E [R6.64],R2; IADD3 R3,R2,0x1,RZ; MOV R2,RZ; EXIT",
                        { { 1, 3, 'a' }, { 3, 5, 'b' } },
                        { IN ('a', R (2), 0, 2), IN ('b', R (3), 2, 4) } };
  Function load = { "LD.E R2,[R6.64]; EXIT", { { 0, 2, 'a' } }, { IN ('a', R (2), 0, 1) } };

  g_assert_cmpint (find (&function, &(LwPosition){ 3, .fault = 1, .rewinds = TRUE }), ==, R (2));
  g_assert_cmpint (find (&function, &(LwPosition){ 4, .fault = 1, .rewinds = TRUE }), ==, NOWHERE);
  g_assert_cmpint (find (&function, &(LwPosition){ 4, .fault = 1 }), ==, R (3));
  g_assert_cmpint (find (&load, AT (1)), ==, R (2));
  g_assert_cmpint (find (&load, &(LwPosition){ 1, .fault = 0 }), ==, NOWHERE);
}

/* `x` is declared on line 1, and set by code on that and on line @compiled. */
static gboolean
has_dead_store (const char *source, int compiled, int here, gboolean is_in_loop)
{
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (int));

  g_array_append_vals (lines, (int[]){ 1, compiled }, 2);
  return lw_source_has_dead_store (source,
                                   &(LwAssignmentSearch){ "x", 1, FALSE, lines, here, is_in_loop });
}

static void
test_dead_stores (void)
{
  g_assert_true (has_dead_store ("int x = 1;\n x = 2;\n f ();", 0, 3, FALSE));
  g_assert_true (has_dead_store ("int x = 1;\n if (c) ++x;\n f ();\n x = 3; g (x);", 4, 3, FALSE));
  g_assert_true (has_dead_store ("int *x = p;\n *x++ = 0;\n f ();", 0, 3, FALSE));
  g_assert_true (has_dead_store ("int x = 1;\n do { f ();\n x += 2; } while (c);", 0, 2, TRUE));

  g_assert_false (has_dead_store ("int x = 1;\n f ();\n x = 2;", 0, 2, FALSE));
  g_assert_false (has_dead_store ("int x = 1;\n x =\n 2;\n f ();", 3, 4, FALSE));
  g_assert_false (has_dead_store ("int x = 1;\n x = inlined (); g (x);\n f ();", 0, 3, FALSE));
  g_assert_false (has_dead_store ("int x = 1;\n if (0) x = 2;\n g (x);", 0, 3, FALSE));
  g_assert_false (has_dead_store ("int *x = p;\n *x = 1; a.x = 2; // x = 3\n f ();", 0, 3, FALSE));
  g_assert_false (has_dead_store ("int x = 1;\n { int x; x = 2; }\n f ();", 0, 3, FALSE));
  g_assert_false (has_dead_store ("int x = 1;\n f ();\n } x = 2;", 0, 2, TRUE));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/liveness/from-assignment-to-reuse", test_from_assignment_to_reuse);
  g_test_add_func ("/liveness/moves-and-spills", test_moves_and_spills);
  g_test_add_func ("/liveness/branch", test_a_branch_passes_the_assignment);
  g_test_add_func ("/liveness/loop", test_a_loop_has_assigned_since);
  g_test_add_func ("/liveness/switch", test_a_switch_leads_only_to_its_cases);
  g_test_add_func ("/liveness/division", test_a_division_has_registers_of_the_same_names);
  g_test_add_func ("/liveness/calls", test_calls);
  g_test_add_func ("/liveness/fault", test_a_warp_runs_on_after_a_fault);
  g_test_add_func ("/liveness/dead-stores", test_dead_stores);
  return g_test_run ();
}
