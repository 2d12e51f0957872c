#include "core/sass/lw-sass-private.h"

#include <math.h>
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
  for (const char *p = list; length > 0 && (p = strchr (p + 1, *word)) != NULL;)
    if (p[-1] == ' ' && strncmp (p, word, length) == 0 && p[length] == ' ')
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
  if (parse_hex (text, "", G_MAXUINT64, &number, &rest) && *rest == '\0')
    return (LwSassOperand){ LW_OPERAND_NUMBER, (guint32) number, operand.sign,
                            .high = (guint32) (number >> 32) };

  if (parse_constant (text, &operand))
    operand.kind = LW_OPERAND_CONSTANT;
  else if (*text == '[' || g_str_has_prefix (text, "desc["))
    operand.kind = LW_OPERAND_ADDRESS;
  return operand;
}

/* cuda-gdb drops the comma before a bracket: "LDS R5[R4]", "LDGSTS.E [R7][R2.64]". The brackets of
 * "c[0x0][0x210]" and "desc[UR4][R2.64]" belong to the name before them. */
static gsize
measure_operand (const char *text)
{
  gboolean has_name = g_ascii_islower (text[strspn (text, "-~!|")]);

  return *text == '[' ? 1 + strcspn (text + 1, ",;[") : strcspn (text, has_name ? ",;" : ",;[");
}

static const char *
skip_operand (const char *text)
{
  text += measure_operand (text);
  text += *text == ',';
  return text + strspn (text, " \t");
}

const char *
lw_sass_find_operand (const char *text, guint index)
{
  text += strspn (text, " \t");
  for (int n_words = *text == '@' ? 2 : 1; n_words > 0; n_words--)
    {
      text += strcspn (text, " \t");
      text += strspn (text, " \t");
    }
  for (; index > 0; index--)
    text = skip_operand (text);
  return text;
}

static gboolean
parse_operands (const char *text, LwSassOp *op)
{
  for (text += strspn (text, " \t"); *text != '\0' && *text != ';'; text = skip_operand (text))
    {
      char word[LW_SASS_MAX_LENGTH + 1];

      if (op->n_operands == LW_SASS_MAX_OPERANDS)
        return FALSE;
      g_strlcpy (word, text, measure_operand (text) + 1);
      op->operands[op->n_operands++] = parse_operand (g_strchomp (word));
    }
  return TRUE;
}

/* The bits of a 16-bit float, from its decimal form. */
static gboolean
parse_half (const char *text, guint32 *bits)
{
  char *end;
  double number = g_ascii_strtod (text, &end);
  int exponent = CLAMP (ilogb (number), -14, 15);
  double fraction = ldexp (fabs (number), 10 - exponent);

  if (end == text || strchr (",; ", *end) == NULL || !(fraction < 2048) ||
      fraction != floor (fraction) || (number == 0 && signbit (number)))
    return FALSE;
  *bits = (number < 0 ? 0x8000 : 0) + ((guint32) (exponent + 14) << 10) + (guint32) fraction;
  return TRUE;
}

/* To use an idle unit, the compiler loads a number, such as the size of an element, as -0 * 0 plus
 * two halves: "HFMA2.MMA R7,-RZ,RZ,0,2.384185791015625e-07" is "MOV R7,0x4". */
static void
unmask_move (LwSassOp *op, const char *text)
{
  guint32 high;
  guint32 low;

  if (lw_sass_is (op, " HFMA2 ") && lw_sass_has_only (op, " MMA ") && op->n_operands == 5 &&
      g_str_has_prefix (lw_sass_find_operand (text, 1), "-RZ,") &&
      g_str_has_prefix (lw_sass_find_operand (text, 2), "RZ,") &&
      parse_half (lw_sass_find_operand (text, 3), &high) &&
      parse_half (lw_sass_find_operand (text, 4), &low))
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
  const char *start = text;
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
          (op->operands[1].value | op->operands[1].high) == 0 && strstr (text, "0x0") != NULL)
        op->operands[1].kind = LW_OPERAND_OTHER;
      unmask_move (op, start);
      lw_sass_find_results (op);
    }
  else
    *op = (LwSassOp){ .opcode = "?", .writes_anything = TRUE };
}
