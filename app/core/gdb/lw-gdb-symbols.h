#pragma once

#include "core/base/lw-focus.h"
#include "core/gdb/lw-job.h"

typedef struct
{
  char *file; /* NULL if the address has no line */
  int line;
  guint64 start; /* the stretch of code, around the address, that belongs to the line */
  guint64 end;
} LwLineInfo;

void lw_line_info_clear (LwLineInfo *self);

gboolean lw_gdb_find_line (LwJob *job, const LwContext *context, guint64 pc, LwLineInfo *info);
gboolean lw_gdb_is_device_code (LwJob *job, guint64 address);
char *lw_gdb_find_function (LwJob *job, guint64 pc);
gboolean lw_gdb_find_main (LwJob *job, LwLineInfo *info);
GStrv lw_gdb_list_sources (LwJob *job, const char *base_name);
char *lw_gdb_get_producer (LwJob *job, const LwContext *context);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwLineInfo, lw_line_info_clear)
