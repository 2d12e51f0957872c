#pragma once

#include <glib-object.h>

typedef enum
{
  LW_LOG_INFO,
  LW_LOG_WARNING,
  LW_LOG_ERROR,
  LW_LOG_INPUT, /* what the user typed */
} LwLogLevel;

typedef enum
{
  LW_LOG_BUILD,
  LW_LOG_RUN,
} LwLogSection;

typedef struct
{
  LwLogLevel level;
  const char *text; /* UTF-8, without a final line break */
  const char *file; /* where the entry leads when clicked, or NULL */
  int line;
} LwLogEntry;

/* A log that has more lines drops a tenth of this many. */
#define LW_LOG_MAX_LINES 10000

/* What the Output dock shows.
 *
 * Signals:
 *   added (const LwLogEntry *)
 *   begun (LwLogSection)         a build or a run starts, and what earlier ones printed is past */
#define LW_TYPE_LOG (lw_log_get_type ())
G_DECLARE_FINAL_TYPE (LwLog, lw_log, LW, LOG, GObject)

/* The latest lines, each with its line end. */
const char *lw_log_get_text (LwLog *self);
void lw_log_clear (LwLog *self);
void lw_log_begin (LwLog *self, LwLogSection section);
/* The arguments may be any bytes. */
void
lw_log_add_at (LwLog *self, LwLogLevel level, const char *file, int line, const char *format, ...)
    G_GNUC_PRINTF (5, 6);

#define lw_log_add(self, level, ...) lw_log_add_at (self, level, NULL, 0, __VA_ARGS__)
