#pragma once

#include "core/values/lw-scalar.h"
#include "core/values/lw-type.h"

typedef struct _LwKnownType LwKnownType;

/* How an expression gets at its memory. */
typedef enum
{
  LW_ACCESS_NATIVE,  /* by the program's own types, whose spaces the debugger keeps track of */
  LW_ACCESS_SPELLED, /* by a cast that names the space, which the debugger's type may not show */
  LW_ACCESS_FETCHED, /* in a struct that such a cast has read whole: right to read, not to write */
} LwAccess;

/* An expression for the debugger, and what the debugger's type for it will not tell. */
typedef struct
{
  char *text;
  LwSpace space; /* where a pointer leads, if a cast chose that */
  LwSpace home;  /* where the value itself lies, if a dereference found out */
  LwAccess access;
  gboolean is_computed;   /* so it lies nowhere */
  gboolean is_never_null; /* the address of a variable, whose offset can be 0 */
  LwSubstituteType substitute;
  gboolean points_to_substitute;
  LwScalar
      number; /* has a type if Lanewise has worked it out, and the debugger need not be asked */
  /* NULL, or the type of what lies at this address of the host. A computed operand points there. */
  LwKnownType *known;
  guint64 address;
} LwOperand;

void lw_operand_clear (LwOperand *self);
void lw_operand_copy (const LwOperand *self, LwOperand *destination);
/* Replaces @destination, and leaves @self without its text. */
void lw_operand_move (LwOperand *self, LwOperand *destination);
/* The arguments may include the old text. */
void lw_operand_set_text (LwOperand *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void lw_operand_set_number (LwOperand *self, LwScalar number);
void lw_operand_mark_computed (LwOperand *self);
/* The space of the operand's address, where the debugger's type for that address will not tell. */
LwSpace lw_operand_get_hidden_home (const LwOperand *self);
/* Turns a pointer into its target, or with @index into an element, without any check. */
void lw_operand_follow (LwOperand *self, const char *index);
void lw_operand_take_address (LwOperand *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwOperand, lw_operand_clear)
