#pragma once

#include "core/inferior/lw-model.h"
#include "core/low-level/lw-listing.h"

/* What stands out in a listing. An address is 0 where there is none. */
typedef struct
{
  guint64 anchor;  /* what to scroll to */
  guint64 current; /* the selected frame's next instruction */
  guint64 fault;
  const char *fault_name;      /* interned */
  guint64 lanes[LW_WARP_SIZE]; /* where each lane of the focus warp is */
  gboolean is_gpu_code;
} LwCodeMarks;

/* The lanes of the focus warp that are on @line. */
guint32 lw_code_marks_get_lanes (const LwCodeMarks *marks, const LwListingLine *line);
/* NULL if there is nothing to say. */
char *lw_code_marks_dup_note (const LwCodeMarks *marks, const LwListingLine *line);

/* The machine code around the selected frame, or at a place that the user has asked for. */
#define LW_TYPE_DISASSEMBLY (lw_disassembly_get_type ())
G_DECLARE_FINAL_TYPE (LwDisassembly, lw_disassembly, LW, DISASSEMBLY, LwModel)

/* Of LwListingLines, or NULL. It stays the same array while a step stays within it. */
GArray *lw_disassembly_get_listing (LwDisassembly *self);
const LwCodeMarks *lw_disassembly_get_marks (LwDisassembly *self);
/* NULL while it follows the selected frame. */
const char *lw_disassembly_get_place (LwDisassembly *self);
/* @place is a function or an expression for an address; empty for the selected frame. */
void lw_disassembly_go_to (LwDisassembly *self, const char *place);
