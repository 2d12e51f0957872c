/* The address in a load, a store or an atomic. */

#include <string.h>

#include "core/sass/lw-sass.h"

static gboolean
find_kind (const LwSassOp *op, LwSassAccess *access)
{
  static const struct
  {
    const char *opcodes;
    LwAccessKind kind;
    LwSpace space;
  } kinds[] = {
    { " LD ", LW_ACCESS_READ, LW_SPACE_GENERIC },
    { " LDG LDGSTS ", LW_ACCESS_READ, LW_SPACE_GLOBAL },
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
    if (lw_sass_is (op, kinds[i].opcodes))
      {
        access->kind = kinds[i].kind;
        access->space = kinds[i].space;
        access->size = lw_sass_get_size (op);
        return !lw_sass_has (op, " ZFILL ");
      }
  return FALSE;
}

/* "R6.64", "R0.X4", "R2.U32". In a 64-bit address, a register is a pair unless it says not. */
static gboolean
parse_lane_term (const char *term, gboolean is_wide, LwSassAccess *access)
{
  g_auto (GStrv) words = g_strsplit (term, ".", -1);
  int slot = lw_slot_parse (term);

  for (guint i = 1; words[i] != NULL; i++)
    if (g_strv_contains ((const char *[]){ "X4", "X8", "X16", NULL }, words[i]) && !is_wide)
      access->scale = (guint) g_ascii_strtoull (words[i] + 1, NULL, 10);
    else if (g_str_equal (words[i], "U32"))
      is_wide = FALSE;
    else if (!g_str_equal (words[i], "reuse") && !(is_wide && g_str_equal (words[i], "64")))
      return FALSE;

  if (slot == LW_SLOT_NONE || access->slots[LW_PART_LOW] != LW_SLOT_NONE)
    return g_str_equal (words[0], "RZ");
  access->slots[LW_PART_LOW] = slot;
  access->slots[LW_PART_HIGH] = is_wide ? slot + 1 : LW_SLOT_NONE;
  return TRUE;
}

static gboolean
parse_term (const char *term, gboolean is_wide, LwSassAccess *access)
{
  int uniform = g_str_has_prefix (term, "UR") ? lw_slot_parse (term) : LW_SLOT_NONE;
  gboolean is_negative = *term == '-';
  guint64 number;

  if (*term == 'R')
    return parse_lane_term (term, is_wide, access);

  /* Beside a pair, the text does not tell whether a uniform register is a pair too. */
  if (uniform != LW_SLOT_NONE && access->slots[LW_PART_HIGH] == LW_SLOT_NONE &&
      access->slots[LW_PART_UNIFORM_LOW] == LW_SLOT_NONE)
    {
      access->slots[LW_PART_UNIFORM_LOW] = uniform;
      access->slots[LW_PART_UNIFORM_HIGH] = is_wide ? uniform + 1 : LW_SLOT_NONE;
      return TRUE;
    }

  term += is_negative;
  if (!g_str_has_prefix (term, "0x") ||
      !g_ascii_string_to_unsigned (term + 2, 16, 0, G_MAXINT32, &number, NULL))
    return g_str_equal (term, "URZ");
  access->offset += is_negative ? -(gint64) number : (gint64) number;
  return TRUE;
}

/* The last brackets of "desc[UR4][R6.64+0x8]": the descriptor holds a cache policy, and no part of
 * the address. Of the two addresses of an asynchronous copy, these are the global one. */
static gboolean
parse_address (const char *text, gboolean is_wide, LwSassAccess *access)
{
  const char *open = strrchr (text, '[');
  g_autofree char *inside = g_strndup (open + 1, strcspn (open + 1, "]"));
  g_auto (GStrv) terms = g_strsplit (inside, "+", -1);

  for (guint i = 0; terms[i] != NULL; i++)
    if (!parse_term (g_strstrip (terms[i]), is_wide, access))
      return FALSE;
  return terms[0] != NULL && strchr (open, ']') != NULL;
}

gboolean
lw_sass_parse_access (const char *text, LwSassAccess *access)
{
  guint n_addresses = 0;
  LwSassOp op;

  lw_sass_parse (text, &op);
  *access = (LwSassAccess){ .slots = { LW_SLOT_NONE, LW_SLOT_NONE, LW_SLOT_NONE, LW_SLOT_NONE },
                            .scale = 1 };
  if (!find_kind (&op, access))
    return FALSE;

  for (guint i = 0; i < op.n_operands; i++)
    {
      /* A predicate behind the address is a second guard. */
      if (n_addresses > 0 &&
          (op.operands[i].is_predicate || op.operands[i].kind == LW_OPERAND_CONSTANT))
        return FALSE;
      n_addresses += op.operands[i].kind == LW_OPERAND_ADDRESS;
    }
  return n_addresses == (lw_sass_is (&op, " LDGSTS ") ? 2 : 1) &&
         parse_address (text, lw_sass_has (&op, " E "), access);
}

guint64
lw_sass_access_get_address (const LwSassAccess *self, const guint32 parts[LW_N_PARTS])
{
  guint64 own = (guint64) parts[LW_PART_HIGH] << 32 | parts[LW_PART_LOW];
  guint64 uniform = (guint64) parts[LW_PART_UNIFORM_HIGH] << 32 | parts[LW_PART_UNIFORM_LOW];
  guint64 address = own * self->scale + uniform + (guint64) self->offset;

  return self->space == LW_SPACE_SHARED || self->space == LW_SPACE_LOCAL ? (guint32) address
                                                                         : address;
}
