#pragma once

#include "core/base/lw-space.h"
#include "core/gdb/lw-gdb-code.h"

/* Reads the GPU's machine code, sm_70 and later, as the disassembler prints it. NVIDIA does not
 * document it, so all that is not recognised gets the answer that claims the least. */

typedef enum
{
  LW_ACCESS_READ,
  LW_ACCESS_WRITE,
  LW_ACCESS_ATOMIC,
} LwAccessKind;

/* The registers that say whether, and where, a lane makes an access. */
typedef enum
{
  LW_OPERAND_GUARD,
  LW_OPERAND_LOW,
  LW_OPERAND_UNIFORM_LOW,
  LW_OPERAND_HIGH,
  LW_OPERAND_UNIFORM_HIGH,
  LW_N_OPERANDS,
} LwAccessOperand;

/* A load, a store or an atomic. */
typedef struct
{
  LwAccessKind kind;
  LwSpace space;
  guint size;
  const char *registers[LW_N_OPERANDS]; /* interned; NULL for one that is not there, and so is 0 */
  gboolean runs_if_clear;               /* the guard is negated, or there is none */
  guint scale;                          /* of the lane's own register */
  gint64 offset;
} LwSassAccess;

gboolean lw_sass_parse_access (const char *text, LwSassAccess *access);
gboolean lw_sass_access_runs (const LwSassAccess *self, const guint32 values[LW_N_OPERANDS]);
guint64 lw_sass_access_get_address (const LwSassAccess *self, const guint32 values[LW_N_OPERANDS]);
gboolean lw_sass_may_write (const char *text, const char *name);

/* @code is a whole function, of LwInstruction. */
int lw_sass_find (const GArray *code, guint64 pc);
guint lw_sass_get_run_end (const GArray *code, guint index);
int lw_sass_find_barrier (const GArray *code, guint index);
