#include "core/sass/lw-opcode.h"

/* The low nine bits name the operation, whatever its kinds of operand. */
#define OPCODE_MASK 0x1ff
#define GUARD_SHIFT 12
#define GUARD_NONE 7

LwOpcode
lw_opcode_decode (const guint8 *instruction)
{
  guint bits = instruction[0] | (guint) instruction[1] << 8;

  switch (bits & OPCODE_MASK)
    {
    case 0x118: /* NOP */
      return LW_OPCODE_NOTHING;
    case 0x11d: /* BAR */
      return LW_OPCODE_BARRIER;
    case 0x141: /* BSYNC */
      return LW_OPCODE_RECONVERGE;
    case 0x148: /* WARPSYNC */
      return LW_OPCODE_WARP_SYNC;
    case 0x1b2: /* SYNCS.EXCH */
      return LW_OPCODE_MBARRIER_INIT;
    case 0x1a7: /* SYNCS.ARRIVE and SYNCS.PHASECHK */
      return LW_OPCODE_MBARRIER;
    case 0x1c7: /* UCGABAR_ARV and UCGABAR_WAIT */
      return LW_OPCODE_CLUSTER_BARRIER;
    case 0x143: /* CALL.ABS */
    case 0x144: /* CALL.REL */
    case 0x147: /* BRA */
    case 0x14d: /* EXIT */
    case 0x150: /* RET */
      return LW_OPCODE_BRANCH;
    case 0x180: /* LD */
    case 0x181: /* LDG */
    case 0x184: /* LDS */
    case 0x185: /* ST */
    case 0x186: /* STG */
    case 0x188: /* STS */
      return bits >> GUARD_SHIFT == GUARD_NONE ? LW_OPCODE_MEMORY : LW_OPCODE_OTHER;
    default:
      return LW_OPCODE_OTHER;
    }
}
