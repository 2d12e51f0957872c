#pragma once

#include <glib.h>

/* A terminal for the program, which keeps the end of its output. Nobody types into it. */
typedef struct _LwPty LwPty;

LwPty *lw_pty_new (GError **error);
void lw_pty_free (LwPty *self);
const char *lw_pty_get_device (LwPty *self);
void lw_pty_clear (LwPty *self);
/* UTF-8, with plain line ends and without escape sequences. */
char *lw_pty_dup_text (LwPty *self);
