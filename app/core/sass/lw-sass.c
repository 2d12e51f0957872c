#include "core/sass/lw-sass.h"

#include <string.h>

static const struct
{
  const char *prefix;
  int first;
  guint count;
} files[] = {
  { "UP", LW_SLOT_UP, 7 },
  { "UR", LW_SLOT_UR, 255 },
  { "P", LW_SLOT_P, 7 },
  { "R", LW_SLOT_R, 255 },
};

int
lw_slot_parse (const char *text)
{
  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    if (g_str_has_prefix (text, files[i].prefix) &&
        g_ascii_isdigit (text[strlen (files[i].prefix)]))
      {
        char *end;
        guint64 number = g_ascii_strtoull (text + strlen (files[i].prefix), &end, 10);

        if (number < files[i].count && (*end == '\0' || *end == '.'))
          return files[i].first + (int) number;
      }
  return LW_SLOT_NONE;
}

char *
lw_slot_to_string (int slot)
{
  guint i = 0;

  while (slot < files[i].first)
    i++;
  return g_strdup_printf ("%s%d", files[i].prefix, slot - files[i].first);
}

/* @list has a space before and after each word. */
static gboolean
is_one_of (const char *word, gsize length, const char *list)
{
  for (const char *space = list; space != NULL; space = strchr (space + 1, ' '))
    if (strncmp (space + 1, word, length) == 0 && space[length + 1] == ' ')
      return TRUE;
  return FALSE;
}

gboolean
lw_sass_is (const LwSassOp *self, const char *opcodes)
{
  return is_one_of (self->opcode, strlen (self->opcode), opcodes);
}

static gboolean
find_modifier (const LwSassOp *self, const char *list, gboolean is_listed)
{
  for (const char *dot = strchr (self->modifiers, '.'); dot != NULL; dot = strchr (dot + 1, '.'))
    if (is_one_of (dot + 1, strcspn (dot + 1, "."), list) == is_listed)
      return TRUE;
  return FALSE;
}

gboolean
lw_sass_has (const LwSassOp *self, const char *modifiers)
{
  return find_modifier (self, modifiers, TRUE);
}

gboolean
lw_sass_has_only (const LwSassOp *self, const char *modifiers)
{
  return !find_modifier (self, modifiers, FALSE);
}

gboolean
lw_sass_is_guarded (const LwSassOp *self)
{
  return self->guard.kind != LW_OPERAND_NUMBER || self->guard.sign != 0;
}

gboolean
lw_sass_touches_memory (const LwSassOp *self)
{
  return lw_sass_is (self,
                     " LD LDG LDS LDL LDSM LDGSTS ST STG STS STL STSM ATOM ATOMG ATOMS RED REDG ");
}

guint
lw_sass_get_size (const LwSassOp *self)
{
  static const struct
  {
    const char *modifiers;
    guint size;
  } sizes[] = {
    { " 256 ", 32 },
    { " 128 F32x4 F16x8 BF16x8 ", 16 },
    { " 64 U64 S64 F64 F32x2 F16x4 BF16x4 ", 8 },
    { " U16 S16 ", 2 },
    { " U8 S8 ", 1 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
    if (lw_sass_has (self, sizes[i].modifiers))
      return sizes[i].size;
  return 4;
}

static gboolean
parse_hex (const char *text, const char *ending, guint64 max, guint64 *number, const char **rest)
{
  char *end;

  if (!g_str_has_prefix (text, "0x") || !g_ascii_isxdigit (text[2]))
    return FALSE;
  *number = g_ascii_strtoull (text, &end, 16);
  *rest = end + (g_str_has_prefix (end, ending) ? strlen (ending) : 0);
  return *number <= max && g_str_has_prefix (end, ending);
}

/* "c[0x0][0x210]", "c[0x0][RZ]" or "c[0x0][R2+0x210]". */
static gboolean
parse_constant (const char *text, LwSassOperand *operand)
{
  char first[8];
  guint64 bank;
  guint64 offset = 0;
  int index;

  if (!g_str_has_prefix (text, "c[") || !parse_hex (text + 2, "][", 0x1f, &bank, &text))
    return FALSE;

  g_strlcpy (first, text, MIN (strcspn (text, "+]") + 1, sizeof first));
  index = strchr (first, '.') == NULL && strchr (first, 'R') != NULL ? lw_slot_parse (first)
                                                                     : LW_SLOT_NONE;
  if (index != LW_SLOT_NONE || is_one_of (first, strlen (first), " RZ URZ "))
    text += strlen (first) + (text[strlen (first)] == '+');
  if ((*first == '\0' || !g_str_equal (text, "]")) &&
      (!parse_hex (text, "]", LW_SASS_BANK_SIZE - 1, &offset, &text) || *text != '\0'))
    return FALSE;

  operand->value = LW_SASS_CONSTANT (bank, offset);
  operand->is_indexed = index != LW_SLOT_NONE;
  operand->index = (guint32) MAX (index, 0);
  return TRUE;
}

static int
parse_special (const char *text)
{
  static const char *const names[] = { "SR_TID.X",   "SR_TID.Y",   "SR_TID.Z",  "SR_CTAID.X",
                                       "SR_CTAID.Y", "SR_CTAID.Z", "SR_LANEID", "SR_CgaCtaId" };

  for (guint i = 0; *text == 'S' && i < G_N_ELEMENTS (names); i++)
    if (g_str_equal (text, names[i]))
      return LW_SLOT_THREAD + (int) i;
  return LW_SLOT_NONE;
}

static LwSassOperand
parse_operand (char *text)
{
  LwSassOperand operand = { 0 };
  const char *rest;
  guint64 number;
  int slot;

  if (*text != '\0' && strchr ("-~!", *text) != NULL)
    operand.sign = *text++;
  if (g_str_has_suffix (text, ".reuse"))
    text[strlen (text) - strlen (".reuse")] = '\0';

  /* A register with a suffix stands for a part of itself. */
  slot = *text != 'S' && strchr (text, '.') == NULL ? lw_slot_parse (text) : parse_special (text);
  if (slot != LW_SLOT_NONE)
    return (LwSassOperand){ LW_OPERAND_REGISTER, (guint32) slot, operand.sign,
                            *text == 'P' || text[1] == 'P' };
  if (is_one_of (text, strlen (text), " PT UPT "))
    return (LwSassOperand){ LW_OPERAND_NUMBER, 1, operand.sign, TRUE };
  if (is_one_of (text, strlen (text), " RZ URZ SRZ "))
    return (LwSassOperand){ LW_OPERAND_NUMBER, 0, operand.sign, FALSE };
  if (parse_hex (text, "", G_MAXUINT32, &number, &rest) && *rest == '\0')
    return (LwSassOperand){ LW_OPERAND_NUMBER, (guint32) number, operand.sign, FALSE };

  if (parse_constant (text, &operand))
    operand.kind = LW_OPERAND_CONSTANT;
  else if (*text == '[' || g_str_has_prefix (text, "desc["))
    operand.kind = LW_OPERAND_ADDRESS;
  return operand;
}

/* cuda-gdb drops the comma before a bracket: "LDS R5[R4]". */
static gboolean
parse_operands (const char *text, LwSassOp *op)
{
  while (*(text += strspn (text, " \t")) != '\0' && *text != ';')
    {
      char word[LW_SASS_MAX_LENGTH + 1];
      gsize length = strcspn (text, *text == 'R' || *text == 'P' ? ",;[" : ",;");

      if (op->n_operands == LW_SASS_MAX_OPERANDS)
        return FALSE;
      g_strlcpy (word, text, length + 1);
      op->operands[op->n_operands++] = parse_operand (g_strchomp (word));
      text += length + (text[length] == ',');
    }
  return TRUE;
}

/* A conversion names both its types, of which only that of the result counts. */
static gboolean
has_wide_result (const LwSassOp *op)
{
  if (lw_sass_is (op, " F2I "))
    return lw_sass_has (op, " U64 S64 ");
  if (lw_sass_is (op, " I2F "))
    return lw_sass_has (op, " F64 ");
  if (lw_sass_is (op, " F2F "))
    return lw_sass_has (op, " F64 ") && !g_str_has_prefix (op->modifiers, ".F32.F64");
  return lw_sass_has (op, " WIDE 64 U64 S64 F64 ") && !lw_sass_is (op, " SHF USHF MATCH ");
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

/* How many registers each result fills at most: 0 for none, -1 for an opcode that is not known. */
static int
get_result_width (const LwSassOp *op)
{
  if (lw_sass_is (
          op,
          " MOV UMOV SEL USEL FSEL IADD IADD3 UIADD3 VIADD IMAD UIMAD IABS IMNMX VIMNMX"
          " VIADDMNMX LEA ULEA LOP3 ULOP3 SHF USHF PRMT UPRMT SGXT USGXT BMSK BREV FLO UFLO"
          " POPC UPOPC S2R S2UR R2UR P2R FADD FMUL FFMA FMNMX FSET MUFU HADD2 HMUL2 HFMA2 HMNMX2"
          " I2F I2FP F2I F2F F2FP FRND SHFL VOTE VOTEU REDUX MATCH BMOV B2R QSPC "))
    return has_wide_result (op) ? 2 : 1;
  if (lw_sass_is (op, " LD LDG LDS LDL LDC ULDC LDCU ATOM ATOMG ATOMS "))
    return (int) MAX (lw_sass_get_size (op) / 4 / count_destinations (op), 1);
  if (lw_sass_is (op, " DADD DMUL DFMA CS2R LEPC "))
    return lw_sass_has (op, " 32 ") ? 1 : 2;
  if (lw_sass_is (op, " LDSM HMMA IMMA "))
    return 4;
  return g_str_has_suffix (op->opcode, "SETP") || lw_sass_is (op, " HSETP2 PLOP3 UPLOP3 FCHK ")
             ? 0
             : -1;
}

static gboolean
has_no_result (const LwSassOp *op)
{
  const LwSassOperand *first = &op->operands[0];

  /* A debug build is full of these. */
  if (lw_sass_is (op, " MOV ") && op->n_operands == 2 && first[0].kind == first[1].kind)
    return first[0].value == first[1].value && first[1].sign == 0;
  return lw_sass_is (
      op, " ST STG STS STL STSM RED REDG LDGSTS LDGDEPBAR DEPBAR BAR MEMBAR ERRBAR CGAERRBAR"
          " CCTL FENCE NOP YIELD WARPSYNC ENDCOLLECTIVE BSSY BSYNC BREAK NANOSLEEP BRA EXIT RET ");
}

/* Results come first: one register or two, with predicates before or behind. An instruction that
 * makes only predicates makes two at most. */
static void
find_results (LwSassOp *op)
{
  int width = has_no_result (op) ? -2 : get_result_width (op);
  guint n_results = width == 0 ? 2 : op->n_operands;
  guint n_registers = width > 0 ? count_destinations (op) : 0;

  op->writes_anything = width == -1;
  for (guint i = 0; width >= 0 && i < MIN (n_results, op->n_operands); i++)
    {
      const LwSassOperand *operand = &op->operands[i];

      if (!operand->is_predicate && n_registers-- == 0)
        break;
      op->writes_anything |= operand->kind == LW_OPERAND_OTHER && !lw_sass_is (op, " BMOV ");
      for (int word = 0;
           operand->kind == LW_OPERAND_REGISTER && word < (operand->is_predicate ? 1 : width);
           word++)
        if ((int) operand->value + word < LW_SLOT_THREAD)
          op->written[op->n_written++] = (int) operand->value + word;
    }
}

/* The bits of a half below the smallest normal one, given as a decimal number and an @ending. */
static gboolean
parse_small_half (const char **text, char ending, guint32 *bits)
{
  char *end;
  double number = g_ascii_strtod (*text, &end) * (1 << 24);

  if (end == *text || !(number >= 0 && number < 1024) || number != (guint32) number ||
      strchr (*text, '-') == *text + strspn (*text, " ") || end[strspn (end, " ;")] != ending)
    return FALSE;
  *bits = (guint32) number;
  *text = end + strspn (end, " ,");
  return TRUE;
}

/* To use an idle unit, the compiler loads a small number, such as the size of an element, as
 * -0 * 0 plus two halves: "HFMA2.MMA R7,-RZ,RZ,0,2.384185791015625e-07" is "MOV R7,0x4". */
static void
unmask_move (LwSassOp *op, const char *text)
{
  const char *zeros = strstr (text, "-RZ,");
  guint32 high;
  guint32 low;

  if (!lw_sass_is (op, " HFMA2 ") || !lw_sass_has_only (op, " MMA ") || op->n_operands != 5 ||
      zeros == NULL || op->operands[1].kind != LW_OPERAND_NUMBER ||
      op->operands[2].kind != LW_OPERAND_NUMBER || op->operands[2].sign != 0 ||
      (text = strchr (zeros + strlen ("-RZ,"), ',')) == NULL)
    return;

  text++;
  if (parse_small_half (&text, ',', &high) && parse_small_half (&text, '\0', &low))
    *op = (LwSassOp){ .guard = op->guard,
                      .opcode = "MOV",
                      .operands = { op->operands[0], { LW_OPERAND_NUMBER, high << 16 | low } },
                      .n_operands = 2 };
}

static gboolean
take_word (const char **text, const char *endings, char *word, gsize size)
{
  gsize length = strcspn (*text, endings);

  g_strlcpy (word, *text, MIN (length + 1, size));
  *text += length;
  return length < size;
}

void
lw_sass_parse (const char *text, LwSassOp *op)
{
  gboolean is_whole = strlen (text) <= LW_SASS_MAX_LENGTH;
  char guard[16] = "@PT";

  *op = (LwSassOp){ 0 };
  text += strspn (text, " \t");
  if (*text == '@')
    is_whole &= take_word (&text, " \t", guard, sizeof guard);
  op->guard = parse_operand (guard + 1);
  text += strspn (text, " \t");

  if (is_whole && op->guard.is_predicate &&
      take_word (&text, ". \t;", op->opcode, sizeof op->opcode) &&
      take_word (&text, " \t;", op->modifiers, sizeof op->modifiers) && *op->opcode != '\0' &&
      parse_operands (text, op))
    {
      /* A real 0 is written RZ. This one is an address that the loader has filled in since. */
      if (lw_sass_is (op, " MOV UMOV ") && op->operands[1].kind == LW_OPERAND_NUMBER &&
          op->operands[1].value == 0 && strstr (text, "0x0") != NULL)
        op->operands[1].kind = LW_OPERAND_OTHER;
      unmask_move (op, text);
      find_results (op);
    }
  else
    *op = (LwSassOp){ .opcode = "?", .writes_anything = TRUE };
}
