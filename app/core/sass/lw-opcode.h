#pragma once

#include <glib.h>

typedef enum
{
  LW_OPCODE_OTHER,
  LW_OPCODE_NOTHING,
  LW_OPCODE_BRANCH, /* also a call, a return or an exit */
  LW_OPCODE_MEMORY, /* a load or store that has no guard */
  LW_OPCODE_BARRIER,
  LW_OPCODE_RECONVERGE,
  LW_OPCODE_WARP_SYNC,
  LW_OPCODE_MBARRIER,        /* an arrival or a wait, from sm_90 on */
  LW_OPCODE_MBARRIER_INIT,   /* from sm_90 on */
  LW_OPCODE_CLUSTER_BARRIER, /* an arrival or a wait */
} LwOpcode;

/* Classifies an encoded instruction of a known generation. That takes no time, where the debugger
 * takes over half a second to disassemble. */
LwOpcode lw_opcode_decode (const guint8 *instruction);
