#pragma once

#include "core/checker/lw-gpu-store.h"

/* A store instruction has a size and no type. These find the type of what it stores. */

typedef struct
{
  LwNumberType type; /* a floating-point type, or LW_NUMBER_NONE */
  gboolean is_integer;
  gboolean is_guess;
} LwStoreType;

/* From a line of PTX, which may be NULL. It tells only of floats and doubles. */
LwStoreType lw_store_type_from_ptx (const char *ptx, guint size);

/* Follows a stored value back to the instructions that have computed it. */
typedef struct _LwValueFlow LwValueFlow;

/* @code is a function, of LwInstruction. It keeps a reference. */
LwValueFlow *lw_value_flow_new (GArray *code);
void lw_value_flow_free (LwValueFlow *self);
/* Of the byte at @offset of what the instruction @index stores. */
LwStoreType lw_value_flow_find_type (LwValueFlow *self, guint index, guint offset);

/* The slot of the register that holds a word of what @instruction stores. LW_SLOT_NONE if that is
 * 0, and then @is_store tells this from an instruction that is not understood. */
int lw_store_find_register (const char *instruction, guint word, gboolean *is_store);

/* Whether a demangled name mentions a floating-point @type. */
gboolean lw_signature_mentions (const char *signature, LwNumberType type);
/* Whether hardware or a library makes a NaN or an infinity with these very @bits. Some are also the
 * largest integer, and those count only if the type @is_expected. */
gboolean lw_is_usual_special (LwNumberType type, guint64 bits, gboolean is_expected);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwValueFlow, lw_value_flow_free)
