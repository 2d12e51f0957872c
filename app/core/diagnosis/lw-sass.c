#include "core/diagnosis/lw-sass.h"

#include <string.h>

/* "@!P0 LDG.E.64 R2,desc[UR4][R2.64+0x10]", taken apart. */
typedef struct
{
  char *guard; /* "!P0", or NULL */
  GStrv words; /* the opcode, then its modifiers */
  GStrv operands;
} Parts;

static void
parts_clear (Parts *self)
{
  g_free (self->guard);
  g_strfreev (self->words);
  g_strfreev (self->operands);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Parts, parts_clear)

static char *
take_word (const char **text)
{
  const char *start = *text + strspn (*text, " \t");

  *text = start + strcspn (start, " \t;");
  return g_strndup (start, (gsize) (*text - start));
}

static void
split (const char *text, Parts *parts)
{
  g_autofree char *opcode = take_word (&text);
  g_autofree char *rest = NULL;

  if (*opcode == '@')
    {
      parts->guard = g_strdup (opcode + 1);
      g_free (opcode);
      opcode = take_word (&text);
    }

  rest = g_strstrip (g_strndup (text, strcspn (text, ";")));
  parts->words = g_strsplit (*opcode != '\0' ? opcode : "?", ".", -1);
  parts->operands = g_strsplit (rest, ",", -1);
  for (guint i = 0; parts->operands[i] != NULL; i++)
    g_strstrip (parts->operands[i]);
}

/* @list has a space before and after each word. */
static gboolean
is_one_of (const char *word, const char *list)
{
  g_autofree char *padded = g_strconcat (" ", word, " ", NULL);

  return strstr (list, padded) != NULL;
}

static gboolean
has_modifier (const Parts *parts, const char *list)
{
  for (guint i = 1; parts->words[i] != NULL; i++)
    if (is_one_of (parts->words[i], list))
      return TRUE;
  return FALSE;
}

/* The number of a register of the file @prefix, such as 6 for "R6.64"; else -1. */
static int
get_number (const char *operand, const char *prefix)
{
  const char *digits = g_str_has_prefix (operand, prefix) ? operand + strlen (prefix) : "";
  char *end;
  guint64 number = g_ascii_strtoull (digits, &end, 10);

  return g_ascii_isdigit (*digits) && number < 255 && (*end == '\0' || *end == '.') ? (int) number
                                                                                    : -1;
}

static const char *
name_register (const char *prefix, int number)
{
  g_autofree char *name = g_strdup_printf ("%s%d", prefix, number);

  return g_intern_string (name);
}

static gboolean
is_predicate (const char *operand)
{
  operand += *operand == '!';
  return is_one_of (operand, " PT UPT ") || get_number (operand, "P") >= 0 ||
         get_number (operand, "UP") >= 0;
}

static guint
get_size (const Parts *parts)
{
  static const struct
  {
    const char *modifiers;
    guint size;
  } sizes[] = {
    { " U8 S8 ", 1 },
    { " U16 S16 ", 2 },
    { " 64 U64 S64 F64 F32x2 F16x4 BF16x4 ", 8 },
    { " 128 F32x4 F16x8 BF16x8 ", 16 },
    { " 256 ", 32 },
  };

  for (guint i = G_N_ELEMENTS (sizes); i > 0; i--)
    if (has_modifier (parts, sizes[i - 1].modifiers))
      return sizes[i - 1].size;
  return 4;
}

static gboolean
parse_opcode (const Parts *parts, LwSassAccess *access)
{
  static const struct
  {
    const char *opcodes;
    LwAccessKind kind;
    LwSpace space;
  } kinds[] = {
    { " LD ", LW_ACCESS_READ, LW_SPACE_GENERIC },
    { " LDG ", LW_ACCESS_READ, LW_SPACE_GLOBAL },
    { " LDS ", LW_ACCESS_READ, LW_SPACE_SHARED },
    { " LDL ", LW_ACCESS_READ, LW_SPACE_LOCAL },
    { " ST ", LW_ACCESS_WRITE, LW_SPACE_GENERIC },
    { " STG ", LW_ACCESS_WRITE, LW_SPACE_GLOBAL },
    { " STS ", LW_ACCESS_WRITE, LW_SPACE_SHARED },
    { " STL ", LW_ACCESS_WRITE, LW_SPACE_LOCAL },
    { " ATOM RED ", LW_ACCESS_ATOMIC, LW_SPACE_GENERIC },
    { " ATOMG REDG ", LW_ACCESS_ATOMIC, LW_SPACE_GLOBAL },
    { " ATOMS ", LW_ACCESS_ATOMIC, LW_SPACE_SHARED },
  };

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (is_one_of (parts->words[0], kinds[i].opcodes))
      {
        access->kind = kinds[i].kind;
        access->space = kinds[i].space;
        access->size = get_size (parts);
        return TRUE;
      }
  return FALSE;
}

static gboolean
parse_guard (const char *guard, LwSassAccess *access)
{
  const char *name = guard != NULL ? guard + (*guard == '!') : "PT";

  if (!is_predicate (name) || *name == '!')
    return FALSE;

  access->runs_if_clear = guard != NULL && *guard == '!';
  if (g_str_has_suffix (name, "PT"))
    access->runs_if_clear = !access->runs_if_clear;
  else
    access->registers[LW_OPERAND_GUARD] = g_intern_string (name);
  return TRUE;
}

/* "R6.64", "R0.X4", "R2.U32". In a 64-bit address, a register is a pair unless it says not. */
static gboolean
parse_lane_term (const char *term, gboolean is_wide, LwSassAccess *access)
{
  g_auto (GStrv) words = g_strsplit (term, ".", -1);
  int number = get_number (term, "R");

  for (guint i = 1; words[i] != NULL; i++)
    if (is_one_of (words[i], " X4 X8 X16 ") && !is_wide)
      access->scale = (guint) g_ascii_strtoull (words[i] + 1, NULL, 10);
    else if (g_str_equal (words[i], "U32"))
      is_wide = FALSE;
    else if (!is_one_of (words[i], is_wide ? " 64 reuse " : " reuse "))
      return FALSE;

  if (number < 0 || access->registers[LW_OPERAND_LOW] != NULL)
    return g_str_equal (words[0], "RZ");
  access->registers[LW_OPERAND_LOW] = name_register ("R", number);
  access->registers[LW_OPERAND_HIGH] = is_wide ? name_register ("R", number + 1) : NULL;
  return TRUE;
}

static gboolean
parse_term (const char *term, gboolean is_wide, LwSassAccess *access)
{
  int uniform = get_number (term, "UR");
  gboolean is_negative = *term == '-';
  guint64 number;

  if (*term == 'R')
    return parse_lane_term (term, is_wide, access);

  /* Beside a pair, the text does not tell whether a uniform register is a pair too. */
  if (uniform >= 0 && access->registers[LW_OPERAND_HIGH] == NULL &&
      access->registers[LW_OPERAND_UNIFORM_LOW] == NULL)
    {
      access->registers[LW_OPERAND_UNIFORM_LOW] = name_register ("UR", uniform);
      access->registers[LW_OPERAND_UNIFORM_HIGH] =
          is_wide ? name_register ("UR", uniform + 1) : NULL;
      return TRUE;
    }

  term += is_negative;
  if (!g_str_has_prefix (term, "0x") ||
      !g_ascii_string_to_unsigned (term + 2, 16, 0, G_MAXUINT32, &number, NULL))
    return g_str_equal (term, "URZ");
  access->offset += is_negative ? -(gint64) number : (gint64) number;
  return TRUE;
}

/* "desc[UR4][R6.64+0x8]". The descriptor holds a cache policy, and no part of the address. */
static gboolean
parse_address (const char *operand, gboolean is_wide, LwSassAccess *access)
{
  const char *open = strrchr (operand, '[');
  g_autofree char *inside = g_strndup (open + 1, strcspn (open + 1, "]"));
  g_auto (GStrv) terms = g_strsplit (inside, "+", -1);

  if ((open != operand && !g_str_has_prefix (operand, "desc[")) ||
      g_strcmp0 (strchr (open, ']'), "]") != 0)
    return FALSE;

  for (guint i = 0; terms[i] != NULL; i++)
    if (!parse_term (g_strstrip (terms[i]), is_wide, access))
      return FALSE;
  return terms[0] != NULL;
}

/* FALSE for any other instruction, and for a form whose address is not certain. */
gboolean
lw_sass_parse_access (const char *text, LwSassAccess *access)
{
  g_auto (Parts) parts = { 0 };
  gboolean has_address = FALSE;

  split (text, &parts);
  *access = (LwSassAccess){ .scale = 1 };
  if (!parse_opcode (&parts, access) || !parse_guard (parts.guard, access))
    return FALSE;

  for (guint i = 0; parts.operands[i] != NULL; i++)
    {
      const char *operand = parts.operands[i];

      /* A predicate behind the address is a second guard. */
      if (has_address && (strchr (operand, '[') != NULL || is_predicate (operand)))
        return FALSE;
      if (strchr (operand, '[') != NULL &&
          !(has_address = parse_address (operand, has_modifier (&parts, " E "), access)))
        return FALSE;
    }
  return has_address;
}

/* Whether a lane whose registers hold @values makes the access. */
gboolean
lw_sass_access_runs (const LwSassAccess *self, const guint32 values[LW_N_OPERANDS])
{
  return (values[LW_OPERAND_GUARD] == 0) == self->runs_if_clear;
}

guint64
lw_sass_access_get_address (const LwSassAccess *self, const guint32 values[LW_N_OPERANDS])
{
  guint64 own = (guint64) values[LW_OPERAND_HIGH] << 32 | values[LW_OPERAND_LOW];
  guint64 uniform =
      (guint64) values[LW_OPERAND_UNIFORM_HIGH] << 32 | values[LW_OPERAND_UNIFORM_LOW];
  guint64 address = own * self->scale + uniform + (guint64) self->offset;

  return self->space == LW_SPACE_SHARED || self->space == LW_SPACE_LOCAL ? (guint32) address
                                                                         : address;
}

/* How many registers the result fills at most. 0 for an opcode that is not known here. */
static guint
get_result_width (const Parts *parts)
{
  const char *opcode = parts->words[0];

  if (is_one_of (opcode, " LD LDG LDS LDL LDC ULDC LDCU ATOM ATOMG ATOMS "))
    return MAX (get_size (parts) / 4, 1);
  if (is_one_of (opcode, " DADD DMUL DFMA CS2R LEPC "))
    return 2;
  if (is_one_of (opcode,
                 " MOV UMOV SEL USEL FSEL IADD IADD3 UIADD3 VIADD IMAD UIMAD IABS IMNMX VIMNMX"
                 " LEA ULEA LOP3 ULOP3 SHF USHF PRMT UPRMT SGXT BMSK BREV FLO POPC S2R S2UR R2UR"
                 " P2R FADD FMUL FFMA FMNMX FSET MUFU HADD2 HMUL2 HFMA2 I2F I2FP F2I F2F F2FP FRND"
                 " SHFL VOTE VOTEU REDUX "))
    return has_modifier (parts, " WIDE 64 U64 S64 F64 ") ? 2 : 1;
  return 0;
}

/* Whether the instruction can change the register @name, such as "R6", "UR4" or "P0". */
gboolean
lw_sass_may_write (const char *text, const char *name)
{
  g_auto (Parts) parts = { 0 };
  const char *file = *name == 'U' ? "UR" : "R";
  int wanted = get_number (name, file);
  guint width;
  guint n_others = 0;

  split (text, &parts);
  if (is_one_of (parts.words[0],
                 " ST STG STS STL RED REDG LDGSTS LDGDEPBAR DEPBAR BAR MEMBAR ERRBAR"
                 " CGAERRBAR CCTL FENCE NOP YIELD WARPSYNC BSSY BSYNC NANOSLEEP "))
    return FALSE;

  width = get_result_width (&parts);
  if (width == 0 && !g_str_has_suffix (parts.words[0], "SETP") &&
      !is_one_of (parts.words[0], " PLOP3 UPLOP3 FCHK "))
    return TRUE;

  /* Results come first: one register, with predicates before or behind it. */
  for (char **operand = parts.operands; *operand != NULL; operand++)
    if (is_predicate (*operand))
      {
        if (g_str_equal (*operand, name))
          return TRUE;
      }
    else
      {
        int first = get_number (*operand, file);

        if (width == 0 || n_others++ > 0)
          break;
        if (first >= 0 && wanted >= first && wanted < first + (int) width)
          return TRUE;
      }
  return FALSE;
}

/* The index of the instruction at @pc, or -1. */
int
lw_sass_find (const GArray *code, guint64 pc)
{
  for (guint i = 0; i < code->len; i++)
    if (g_array_index (code, LwInstruction, i).address == pc)
      return (int) i;
  return -1;
}

static gboolean
has_opcode (const GArray *code, guint index, const char *list)
{
  g_auto (Parts) parts = { 0 };

  split (g_array_index (code, LwInstruction, index).text, &parts);
  return is_one_of (parts.words[0], list);
}

/* The lowest address above @pc that a branch leads to. */
static guint64
find_next_join (const GArray *code, guint64 pc)
{
  guint64 start = g_array_index (code, LwInstruction, 0).address;
  guint64 next = G_MAXUINT64;

  for (guint i = 0; i < code->len; i++)
    {
      const char *text = g_array_index (code, LwInstruction, i).text;
      const char *number = strstr (text, "BRA") != NULL ? g_strrstr (text, "0x") : NULL;
      guint64 target = number != NULL ? g_ascii_strtoull (number, NULL, 16) : 0;

      /* Some disassemblers count from the start of the function. */
      if (target < start)
        target += start;
      if (target > pc)
        next = MIN (next, target);
    }
  return next;
}

/* The last instruction that is reached from the one at @index by one way only, with no way out:
 * the lanes that stand there are exactly those that came through @index. */
guint
lw_sass_get_run_end (const GArray *code, guint index)
{
  guint64 join = find_next_join (code, g_array_index (code, LwInstruction, index).address);

  while (index + 1 < code->len && g_array_index (code, LwInstruction, index + 1).address < join &&
         !has_opcode (code, index, " BRA BRX BRXU JMP JMX JMXU CALL RET EXIT KILL BPT BSYNC "))
    index++;
  return index;
}

/* The block barrier that a warp at @index can be waiting at, or -1. A waiting warp runs on for as
 * long as it touches no memory, so its PC is some way past the barrier. */
int
lw_sass_find_barrier (const GArray *code, guint index)
{
  for (int i = (int) index; i >= 0; i--)
    {
      const char *text = g_array_index (code, LwInstruction, i).text;
      LwSassAccess access;

      if (i < (int) index && lw_sass_parse_access (text, &access))
        break;
      /* BAR.ARV only arrives. */
      if (has_opcode (code, (guint) i, " BAR ") && strstr (text, ".ARV") == NULL)
        return i + 1 >= (int) index || lw_sass_get_run_end (code, (guint) i) >= index ? i : -1;
    }
  return -1;
}
