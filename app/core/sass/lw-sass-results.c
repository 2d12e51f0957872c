/* Which registers an instruction writes. An opcode or a modifier that is not listed here may write
 * any. */

#include <string.h>

#include "core/sass/lw-sass-private.h"

typedef enum
{
  RESULT_NONE,
  RESULT_PREDICATES, /* two at most */
  RESULT_WORD,
  RESULT_PAIR,
  RESULT_BY_TYPE, /* a word or a pair */
  RESULT_BY_SIZE, /* of what is loaded */
  RESULT_TEXEL,   /* two pairs */
  RESULT_MATRIX,  /* four words at most */
} ResultKind;

#define INTEGER_TYPES " U8 S8 U16 S16 U32 S32 U64 S64 32 64 "
#define FLOAT_TYPES " F16 BF16 F32 F64 TF32 E4M3 E5M2 E2M1 E2M3 E3M2 E8 BF16_V2 "
#define ROUNDING " RN RM RP RZ FTZ FMZ SAT RELU NAN "
#define ORDERS " LT LE EQ NE GE GT LTU LEU EQU NEU GEU GTU NUM AND OR XOR "
#define MEMORY                                                                                     \
  INTEGER_TYPES " 128 256 E U CONSTANT STRONG WEAK MMIO PRIVATE CTA SM GPU SYS EF EL EU LU NA"     \
                " EFL2 ENL2 ELL2 LTC64B LTC128B LTC256B "
#define SURFACE " D BA 1D 2D 3D 1D_ARRAY 2D_ARRAY TRAP IGN "
#define ATOMIC                                                                                     \
  " ADD MIN MAX INC DEC AND OR XOR EXCH CAS CAST SPIN POPC ARRIVE F32 F64 F16x2 F16x4 F16x8"       \
  " BF16x2 BF16x4 BF16x8 F32x2 F32x4 RN FTZ "

static const struct
{
  const char *opcodes;
  const char *modifiers;
  ResultKind kind;
} forms[] = {
  { " MOV UMOV SEL USEL IADD IADD3 UIADD3 VIADD ", " 32 64 X U32 S32 16x2 ", RESULT_BY_TYPE },
  { " IMAD UIMAD ", " MOV SHL IADD U32 X WIDE HI ", RESULT_BY_TYPE },
  { " LEA ULEA LOP3 ULOP3 SHF USHF SGXT USGXT BMSK UBMSK FLO UFLO ",
    " HI X SX32 LUT L R W SH U32 S32 U64 S64 ", RESULT_WORD },
  { " ISETP UISETP FSETP UFSETP DSETP HSETP2 PLOP3 UPLOP3 FCHK ",
    ORDERS " EX U32 S32 U64 S64 FTZ NAN MIN MAX BF16_V2 H_AND LUT ", RESULT_PREDICATES },
  { " LD LDG LDS LDL LDC ULDC LDCU ", MEMORY, RESULT_BY_SIZE },
  { " ST STG STS STL STAS LDGSTS ", MEMORY " BYPASS ZFILL ", RESULT_NONE },
  { " FADD FMUL FFMA FSEL FMNMX FMNMX3 FSET HADD2 HMUL2 HFMA2 HMNMX2 HSET2 UFADD UFMUL UFFMA UFSEL"
    " UFMNMX ",
    ROUNDING ORDERS " BF BF16_V2 F32 MMA D2 D4 D8 M2 M4 M8 XORSIGN ", RESULT_WORD },
  { " DADD DMUL DFMA FADD2 FMUL2 FFMA2 LEPC ", ROUNDING, RESULT_PAIR },
  { " S2R S2UR R2UR P2R UP2UR IABS UIABS PRMT UPRMT BREV UBREV POPC UPOPC VABSDIFF ",
    " BROADCAST OR B1 B2 B3 F4E B4E RC8 RC16 ECL ECR U32 ", RESULT_WORD },
  { " BRA EXIT RET BSSY BSYNC BREAK WARPSYNC ENDCOLLECTIVE NOP YIELD NANOSLEEP ",
    " U ANY DIV CONV ABS REL NODEC RECONVERGENT RELIABLE ALL COLLECTIVE EXCLUSIVE WARP SYNCS ",
    RESULT_NONE },
  { " BAR UCGABAR_ARV UCGABAR_WAIT WARPGROUP ACQBULK PREEXIT ",
    " SYNC ARV RED POPC AND OR DEFER_BLOCKING ARRIVE DEPBAR LE ", RESULT_NONE },
  { " MEMBAR ERRBAR CGAERRBAR FENCE DEPBAR LDGDEPBAR ARRIVES CCTL UTMACCTL UTMACMDFLUSH ",
    " ALL SC CTA SM GPU SYS VC VIEW ASYNC S G T LE LDGSTSBAR 64 TRANSCNT ARVCNT E C LDCU IV IVALL"
    " DEEP PF PF1 PF2 ",
    RESULT_NONE },
  { " IMNMX UIMNMX VIMNMX UVIMNMX VIMNMX3 VIADDMNMX ", " U32 S32 U64 S64 RELU ", RESULT_BY_TYPE },
  { " MUFU ", " RCP RSQ SQRT EX2 LG2 SIN COS TANH RCP64H RSQ64H F16 BF16 ", RESULT_WORD },
  { " I2F UI2F I2FP UI2FP F2I UF2I F2F UF2F F2FP UF2FP FRND UFRND ",
    INTEGER_TYPES FLOAT_TYPES ROUNDING " TRUNC FLOOR CEIL NTZ PACK_AB PACK_B UNPACK_B"
                                       " PACK_AB_MERGE_C SATFINITE ",
    RESULT_BY_TYPE },
  { " SHFL VOTE VOTEU ELECT REDUX MATCH B2R QSPC MOVM IDP ",
    " IDX UP DOWN BFLY ALL ANY EQ SUM MIN MAX OR XOR S32 U64 RESULT E G S L D 16 MT88 2A 4A LO HI"
    " S8 U8 S16 U16 ",
    RESULT_WORD },
  { " BMOV ", " 32 CLEAR ", RESULT_WORD },
  { " CS2R CS2UR ", " 32 ", RESULT_PAIR },
  { " ATOM ATOMG ATOMS LDGMC ", MEMORY ATOMIC, RESULT_BY_SIZE },
  { " RED REDG REDAS ", MEMORY ATOMIC, RESULT_NONE },
  { " SYNCS ",
    " EXCH 64 ARRIVE PHASECHK TRANS64 TRYWAIT RED OPTOUT A1T0 A0T1 A0TR A0TX ART0 CCTL IV IVALL ",
    RESULT_PAIR },
  { " LDSM ", " 16 M88 MT88 2 4 ", RESULT_BY_SIZE },
  { " STSM ", " 16 M88 MT88 2 4 ", RESULT_NONE },
  { " UBLKCP UBLKRED UBLKPF UTMALDG UTMASTG UTMAREDG UTMAPF ",
    INTEGER_TYPES FLOAT_TYPES ATOMIC " S G L2 1D 2D 3D 4D 5D IM2COL MULTICAST 2CTA ", RESULT_NONE },
  { " HMMA IMMA QMMA ",
    FLOAT_TYPES " 884 1684 1688 8816 8832 16816 16832 16864 S8 U8 S4 U4 SAT SP ", RESULT_MATRIX },
  { " TEX TLD TLD4 TXD ", " SCR B R G A LL LZ LB AOFFI NDV NODEP ", RESULT_TEXEL },
  { " SULD ", MEMORY SURFACE, RESULT_BY_SIZE },
  { " SUST ", MEMORY SURFACE, RESULT_NONE },
  { " USETMAXREG ", " TRY_ALLOC DEALLOC CTAPOOL ", RESULT_PREDICATES },
};

guint
lw_sass_get_size (const LwSassOp *self)
{
  static const struct
  {
    const char *modifiers;
    guint size;
  } sizes[] = {
    { " 256 ", 32 },
    { " 128 F32x4 F16x8 BF16x8 4 ", 16 },
    { " 64 U64 S64 F64 F32x2 F16x4 BF16x4 TRANS64 2 ", 8 },
    { " U16 S16 ", 2 },
    { " U8 S8 ", 1 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
    if (lw_sass_has (self, sizes[i].modifiers))
      return sizes[i].size;
  return 4;
}

/* A conversion names both its types, of which only that of the result counts. */
static gboolean
has_wide_result (const LwSassOp *op)
{
  if (lw_sass_is (op, " F2I UF2I "))
    return lw_sass_has (op, " U64 S64 ");
  if (lw_sass_is (op, " I2F UI2F "))
    return lw_sass_has (op, " F64 ");
  if (lw_sass_is (op, " F2F "))
    return lw_sass_has (op, " F64 ") && !g_str_has_prefix (op->modifiers, ".F32.F64");
  return lw_sass_has (op, " WIDE 64 U64 S64 F64 ");
}

/* "LDG.E.ENL2.256 R8,R4,desc[UR4][R4.64]" loads R8 to R11, and R4 to R7. */
static guint
count_destinations (const LwSassOp *op)
{
  guint count = 0;

  if (!lw_sass_has (op, " 256 "))
    return 1;
  for (guint i = 0; i < op->n_operands && op->operands[i].kind != LW_OPERAND_ADDRESS; i++)
    count += !op->operands[i].is_predicate && op->operands[i].kind != LW_OPERAND_CONSTANT;
  return CLAMP (count, 1, 2);
}

/* How many registers each result fills at most. */
static guint
get_width (const LwSassOp *op, ResultKind kind)
{
  switch (kind)
    {
    case RESULT_WORD:
      return 1;
    case RESULT_PAIR:
      return lw_sass_has (op, " 32 ") ? 1 : 2;
    case RESULT_BY_TYPE:
      return has_wide_result (op) ? 2 : 1;
    case RESULT_BY_SIZE:
      return lw_sass_has (op, " CAST ")
                 ? 1
                 : MAX (lw_sass_get_size (op) / 4 / count_destinations (op), 1);
    case RESULT_TEXEL:
      return 2;
    case RESULT_MATRIX:
      return 4;
    default:
      return 0;
    }
}

/* Results come first: one register or two, with predicates before or behind. */
static void
list_results (LwSassOp *op, ResultKind kind)
{
  guint width = get_width (op, kind);
  guint n_results = kind == RESULT_PREDICATES || lw_sass_is (op, " VOTE VOTEU ELECT ")
                        ? MIN (2, op->n_operands - (op->n_operands > 1))
                        : op->n_operands;
  guint n_registers = kind == RESULT_TEXEL ? 2 : width > 0 ? count_destinations (op) : 0;

  for (guint i = 0; i < n_results && op->operands[i].kind != LW_OPERAND_ADDRESS; i++)
    {
      const LwSassOperand *operand = &op->operands[i];

      if (!operand->is_predicate && n_registers-- == 0)
        break;
      op->writes_anything |= operand->kind == LW_OPERAND_OTHER && !lw_sass_is (op, " BMOV ");
      for (guint word = 0;
           operand->kind == LW_OPERAND_REGISTER && word < (operand->is_predicate ? 1 : width);
           word++)
        if (operand->value + word < LW_SLOT_THREAD)
          op->written[op->n_written++] = (int) (operand->value + word);
    }
}

/* A debug build is full of these. */
static gboolean
is_idle_move (const LwSassOp *op)
{
  const LwSassOperand *first = &op->operands[0];

  return lw_sass_is (op, " MOV ") && op->n_operands == 2 && first[0].kind == first[1].kind &&
         first[0].value == first[1].value && first[1].sign == 0;
}

/* "R2P PR,R0,0x7e" sets the predicates in its mask. */
static gboolean
list_predicates (LwSassOp *op)
{
  if (!lw_sass_is (op, " R2P ") || *op->modifiers != '\0' || op->n_operands != 3 ||
      op->operands[2].kind != LW_OPERAND_NUMBER || op->operands[2].sign != 0)
    return FALSE;
  for (int i = 0; i < 7; i++)
    if (op->operands[2].value >> i & 1)
      op->written[op->n_written++] = LW_SLOT_P + i;
  return TRUE;
}

void
lw_sass_find_results (LwSassOp *op)
{
  /* By the calling convention: R1, R2, R16 to R19, and R22 to R31. The compiler follows none for a
   * subroutine, which it calls by a relative address. */
  static const guint8 kept[] = { 0x06, 0x00, 0xcf, 0xff };
  guint i = 0;

  if (lw_sass_is (op, " CALL ") && g_str_equal (op->modifiers, ".ABS.NOINC"))
    memcpy (op->kept, kept, sizeof kept);

  while (i < G_N_ELEMENTS (forms) && !lw_sass_is (op, forms[i].opcodes))
    i++;
  if (i == G_N_ELEMENTS (forms) || !lw_sass_has_only (op, forms[i].modifiers))
    op->writes_anything = !list_predicates (op);
  else if (forms[i].kind != RESULT_NONE && !is_idle_move (op))
    list_results (op, forms[i].kind);
  /* By nvdisasm's analysis, a copy uses up its second guard. */
  else if (lw_sass_is (op, " LDGSTS ") && op->operands[2].kind == LW_OPERAND_REGISTER &&
           op->operands[2].is_predicate)
    op->written[op->n_written++] = (int) op->operands[2].value;
}

gboolean
lw_sass_call_keeps (const LwSassOp *call, int slot)
{
  return slot < LW_SLOT_THREAD && call->kept[slot / 8] >> slot % 8 & 1;
}
