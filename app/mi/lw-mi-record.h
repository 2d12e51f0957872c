#pragma once

#include "mi/lw-mi-value.h"

/* Real records nest about six deep. */
#define LW_MI_MAX_DEPTH 64

typedef enum
{
  LW_MI_NOISE, /* not MI: a wrapper script's chatter, a crash's backtrace */
  LW_MI_PROMPT,
  LW_MI_RESULT,  /* ^ */
  LW_MI_EXEC,    /* * */
  LW_MI_NOTIFY,  /* = and + */
  LW_MI_CONSOLE, /* ~ and @ */
  LW_MI_LOG,     /* & */
} LwMiRecordKind;

typedef struct
{
  LwMiRecordKind kind;
  guint token;        /* 0 if there is none */
  char *text;         /* the class ("done", "stopped"), or the text of a stream or of noise */
  LwMiValue *results; /* NULL for streams and noise */
  gboolean damaged;   /* the results could not be parsed, and are left out */
} LwMiRecord;

/* Parses one line, given without its end. Never fails: what is not MI comes back as noise. The
 * caller frees the record. */
LwMiRecord *lw_mi_record_parse (const char *line);
void lw_mi_record_free (LwMiRecord *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwMiRecord, lw_mi_record_free)
