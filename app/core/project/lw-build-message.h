#pragma once

#include "core/base/lw-log.h"

/* One line that a compiler, a linker, make, ninja or cmake has printed. */
typedef struct
{
  char *text; /* without colours */
  LwLogLevel level;
  char *file; /* as it was printed, or NULL */
  int line;
  char *folder; /* that the tool says it enters, or NULL */
  gboolean leaves_folder;
} LwBuildMessage;

/* @line may be any bytes. */
void lw_build_message_parse (LwBuildMessage *self, const char *line);
void lw_build_message_clear (LwBuildMessage *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwBuildMessage, lw_build_message_clear)
