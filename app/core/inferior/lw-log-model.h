#pragma once

#include "core/inferior/lw-model.h"

/* A dock that shows a log: Output, and the base class of the Console. */
#define LW_TYPE_LOG_MODEL (lw_log_model_get_type ())
G_DECLARE_DERIVABLE_TYPE (LwLogModel, lw_log_model, LW, LOG_MODEL, LwModel)

struct _LwLogModelClass
{
  LwModelClass parent_class;
};

/* Call it once. @empty_notice is shown while the log is empty, and must be static. */
void lw_log_model_set_log (gpointer self, LwLog *log, const char *empty_notice);
LwLog *lw_log_model_get_log (gpointer self);
void lw_log_model_clear (gpointer self);
