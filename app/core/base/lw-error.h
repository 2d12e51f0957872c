#pragma once

#include <gio/gio.h>

/* The message of each of these is a sentence for the user. A cancelled job fails with
 * G_IO_ERROR_CANCELLED, which is never shown. */
#define LW_ERROR (lw_error_quark ())

typedef enum
{
  LW_ERROR_FAILED,
  LW_ERROR_SYNTAX,
  LW_ERROR_SCOPE,       /* a name means nothing here */
  LW_ERROR_NO_VALUE,    /* a variable is not live */
  LW_ERROR_NO_ADDRESS,  /* it lives in a register, or is no variable */
  LW_ERROR_MEMORY,      /* an address cannot be read */
  LW_ERROR_SIDE_EFFECT, /* evaluating it would change the program */
  LW_ERROR_CONTEXT,     /* the thread or frame does not exist */
  LW_ERROR_USAGE,       /* there is no such command, or it takes another kind of argument */
  LW_ERROR_UNAVAILABLE, /* the command cannot be run now */
} LwError;

GQuark lw_error_quark (void);
/* Sets @error and returns FALSE. The arguments may be any bytes; the message is UTF-8. */
gboolean lw_fail (GError **error, LwError code, const char *format, ...) G_GNUC_PRINTF (3, 4);
