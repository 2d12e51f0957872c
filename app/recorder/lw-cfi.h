#pragma once

#include <stdint.h>

/* How to get from a frame to its caller's on x86-64, from the call frame information in .eh_frame.
 * The canonical frame address (CFA) is the caller's stack pointer, and the return address lies
 * just below it. */
typedef enum
{
  LW_CFA_UNKNOWN,     /* the stack ends here, or cannot be followed */
  LW_CFA_FROM_SP,     /* rsp + offset */
  LW_CFA_FROM_BP,     /* rbp + offset */
  LW_CFA_SAVED_AT_BP, /* *(rbp + offset), in a function that aligns its stack */
} LwCfaKind;

typedef enum
{
  LW_BP_UNCHANGED,
  LW_BP_AT_CFA, /* *(CFA + offset) */
  LW_BP_AT_BP,  /* *(rbp + offset) */
  LW_BP_LOST,
} LwBpKind;

typedef struct
{
  int32_t cfa_offset;
  int16_t bp_offset;
  uint8_t cfa_kind;
  uint8_t bp_kind;
} LwFrameRule;

/* @table is the PT_GNU_EH_FRAME segment of the loaded object that holds @pc. */
LwFrameRule lw_cfi_find_rule (const uint8_t *table, uintptr_t pc);
