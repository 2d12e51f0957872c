#pragma once

#include "core/cubin/lw-unwind.h"
#include "core/system/lw-elf-file.h"

/* What the image of a GPU module says about its variables. cuda-gdb does not pass it on. */
typedef struct _LwDebugInfo LwDebugInfo;

typedef struct
{
  guint64 start;
  const char *linker_name;
  guint n_inlined; /* how many inlined calls the address lies in */
  guint64 block;   /* tells the innermost scope around the address from the module's others */
} LwFunctionInfo;

typedef enum
{
  LW_STORAGE_FIXED,    /* at an address, a constant, or nowhere */
  LW_STORAGE_STACK,    /* in its frame */
  LW_STORAGE_REGISTER, /* in the PTX register that @spans name */
  LW_STORAGE_COMPOUND, /* put together from PTX registers, or reached through one */
} LwStorage;

typedef struct
{
  LwStorage storage;
  GArray *spans;     /* of LwSpan */
  GArray *registers; /* the names (guint64) of those that it needs at the address asked for */
  guint64 size;      /* of its type; 0 if unknown */
  gboolean is_float;
  gboolean is_reference;
  gboolean is_parameter;
  const char *file; /* of its declaration; NULL if unknown */
  int declaration;
  int line; /* of the address asked for, in its own frame */
} LwVariableInfo;

/* A damaged image, or one without debug information, knows nothing. */
LwDebugInfo *lw_debug_info_new (LwElfFile *image);
void lw_debug_info_free (LwDebugInfo *self);
gboolean lw_debug_info_find_function (LwDebugInfo *self, guint64 pc, LwFunctionInfo *function);
/* Looks in the function at @pc, or with @inlining in the call that is inlined that deep in it.
 * @n_hiding inner variables of the same name are passed over. */
gboolean lw_debug_info_find_variable (LwDebugInfo *self,
                                      guint64 pc,
                                      guint inlining,
                                      const char *name,
                                      guint n_hiding,
                                      LwVariableInfo *variable);
/* 0 if unknown. */
int lw_debug_info_find_line (LwDebugInfo *self, guint64 pc);
/* NULL if unknown. It lasts as long as @self. */
const char *lw_debug_info_find_file (LwDebugInfo *self, guint64 pc);
/* Sets the line of each LwInstruction of a function, if it has debug information. */
void lw_debug_info_add_lines (LwDebugInfo *self, GArray *code);
/* For each LwInstruction of a function, the line that one frame has there: that of the function, or
 * with @inlining of the call around @pc that is inlined that deep. LW_LINE_OUTSIDE if the frame is
 * gone there. NULL if there is no such frame. The caller frees it. */
int *lw_debug_info_map_lines (LwDebugInfo *self, const GArray *code, guint64 pc, guint inlining);
/* A new array of LwAllocation. */
GArray *lw_debug_info_read_allocations (LwDebugInfo *self, const LwFunctionInfo *function);
/* As lw_unwind_step(). */
gboolean lw_debug_info_unwind (LwDebugInfo *self, guint64 pc, LwUnwind *unwind);
void lw_variable_info_clear (LwVariableInfo *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwVariableInfo, lw_variable_info_clear)
