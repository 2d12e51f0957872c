#pragma once

#include "core/inferior/lw-scope.h"
#include "core/sass/lw-liveness.h"

/* Why a variable has no value. */
typedef enum
{
  LW_LOSS_NONE,
  LW_LOSS_DEAD,
  LW_LOSS_STORE,
  LW_LOSS_CALL,
  LW_LOSS_DRIVER,
  LW_LOSS_FAULT,
  LW_LOSS_STACK,
  LW_LOSS_GENERATION,
} LwLoss;

typedef enum
{
  LW_RESIDENCE_AS_TOLD, /* where the debugger looks for it; also for what is not a local variable */
  LW_RESIDENCE_CELLS,
  LW_RESIDENCE_STACK,
  LW_RESIDENCE_MEMBER, /* of `this`, which the debugger would misread */
} LwResidenceKind;

/* Where a variable of a GPU frame really is. */
typedef struct
{
  LwLoss loss;
  LwResidenceKind kind;
  int cells[2]; /* of the thread's top frame, low word first */
  int depth;    /* of its frame, as in LwUnwind */
  guint size;
  gboolean is_float;
  gboolean is_reference;
} LwResidence;

/* @n_hiding inner variables have the same name. May wait. */
LwResidence lw_device_variable_find (const LwScope *scope, const char *name, guint n_hiding);
/* Each name has one type throughout a block of the source. This gives simple_types for the block
 * that the scope's frame is in, which last as long as the run; or NULL. May wait. */
GHashTable *lw_device_block_get_types (const LwScope *scope);
