#pragma once

#include "core/base/lw-focus.h"
#include "core/gdb/lw-job.h"

/* Functions that take a job may wait. The caller owns any result that is not const. */

typedef struct
{
  char *file; /* NULL if the address has no line */
  int line;
  guint64 start; /* the stretch of code, around the address, that belongs to the line */
  guint64 end;
} LwLineInfo;

void lw_line_info_clear (LwLineInfo *self);

/* @context may be NULL. The file is named as the compiler saw it, which may be relative. */
gboolean lw_gdb_find_line (LwJob *job, const LwContext *context, guint64 pc, LwLineInfo *info);
/* The program may be running. */
gboolean lw_gdb_is_device_code (LwJob *job, guint64 address);
/* From the symbol table, so also for code without debug information. NULL if it has no name. */
char *lw_gdb_find_function (LwJob *job, guint64 pc);
gboolean lw_gdb_find_main (LwJob *job, LwLineInfo *info);
/* The program's source files: all, or those with this @base_name. */
GStrv lw_gdb_list_sources (LwJob *job, const char *base_name);
/* The compiler, and often its flags, of the code in @context. NULL if unknown. */
char *lw_gdb_dup_producer (LwJob *job, const LwContext *context);
/* FALSE also if the @producer is NULL, or has recorded no flags. */
gboolean lw_producer_is_optimising (const char *producer);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwLineInfo, lw_line_info_clear)
