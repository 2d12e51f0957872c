#pragma once

#include <glib.h>

#define LW_GDB_VERSION(major, minor) ((major) *100 + (minor))

typedef struct
{
  char *name;          /* "cuda-gdb 13.0", "gdb 13.1" */
  guint version;       /* as LW_GDB_VERSION() makes it; 0 if it is not known */
  gboolean has_cuda;   /* it is a cuda-gdb that can be used for GPU code */
  gboolean is_too_old; /* it is a cuda-gdb that cannot, and so serves as a plain gdb */
  /* The elements, members and targets of all variables of a type get the address space of one. */
  gboolean mixes_spaces;
} LwDebuggerInfo;

/* @banner is what --version prints. It replaces what @self held. */
void lw_debugger_info_parse (LwDebuggerInfo *self, const char *banner, gboolean is_cuda_gdb);
/* Why one that is too old is refused GPU work, and the remedy. */
char *lw_debugger_info_explain_age (const LwDebuggerInfo *self);
void lw_debugger_info_clear (LwDebuggerInfo *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwDebuggerInfo, lw_debugger_info_clear)
