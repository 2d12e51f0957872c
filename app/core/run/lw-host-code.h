#pragma once

#include "core/inferior/lw-inferior.h"

/* Places in the function that a host thread is in, from its instructions. The functions may wait.
 */

typedef struct
{
  guint64 address;
  char *callee; /* NULL if the call is through a pointer */
} LwCall;

/* The LwCalls that the current line has yet to make, in the order of the code, without those that
 * Just My Code passes over. */
GArray *
lw_host_code_list_calls (LwInferior *inferior, const LwView *view, LwJob *job, GError **error);
/* @choice is a number from 1, or the name of a callee, which may lack its scope and arguments. */
const LwCall *lw_calls_find (const GArray *calls, const char *choice, GError **error);
/* Where the thread can safely go on with @line of the file at @path, or with the next that has
 * code.
 */
gboolean lw_host_code_find_line (LwInferior *inferior,
                                 const LwView *view,
                                 LwJob *job,
                                 const char *path,
                                 int line,
                                 guint64 *address,
                                 GError **error);
