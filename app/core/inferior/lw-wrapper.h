#pragma once

#include "core/system/lw-target.h"

/* One run of a wrapper script. The first program that it starts and that is worth debugging is held
 * before its first instruction, as a stand-in. The debugger runs the same program in its place, and
 * the stand-in then ends as that has, so that the script goes on. */
typedef struct _LwWrapper LwWrapper;

/* It is called with the program, if there is one, and with NULL and the exit status when the script
 * has ended. The wrapper may be freed in here. */
typedef void (*LwWrapperFunc) (const LwTarget *program, int status, gpointer data);

/* @script has been checked. Does not wait. */
LwWrapper *lw_wrapper_start (const LwTarget *script,
                             const char *terminal,
                             LwWrapperFunc func,
                             gpointer data,
                             GError **error);
/* Lets the script go on, as if its program had ended with @exit_code. */
void lw_wrapper_finish (LwWrapper *self, int exit_code);
/* Ends the script and all that it has started. */
void lw_wrapper_free (LwWrapper *self);
