#pragma once

#include "core/inferior/lw-scope.h"

/* The debugger prints whatever is in the register that the compiler's tables name. That is often
 * not the variable's value, so every local name is checked here before it is read or written. */

typedef enum
{
  LW_CORRECTION_NONE,
  LW_CORRECTION_NUMBER,  /* @text, cast to the variable's type, is its value in this thread */
  LW_CORRECTION_ADDRESS, /* @text, cast to the type of its address, is where it lies */
  LW_CORRECTION_MEMBER,  /* it is a member of `this`, which needs a correction */
} LwCorrectionKind;

typedef struct
{
  LwCorrectionKind kind;
  char *text;
} LwCorrection;

/* Fails with the reason if the variable's value cannot be had. Else the debugger is right about
 * @name, unless there is a @correction; for a host thread that may be NULL, as there is none.
 * @n_hiding inner variables have the same name. Any name may be given. May wait. */
gboolean lw_variable_check_live (const LwScope *scope,
                                 const char *name,
                                 guint n_hiding,
                                 LwCorrection *correction,
                                 GError **error);
void lw_correction_clear (LwCorrection *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwCorrection, lw_correction_clear)
