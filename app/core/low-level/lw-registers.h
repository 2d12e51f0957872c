#pragma once

#include "core/base/lw-row.h"
#include "core/inferior/lw-model.h"

typedef enum
{
  LW_REGISTERS_ALL,
  LW_REGISTERS_GENERAL,
  LW_REGISTERS_PREDICATE,
  LW_REGISTERS_UNIFORM, /* shared by a warp: registers and predicates */
  LW_REGISTERS_VECTOR,  /* of the host */
} LwRegisterGroup;

#define LW_TYPE_REGISTER (lw_register_get_type ())
G_DECLARE_FINAL_TYPE (LwRegister, lw_register, LW, REGISTER, LwRow)

struct _LwRegister
{
  LwRow parent_instance;

  char *name;
  LwRegisterGroup group;
  char *value;
  char *as_integer; /* these two are NULL where they would mean nothing */
  char *as_float;
  gboolean changed; /* in this thread, since the stop at which it was last shown */
};

/* The registers of the focus thread. They are those of its innermost frame, whichever is selected:
 * for an outer frame the debugger would guess. */
#define LW_TYPE_REGISTERS (lw_registers_get_type ())
G_DECLARE_FINAL_TYPE (LwRegisters, lw_registers, LW, REGISTERS, LwModel)

GListModel *lw_registers_get_rows (LwRegisters *self);
LwRegisterGroup lw_registers_get_group (LwRegisters *self);
void lw_registers_set_group (LwRegisters *self, LwRegisterGroup group);
