#pragma once

#include <json-glib/json-glib.h>

#include "core/diagnosis/lw-fault-history.h"
#include "core/hangs/lw-hang.h"
#include "core/inferior/lw-model.h"
#include "core/system/lw-dump-file.h"

/* All that there is to say about one stop: its fault, and where the threads are. */
typedef struct
{
  LwView *view;           /* owns the kernel */
  const LwKernel *kernel; /* that of the fault, else of the focus, else the first; may be NULL */
  LwFault *fault;         /* NULL if there is none */
  const char *exception;  /* also one that the hardware ties to no warp; else NULL */
  LwHang *hang;           /* NULL if the threads cannot be read */
  char *hang_error;
  LwArguments *arguments; /* of the kernel, with their values; NULL if they are not known */
  LwOmissions omissions;
  LwFaultHistory history;
} LwReport;

/* The Diagnosis dock's model, which --report prints too. */
#define LW_TYPE_DIAGNOSIS (lw_diagnosis_get_type ())
G_DECLARE_FINAL_TYPE (LwDiagnosis, lw_diagnosis, LW, DIAGNOSIS, LwModel)

LwDiagnosis *lw_diagnosis_new (LwInferior *inferior);
/* Never NULL. It has no view while there is nothing to report. */
const LwReport *lw_diagnosis_get_report (LwDiagnosis *self);

/* lw-report.c. The report may be an empty one. */
char *lw_report_dup_title (const LwReport *self);
/* The answer in one sentence; NULL if there is none yet. */
char *lw_report_dup_summary (const LwReport *self);
/* What limits the answer, a sentence a line; NULL if nothing does. */
char *lw_report_dup_notes (const LwReport *self);
/* "scale<<<(4096,1,1), (256,1,1)>>>"; NULL without a kernel. */
char *lw_report_dup_launch (const LwReport *self);
char *lw_report_to_text (const LwReport *self);
/* Adds members to an open object. */
void lw_report_describe (const LwReport *self, JsonBuilder *builder);
