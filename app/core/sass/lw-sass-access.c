/* The address in a load, a store, an atomic or a copy. */

#include <string.h>

#include "core/sass/lw-sass-private.h"
#include "core/system/lw-tensor-map.h"

#define BULK_ALIGNMENT 16
#define BOX_ALIGNMENT 128
#define TENSOR_MAP_ALIGNMENT 64
#define MATRIX_ROW_SIZE 16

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
    { " LDG LDGMC ", LW_ACCESS_READ, LW_SPACE_GLOBAL },
    { " LDS LDSM ", LW_ACCESS_READ, LW_SPACE_SHARED },
    { " LDL ", LW_ACCESS_READ, LW_SPACE_LOCAL },
    { " ST ", LW_ACCESS_WRITE, LW_SPACE_GENERIC },
    { " STG ", LW_ACCESS_WRITE, LW_SPACE_GLOBAL },
    { " STS STSM STAS ", LW_ACCESS_WRITE, LW_SPACE_SHARED },
    { " STL ", LW_ACCESS_WRITE, LW_SPACE_LOCAL },
    { " ATOM RED ", LW_ACCESS_ATOMIC, LW_SPACE_GENERIC },
    { " ATOMG REDG ", LW_ACCESS_ATOMIC, LW_SPACE_GLOBAL },
    { " ATOMS REDAS SYNCS ARRIVES ", LW_ACCESS_ATOMIC, LW_SPACE_SHARED },
  };

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (lw_sass_is (op, kinds[i].opcodes))
      {
        access->kind = kinds[i].kind;
        access->space = kinds[i].space;
        return TRUE;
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

  if (uniform != LW_SLOT_NONE && strchr (term, '.') == NULL &&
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
 * the address. */
static gboolean
parse_address (const char *text, guint operand, gboolean is_wide, LwSassAccess *access)
{
  const char *start = lw_sass_find_operand (text, operand);
  const char *open = g_str_has_prefix (start, "desc[") ? start + strcspn (start, "]") : start;
  g_autofree char *inside = NULL;
  g_auto (GStrv) terms = NULL;

  open += *open == ']';
  if (*open != '[' || strchr (open, ']') == NULL)
    return FALSE;

  inside = g_strndup (open + 1, strcspn (open + 1, "]"));
  terms = g_strsplit (inside, "+", -1);
  for (guint i = 0; terms[i] != NULL; i++)
    if (!parse_term (g_strstrip (terms[i]), is_wide, access))
      return FALSE;
  return terms[0] != NULL;
}

static gboolean
parse_plain (const char *text, const LwSassOp *op, LwSassAccess *access)
{
  gboolean is_remote = lw_sass_is (op, " STAS REDAS ");
  guint address = 0;

  while (address < op->n_operands && op->operands[address].kind != LW_OPERAND_ADDRESS)
    address++;
  /* A predicate behind the address is a second guard, of unknown meaning. */
  for (guint i = address + 1; i < op->n_operands; i++)
    if (op->operands[i].is_predicate || op->operands[i].kind == LW_OPERAND_CONSTANT ||
        op->operands[i].kind == LW_OPERAND_ADDRESS)
      return FALSE;

  access->size = lw_sass_is (op, " SYNCS ") ? sizeof (guint64) : lw_sass_get_size (op);
  /* Eight lanes give the rows of each matrix, and each lane gets 4 bytes of it. */
  if (lw_sass_is (op, " LDSM STSM "))
    {
      access->n_lanes = 2 * access->size;
      access->size = MATRIX_ROW_SIZE;
    }
  access->alignment = access->size;

  if (!find_kind (op, access) ||
      !parse_address (text, address, is_remote || lw_sass_has (op, " E "), access))
    return FALSE;
  /* The second register of that pair is the address of an mbarrier. */
  if (is_remote)
    access->slots[LW_PART_HIGH] = LW_SLOT_NONE;
  return !is_remote || access->slots[LW_PART_UNIFORM_LOW] == LW_SLOT_NONE;
}

/* "LDGSTS.E.128 [R7],desc[UR4][R2.64],P0". Without P0, it writes zeros and reads nothing. */
static gboolean
parse_async_copy (const char *text, const LwSassOp *op, gboolean is_other, LwSassAccess *access)
{
  access->copy = LW_COPY_ASYNC;
  access->kind = is_other ? LW_ACCESS_WRITE : LW_ACCESS_READ;
  access->space = is_other ? LW_SPACE_SHARED : LW_SPACE_GLOBAL;
  access->size = access->alignment = lw_sass_get_size (op);
  if (!is_other && lw_sass_has (op, " ZFILL "))
    access->ignored_bits = access->size - 1;
  if (!is_other && op->n_operands == 3)
    access->condition = op->operands[2];
  return (op->n_operands == 2 || (op->n_operands == 3 && op->operands[2].is_predicate)) &&
         lw_sass_has (op, " E ") && parse_address (text, !is_other, !is_other, access);
}

/* "UBLKCP.S.G [UR4],[UR6],UR12" copies to shared memory from global memory. */
static gboolean
parse_bulk_copy (const char *text, const LwSassOp *op, gboolean is_other, LwSassAccess *access)
{
  gboolean is_load = g_str_has_prefix (op->modifiers, ".S.G");
  gboolean is_store = g_str_has_prefix (op->modifiers, ".G.S");
  gboolean is_source = is_load != is_other;
  gboolean is_global = !is_other && (is_load || is_store);

  access->copy = LW_COPY_BULK;
  access->kind = is_source                      ? LW_ACCESS_READ
                 : lw_sass_is (op, " UBLKRED ") ? LW_ACCESS_ATOMIC
                                                : LW_ACCESS_WRITE;
  access->space = is_global ? LW_SPACE_GLOBAL : LW_SPACE_SHARED;
  access->size = access->alignment = BULK_ALIGNMENT;
  access->size_slot = (int) op->operands[2].value;
  return (is_load || is_store || g_str_has_prefix (op->modifiers, ".S.S")) &&
         op->operands[2].kind == LW_OPERAND_REGISTER && access->size_slot < LW_SLOT_THREAD &&
         parse_address (text, is_source, is_global, access);
}

/* "UTMALDG.2D [UR8],[UR4]". UR4 and UR5 point to the tensor map. From UR8 on come the box's address
 * in shared memory, that of the mbarrier for a load, and the coordinates. */
static gboolean
parse_tensor_copy (const char *text, const LwSassOp *op, gboolean is_other, LwSassAccess *access)
{
  gboolean is_load = lw_sass_is (op, " UTMALDG ");
  LwSassAccess box = *access;

  if (!parse_address (text, 0, FALSE, &box) || box.slots[LW_PART_UNIFORM_LOW] == LW_SLOT_NONE ||
      *op->modifiers == '\0' || op->modifiers[1] < '1' ||
      op->modifiers[1] > '0' + LW_MAX_TENSOR_RANK)
    return FALSE;

  access->copy = LW_COPY_TENSOR;
  access->kind = is_load != is_other                          ? LW_ACCESS_READ
                 : !is_other && lw_sass_is (op, " UTMAREDG ") ? LW_ACCESS_ATOMIC
                                                              : LW_ACCESS_WRITE;
  access->space = is_other ? LW_SPACE_SHARED : LW_SPACE_GLOBAL;
  access->size = LW_TENSOR_MAP_SIZE;
  access->alignment = is_other ? BOX_ALIGNMENT : TENSOR_MAP_ALIGNMENT;
  access->rank = (guint) (op->modifiers[1] - '0');
  access->coordinate_slot = box.slots[LW_PART_UNIFORM_LOW] + (is_load ? 2 : 1);
  return access->coordinate_slot + access->rank <= LW_SLOT_UP &&
         parse_address (text, !is_other, !is_other, access);
}

static gboolean
parse_side (const char *text, gboolean is_other, LwSassAccess *access)
{
  LwSassOp op;

  lw_sass_parse (text, &op);
  *access = (LwSassAccess){ .slots = { LW_SLOT_NONE, LW_SLOT_NONE, LW_SLOT_NONE, LW_SLOT_NONE },
                            .scale = 1,
                            .n_lanes = 32,
                            .condition = { LW_OPERAND_NUMBER, 1, .is_predicate = TRUE },
                            .size_slot = LW_SLOT_NONE,
                            .coordinate_slot = LW_SLOT_NONE };
  if (op.writes_anything)
    return FALSE;
  if (lw_sass_is (&op, " LDGSTS "))
    return parse_async_copy (text, &op, is_other, access);
  if (lw_sass_is (&op, " UBLKCP UBLKRED "))
    return parse_bulk_copy (text, &op, is_other, access);
  if (lw_sass_is (&op, " UTMALDG UTMASTG UTMAREDG "))
    return parse_tensor_copy (text, &op, is_other, access);
  return !is_other && parse_plain (text, &op, access);
}

gboolean
lw_sass_parse_access (const char *text, LwSassAccess *access)
{
  return parse_side (text, FALSE, access);
}

gboolean
lw_sass_parse_other_access (const char *text, LwSassAccess *access)
{
  return parse_side (text, TRUE, access);
}

guint64
lw_sass_access_get_address (const LwSassAccess *self, const guint32 parts[LW_N_PARTS])
{
  guint64 own = (guint64) parts[LW_PART_HIGH] << 32 | parts[LW_PART_LOW];
  guint64 uniform = (guint64) parts[LW_PART_UNIFORM_HIGH] << 32 | parts[LW_PART_UNIFORM_LOW];
  guint64 address =
      (own * self->scale + uniform + (guint64) self->offset) & ~(guint64) self->ignored_bits;

  return self->space == LW_SPACE_SHARED || self->space == LW_SPACE_LOCAL ? (guint32) address
                                                                         : address;
}
