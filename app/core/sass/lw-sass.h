#pragma once

#include "core/base/lw-space.h"
#include "core/system/lw-gpu-generation.h"

/* Reads the GPU's machine code, of a known generation, as the disassembler prints it. NVIDIA does
 * not document it, so all that is not recognised gets the answer that claims the least. */

/* Longer text, or text with more operands, is an unknown instruction. */
#define LW_SASS_MAX_LENGTH 255
#define LW_SASS_MAX_OPERANDS 8

/* One numbering for all the registers that a thread can read. */
enum
{
  LW_SLOT_NONE = -1,
  LW_SLOT_R = 0,
  LW_SLOT_P = LW_SLOT_R + 256,
  LW_SLOT_UR = LW_SLOT_P + 8,
  LW_SLOT_UP = LW_SLOT_UR + 256,
  LW_SLOT_THREAD = LW_SLOT_UP + 8, /* x, y and z */
  LW_SLOT_BLOCK = LW_SLOT_THREAD + 3,
  LW_SLOT_LANE = LW_SLOT_BLOCK + 3,
  LW_SLOT_RANK, /* of the block in its cluster */
  LW_N_SLOTS,
};

#define LW_SLOT_STACK_POINTER (LW_SLOT_R + 1)

typedef enum
{
  LW_OPERAND_OTHER,
  LW_OPERAND_REGISTER,
  LW_OPERAND_NUMBER,   /* also RZ and PT */
  LW_OPERAND_CONSTANT, /* c[bank][offset] */
  LW_OPERAND_ADDRESS,
} LwOperandKind;

typedef struct
{
  LwOperandKind kind;
  guint32 value; /* the slot, the number, or LW_SASS_CONSTANT() */
  char sign;     /* '-', '~', '!' or 0 */
  gboolean is_predicate;
  gboolean is_indexed; /* a constant, whose offset is added to a register */
  guint32 index;       /* the slot of that */
  guint32 high;        /* of a number that takes more than 32 bits */
} LwSassOperand;

#define LW_SASS_BANK_SIZE 0x10000
#define LW_SASS_CONSTANT(bank, offset) ((guint32) (bank) << 24 | (guint32) (offset))

typedef enum
{
  LW_ACCESS_READ,
  LW_ACCESS_WRITE,
  LW_ACCESS_ATOMIC,
} LwAccessKind;

/* The registers that make up an address. */
typedef enum
{
  LW_PART_LOW,
  LW_PART_UNIFORM_LOW,
  LW_PART_HIGH,
  LW_PART_UNIFORM_HIGH,
  LW_N_PARTS,
} LwAddressPart;

typedef enum
{
  LW_COPY_NONE,
  LW_COPY_ASYNC,  /* cp.async */
  LW_COPY_BULK,   /* cp.async.bulk, whose size is in a register */
  LW_COPY_TENSOR, /* TMA, whose global address is that of a tensor map */
} LwCopyKind;

/* A load, a store, an atomic, or one side of a copy. */
typedef struct
{
  LwAccessKind kind;
  LwSpace space;
  guint size;
  guint alignment;
  int slots[LW_N_PARTS]; /* a part that is not there counts as 0 */
  guint scale;           /* of the lane's own register */
  gint64 offset;
  guint ignored_bits;      /* low ones, which say how much to fill with zeros */
  guint n_lanes;           /* only the first so many of a warp give an address */
  LwSassOperand condition; /* a second guard */

  LwCopyKind copy;
  int size_slot;       /* of a bulk copy; see LW_BULK_SIZE() */
  int coordinate_slot; /* of TMA: the first of @rank */
  guint rank;
} LwSassAccess;

#define LW_BULK_SIZE(word) (((word) &0xffff) * 16)

/* "@!P0 LDG.E.64 R2,desc[UR4][R2.64+0x10]", taken apart. */
typedef struct
{
  LwSassOperand guard;
  char opcode[16];
  char modifiers[64]; /* ".E.64" */
  LwSassOperand operands[LW_SASS_MAX_OPERANDS];
  guint n_operands;

  gboolean writes_anything;        /* nothing is known of its results */
  guint8 kept[LW_SLOT_THREAD / 8]; /* by a call all the same: a bit for each slot */
  int written[16];
  guint n_written;
} LwSassOp;

void lw_sass_parse (const char *text, LwSassOp *op);
/* These three take words with a space before and after each. */
gboolean lw_sass_is (const LwSassOp *self, const char *opcodes);
gboolean lw_sass_has (const LwSassOp *self, const char *modifiers);
gboolean lw_sass_has_only (const LwSassOp *self, const char *modifiers);
gboolean lw_sass_is_guarded (const LwSassOp *self);
gboolean lw_sass_touches_memory (const LwSassOp *self);
/* The slot of "R6" or "R6.64"; else LW_SLOT_NONE. */
int lw_slot_parse (const char *text);
/* For a slot below LW_SLOT_THREAD. */
char *lw_slot_to_string (int slot);

/* lw-sass-results.c */

/* In bytes, of what a thread's load or store moves. */
guint lw_sass_get_size (const LwSassOp *self);
/* Whether the register in @slot is known to be the same after @call. */
gboolean lw_sass_call_keeps (const LwSassOp *call, int slot);

/* lw-sass-access.c */

/* FALSE for any other instruction, and for a form whose address is not certain. Of a copy, this is
 * the side in global memory, or else the destination. */
gboolean lw_sass_parse_access (const char *text, LwSassAccess *access);
/* The other side of a copy, which is in shared memory. */
gboolean lw_sass_parse_other_access (const char *text, LwSassAccess *access);
guint64 lw_sass_access_get_address (const LwSassAccess *self, const guint32 parts[LW_N_PARTS]);

/* lw-sass-math.c. @read gives the register or constant @word places after @operand. A constant is
 * never indexed, and its offset is a multiple of 4. */
typedef gboolean (*LwSassReadFunc) (const LwSassOperand *operand,
                                    guint word,
                                    guint32 *value,
                                    gpointer data);
typedef void (*LwSassWriteFunc) (int slot, guint32 value, gpointer data);

/* Whether the result of @op, which is its first operand, is the register or pair in this @operand
 * plus something that does not depend on it. */
gboolean lw_sass_is_addend (const LwSassOp *op, guint operand);
/* Writes those of the results of @op that can be worked out, after it has read all that it needs
 * for each. The guard is the caller's business. */
void
lw_sass_compute (const LwSassOp *op, LwSassReadFunc read, LwSassWriteFunc write, gpointer data);
/* The same for results that may differ from the GPU's, but lead to its results in the end: the
 * reciprocal in an integer division, and the two carries of a sum of three. */
void
lw_sass_estimate (const LwSassOp *op, LwSassReadFunc read, LwSassWriteFunc write, gpointer data);
/* A new array of the opcodes that the two can work out. */
GStrv lw_sass_list_computed (void);
