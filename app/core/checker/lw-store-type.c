#include "core/checker/lw-store-type.h"

#include <string.h>

#include "core/base/lw-text.h"
#include "core/sass/lw-flow.h"
#include "core/sass/lw-sass.h"

#define MAX_STEPS 50000
#define ALL_BYTES 0xf
/* A function that has a section of its own leaves the registers from here on as they were. */
#define FIRST_SAVED_REGISTER (LW_SLOT_R + 16)

struct _LwValueFlow
{
  GArray *code;
  GSList **predecessors;
};

/* Some bytes of a register, as they are before an instruction. */
typedef struct
{
  guint index;
  int slot;
  guint bytes;
  gboolean is_altered; /* bits are masked or shifted on the way from here to the store */
} Use;

typedef struct
{
  LwValueFlow *flow;
  GArray *open; /* of Use */
  GHashTable *seen;
  guint types;         /* a bit for each LwNumberType that has been computed */
  guint altered_types; /* the same, with is_altered */
  gboolean has_integer;
  gboolean has_special; /* a constant NaN or infinity */
} Slice;

/* The assembler may have joined it with others, of any type. Its size then differs. */
LwStoreType
lw_store_type_from_ptx (const char *ptx, guint size)
{
  const char *vector;
  LwNumberType type;

  if (ptx == NULL || !lw_text_matches (ptx, "^\\s*(@\\S+\\s+)?st\\.\\S*\\bf(32|64)\\s"))
    return (LwStoreType){ 0 };

  type = strstr (ptx, ".f32") != NULL ? LW_NUMBER_F32 : LW_NUMBER_F64;
  vector = g_strrstr (ptx, ".v");
  if (vector != NULL && g_ascii_isdigit (vector[2]))
    size /= (guint) MAX (g_ascii_digit_value (vector[2]), 1);
  return (LwStoreType){ size == lw_number_type_get_size (type) ? type : LW_NUMBER_NONE };
}

LwValueFlow *
lw_value_flow_new (GArray *code)
{
  LwValueFlow *self = g_new (LwValueFlow, 1);
  g_autoptr (GArray) next = g_array_new (FALSE, FALSE, sizeof (guint));

  *self = (LwValueFlow){ g_array_ref (code), g_new0 (GSList *, code->len) };
  for (guint i = 0; i < code->len; i++)
    {
      lw_flow_add_successors (code, i, g_array_set_size (next, 0));
      for (guint j = 0; j < next->len; j++)
        {
          GSList **list = &self->predecessors[g_array_index (next, guint, j)];

          *list = g_slist_prepend (*list, GUINT_TO_POINTER (i));
        }
    }
  return self;
}

void
lw_value_flow_free (LwValueFlow *self)
{
  for (guint i = 0; i < self->code->len; i++)
    g_slist_free (self->predecessors[i]);
  g_free (self->predecessors);
  g_array_unref (self->code);
  g_free (self);
}

int
lw_store_find_register (const char *instruction, guint word, gboolean *is_store)
{
  const LwSassOperand *data;
  LwSassOp op;

  /* A store of 32 bytes names two groups of four registers. */
  lw_sass_parse (instruction, &op);
  data = &op.operands[MIN (1 + word / 4, LW_SASS_MAX_OPERANDS - 1)];
  *is_store = lw_sass_is (&op, " ST STG STS ") && op.operands[0].kind == LW_OPERAND_ADDRESS &&
              (data->kind == LW_OPERAND_REGISTER || data->kind == LW_OPERAND_NUMBER);
  return *is_store && data->kind == LW_OPERAND_REGISTER ? (int) (data->value + word % 4)
                                                        : LW_SLOT_NONE;
}

/* A conversion names the type of its result first. */
static LwNumberType
find_named_type (const LwSassOp *op, LwNumberType otherwise)
{
  static const struct
  {
    const char *name;
    LwNumberType type;
  } types[] = {
    { ".F16", LW_NUMBER_F16 },  { ".BF16", LW_NUMBER_BF16 }, { ".F32", LW_NUMBER_F32 },
    { ".TF32", LW_NUMBER_F32 }, { ".F64", LW_NUMBER_F64 },   { ".E4M3", LW_NUMBER_U8 },
    { ".E5M2", LW_NUMBER_U8 },
  };

  for (const char *dot = strchr (op->modifiers, '.'); dot != NULL; dot = strchr (dot + 1, '.'))
    for (guint i = 0; i < G_N_ELEMENTS (types); i++)
      if (g_str_has_prefix (dot, types[i].name))
        return types[i].type;
  return otherwise;
}

/* Any integer type stands for all. LW_NUMBER_NONE if it computes nothing that has a type. */
static LwNumberType
get_result_type (const LwSassOp *op)
{
  if (lw_sass_is (op, " FADD FMUL FFMA FMNMX FMNMX3 FSET FADD2 FMUL2 FFMA2 "))
    return LW_NUMBER_F32;
  if (lw_sass_is (op, " DADD DMUL DFMA DMMA ") || lw_sass_has (op, " RCP64H RSQ64H "))
    return LW_NUMBER_F64;
  if (lw_sass_is (op, " MUFU FRND I2F I2FP F2F HMMA HGMMA "))
    return find_named_type (op, LW_NUMBER_F32);
  if (lw_sass_is (op, " HADD2 HMUL2 HFMA2 HMNMX2 F2FP "))
    return find_named_type (op, LW_NUMBER_F16);
  if (lw_sass_is (op, " IADD IADD3 UIADD3 VIADD IMAD UIMAD IABS IMNMX VIMNMX VIMNMX3 VIADDMNMX LEA"
                      " ULEA F2I F2IP I2I I2IP IDP IMMA IGMMA POPC FLO BREV SGXT BMSK S2R S2UR VOTE"
                      " VOTEU MATCH REDUX P2R "))
    return LW_NUMBER_I32;
  return LW_NUMBER_NONE;
}

static gboolean
writes (const LwSassOp *op, int slot)
{
  const char *shape = strchr (op->modifiers, 'x');
  guint64 count = 1;

  if (lw_sass_is (op, " CALL "))
    return !lw_sass_has (op, " ABS ") || slot < FIRST_SAVED_REGISTER;
  for (guint i = 0; i < op->n_written; i++)
    if (op->written[i] == slot)
      return TRUE;

  /* "HGMMA.64x128x16.F32" leaves 128 / 2 floats in each thread. */
  if (lw_sass_is (op, " HGMMA IGMMA ") && shape != NULL)
    count =
        g_ascii_strtoull (shape + 1, NULL, 10) / (get_result_type (op) == LW_NUMBER_F16 ? 4 : 2);
  else if (lw_sass_is (op, " DMMA "))
    count = 4;
  return op->writes_anything && op->operands[0].kind == LW_OPERAND_REGISTER &&
         (guint) slot - op->operands[0].value < count;
}

static void
add_use (Slice *self, Use use)
{
  guint64 key = (guint64) use.index << 16 | (guint) use.slot << 5 | use.bytes << 1 | use.is_altered;

  if (use.bytes != 0 && g_hash_table_add (self->seen, g_memdup2 (&key, sizeof key)))
    g_array_append_val (self->open, use);
}

static void
follow (Slice *self, const LwSassOperand *source, Use use)
{
  guint32 bits = source->value;

  use.slot = (int) source->value;
  if (source->kind == LW_OPERAND_REGISTER && !source->is_predicate)
    add_use (self, use);
  else if (source->kind == LW_OPERAND_NUMBER && !use.is_altered)
    self->has_special |= lw_is_usual_special (LW_NUMBER_F32, bits, FALSE) ||
                         lw_is_usual_special (LW_NUMBER_F64, (guint64) bits << 32, FALSE) ||
                         lw_is_usual_special (LW_NUMBER_F16, bits, FALSE) ||
                         lw_is_usual_special (LW_NUMBER_BF16, bits, FALSE);
}

/* Each digit of the selector names one of the eight bytes of the two sources. */
static void
follow_permutation (Slice *self, const LwSassOp *op, Use use)
{
  guint bytes = op->operands[2].kind == LW_OPERAND_NUMBER ? 0 : 0xff;

  for (guint i = 0; i < 4; i++)
    if ((use.bytes & 1U << i) != 0)
      bytes |= 1U << (op->operands[2].value >> 4 * i & 7);
  use.is_altered |= op->operands[2].kind != LW_OPERAND_NUMBER;
  use.bytes = bytes & ALL_BYTES;
  follow (self, &op->operands[1], use);
  use.bytes = bytes >> 4;
  follow (self, &op->operands[3], use);
}

static gboolean
is_number (const LwSassOperand *operand, guint32 value)
{
  return operand->kind == LW_OPERAND_NUMBER && operand->value == value;
}

/* FALSE unless all that @op does is to pass on bits. @use is of the same instruction. */
static gboolean
follow_move (Slice *self, const LwSassOp *op, Use use)
{
  const LwSassOperand *operands = op->operands;
  guint first = operands[0].is_predicate ? 2 : 1;
  guint count = 0;

  if (lw_sass_is (op, " PRMT "))
    {
      follow_permutation (self, op, use);
      return TRUE;
    }

  if (lw_sass_is (op, " IMAD ") && lw_sass_has_only (op, " MOV U32 ") &&
      is_number (&operands[1], 0))
    first = 3, count = 1;
  else if (lw_sass_is (op, " MOV UMOV R2UR SHFL "))
    count = 1;
  else if (lw_sass_is (op, " SEL USEL FSEL "))
    count = 2;
  /* The second makes a float of a bfloat16. */
  else if (lw_sass_is (op, " LOP3 SHF ") ||
           (lw_sass_is (op, " IMAD ") && is_number (&operands[2], 0x10000)))
    {
      count = 3;
      use = (Use){ use.index, use.slot, ALL_BYTES, TRUE };
    }
  /* This is how the compiler loads some constants. */
  else if (lw_sass_is (op, " HFMA2 ") && is_number (&operands[1], 0) && is_number (&operands[2], 0))
    return TRUE;

  for (guint i = first; i < first + count; i++)
    {
      LwSassOperand source = operands[i];

      if (source.kind == LW_OPERAND_REGISTER && lw_sass_has (op, " 64 "))
        source.value += (guint) use.slot - operands[0].value;
      /* The middle operand of a shift is its distance. */
      if (!lw_sass_is (op, " SHF ") || i != first + 1)
        follow (self, &source, use);
    }
  return count > 0;
}

static void
step_back (Slice *self, Use use)
{
  LwNumberType type;
  gboolean is_written;
  LwSassOp op;

  lw_sass_parse (lw_flow_get_text (self->flow->code, use.index), &op);
  is_written = writes (&op, use.slot);
  if (!is_written || lw_sass_is_guarded (&op))
    add_use (self, use);
  if (!is_written || follow_move (self, &op, use) ||
      (type = get_result_type (&op)) == LW_NUMBER_NONE)
    return;

  if (!lw_number_type_is_float (type))
    self->has_integer = TRUE;
  else
    *(use.is_altered ? &self->altered_types : &self->types) |= 1U << type;
}

static LwStoreType
conclude (const Slice *self, guint size, gboolean is_complete)
{
  guint types = self->types != 0 ? self->types : self->altered_types;
  LwNumberType type = (LwNumberType) MAX (g_bit_nth_lsf (types, -1), 0);

  if (types == 0)
    return (LwStoreType){ .is_integer = self->has_integer && !self->has_special && is_complete };
  if (types != 1U << type || lw_number_type_get_size (type) > size)
    return (LwStoreType){ 0 };
  /* Bits of a float that are mixed with integers make a key or a hash. */
  if (self->types == 0 && self->has_integer)
    return (LwStoreType){ 0 };
  return (LwStoreType){ type, .is_guess = self->types == 0 };
}

LwStoreType
lw_value_flow_find_type (LwValueFlow *self, guint index, guint offset)
{
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (Use));
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  const char *text = index < self->code->len ? lw_flow_get_text (self->code, index) : "";
  Slice slice = { self, open, seen };
  gboolean is_store;
  int slot = lw_store_find_register (text, offset / 4, &is_store);
  guint size;
  LwSassOp op;
  guint i;

  if (slot == LW_SLOT_NONE)
    return (LwStoreType){ 0 };

  lw_sass_parse (text, &op);
  size = lw_sass_get_size (&op);
  add_use (&slice, (Use){ index, slot, (1U << MIN (size, 4)) - 1 });
  for (i = 0; i < open->len && i < MAX_STEPS; i++)
    {
      Use use = g_array_index (open, Use, i);

      for (GSList *link = self->predecessors[use.index]; link != NULL; link = link->next)
        step_back (&slice,
                   (Use){ GPOINTER_TO_UINT (link->data), use.slot, use.bytes, use.is_altered });
    }
  return conclude (&slice, size, i == open->len);
}

gboolean
lw_signature_mentions (const char *signature, LwNumberType type)
{
  switch (type)
    {
    case LW_NUMBER_F16:
      return lw_text_matches (signature, "\\b(__half2?|Half|half_t)\\b");
    case LW_NUMBER_BF16:
      return lw_text_matches (signature, "\\b(__nv_bfloat162?|BFloat16|bfloat16_t)\\b");
    case LW_NUMBER_F32:
      return lw_text_matches (signature, "\\bfloat[1-4]?\\b");
    case LW_NUMBER_F64:
      return lw_text_matches (signature, "\\bdouble[1-4]?\\b");
    default:
      return FALSE;
    }
}

gboolean
lw_is_usual_special (LwNumberType type, guint64 bits, gboolean is_expected)
{
  guint n_fraction_bits = type == LW_NUMBER_F64   ? 52
                          : type == LW_NUMBER_F32 ? 23
                          : type == LW_NUMBER_F16 ? 10
                                                  : 7;
  guint64 sign = G_GUINT64_CONSTANT (1) << (8 * lw_number_type_get_size (type) - 1);
  guint64 infinity = (sign - 1) >> n_fraction_bits << n_fraction_bits;
  guint64 quiet = infinity | G_GUINT64_CONSTANT (1) << (n_fraction_bits - 1);

  return (bits & ~sign) == infinity || (bits & ~sign) == quiet || (is_expected && bits == sign - 1);
}
