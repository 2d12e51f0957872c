/* Which of a kernel's pointers an address was computed from. */

#include "core/diagnosis/lw-provenance.h"
#include "sass-listing.h"

/* The kernel is f (float *a, float *b, int stride), and the thread is number 31. */
#define A 1
#define B 2
#define STRIDE 70000000

#define LOAD_A "LDC.64 R2,c[0x0][0x210];"
#define LOAD_B "LDC.64 R2,c[0x0][0x218];"
#define LOAD_FLAG "LDG.E R9,[R20.64]; ISETP.NE.AND P0,PT,R9,RZ,PT;"
#define ACCESS "STG.E [R2.64],R9"

static gboolean
read_constant (guint offset, guint32 *value, gconstpointer data)
{
  *value = offset == 0x220 ? STRIDE : 0x7f00;
  return offset >= 0x210 && offset <= 0x220;
}

/* The access is the first store. */
static LwProvenance
trace (const char *listing)
{
  g_autoptr (GArray) code = listing_new (listing);
  LwProvenanceQuery query = { { 0x210, 0x218 }, 2, { 31 }, read_constant };
  LwSassAccess access;
  guint index = 0;

  while (!lw_sass_parse_access (lw_flow_get_text (code, index), &access) ||
         access.kind != LW_ACCESS_WRITE)
    index++;
  return lw_provenance_trace (code, index, &access, &query);
}

static void
test_terms (void)
{
  static const struct
  {
    const char *listing;
    guint64 bases;
  } cases[] = {
    { LOAD_B "LDG.E R0,[R20.64]; IMAD.WIDE R2,R0,0x4,R2;" ACCESS, B },
    { "ULDC.64 UR4,c[0x0][0x210]; LEA R2,P0,R0,UR4,0x2; LEA.HI.X R3,R0,UR5,R1,0x2,P0;" ACCESS, A },
    { "MOV R0,0x8; LDC.64 R2,c[0x0][R0+0x210];" ACCESS, B },
    { "IADD3 R2,P0,R0,c[0x0][0x218],RZ; IADD3.X R3,RZ,c[0x0][0x21c],RZ,P0,!PT;" ACCESS, B },
    /* A pointer that was loaded through one, a difference and a product come from none. */
    { LOAD_A "LDG.E.64 R2,[R2.64];" ACCESS, 0 },
    { LOAD_A "IADD3 R2,P0,R4,-R2,RZ; IADD3.X R3,R5,~R3,RZ,P0,!PT;" ACCESS, 0 },
    { LOAD_A "IMAD R3,R3,R0,RZ;" ACCESS, 0 },
    { LOAD_A "LOP3.LUT R3,R3,R5,RZ,0x3c,!PT;" ACCESS, 0 },
    { LOAD_A "UNHEARD R3,R3;" ACCESS, 0 },
    /* A choice counts only if it is known for the thread. */
    { LOAD_FLAG LOAD_A "SEL R3,R3,c[0x0][0x21c],P0;" ACCESS, 0 },
    { LOAD_A "S2R R0,SR_TID.X; ISETP.NE.AND P0,PT,R0,0x1f,PT; SEL R3,R3,c[0x0][0x21c],P0;" ACCESS,
      B },
    { LOAD_FLAG LOAD_A "@P0 " LOAD_B ACCESS, 0 },
    { LOAD_FLAG LOAD_A "@P0 " LOAD_B "@P0 " ACCESS, B },
    { LOAD_FLAG "@P0 " LOAD_B "@!P0 " LOAD_B ACCESS, B },
    { LOAD_FLAG "@P0 " LOAD_B LOAD_FLAG "@P0 " ACCESS, 0 },
    { LOAD_FLAG LOAD_A "@P0 BRA 0x1050;" LOAD_B ACCESS, 0 },
    /* A subroutine that leaves the pointer alone, and one that does not. */
    { LOAD_A "CALL.REL.NOINC 0x1040;" ACCESS "; EXIT; MOV R4,RZ; RET.REL.NODEC R8 0x0", A },
    { LOAD_A "CALL.REL.NOINC 0x1040;" ACCESS "; EXIT; MOV R3,RZ; RET.REL.NODEC R8 0x0", 0 },
    /* A loop that moves the pointer, and one that replaces it. */
    { LOAD_A ACCESS "; IMAD.WIDE R2,R0,0x4,R2; @P0 BRA 0x1010; EXIT", A },
    { LOAD_A ACCESS "; LDG.E.64 R2,[R2.64]; @P0 BRA 0x1010; EXIT", 0 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_test_message ("%s", cases[i].listing);
      g_assert_cmpuint (trace (cases[i].listing).bases, ==, cases[i].bases);
    }
}

static void
test_overflow (void)
{
  static const struct
  {
    const char *index; /* puts it in R0 */
    LwOverflow overflow;
  } cases[] = {
    { "IMAD R0,R0,c[0x0][0x220],RZ", LW_OVERFLOW_SIGN },
    { "IMAD R0,R0,c[0x0][0x220],RZ; IADD3 R0,R0,0x1,RZ", LW_OVERFLOW_SIGN },
    { "SHF.L.U32 R0,R0,0x1b,RZ", LW_OVERFLOW_SIGN },
    { "IADD3 R0,R0,0x7ffffff0,RZ", LW_OVERFLOW_SIGN },
    { "IMAD R0,R0,0x10000000,RZ", LW_OVERFLOW_MORE },
    { "IADD3 R0,R0,-c[0x0][0x220],RZ", LW_OVERFLOW_NONE },
    { "IMAD R0,R0,-0x1000000,RZ", LW_OVERFLOW_NONE },
    { "IMAD R5,R0,c[0x0][0x220],RZ", LW_OVERFLOW_NONE },
    { "IMAD.WIDE R0,R0,c[0x0][0x220],RZ", LW_OVERFLOW_NONE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *listing = g_strconcat ("S2R R0,SR_TID.X;", cases[i].index,
                                              ";" LOAD_A "IMAD.WIDE R2,R0,0x4,R2;" ACCESS, NULL);

      g_test_message ("%s", cases[i].index);
      g_assert_cmpint (trace (listing).overflow, ==, cases[i].overflow);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/provenance/terms", test_terms);
  g_test_add_func ("/provenance/overflow", test_overflow);
  return g_test_run ();
}
