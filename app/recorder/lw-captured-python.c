/* When an exception ends a Python program, its frames and its connections are gone long before it
 * exits. So the monitor is told as the traceback is about to be printed. */

#include <string.h>

#include "recorder/lw-captured.h"

typedef int (*AuditFunc) (const char *event, void *arguments, void *data);

#define OPTIONAL __attribute__ ((weak, visibility ("default")))

OPTIONAL void *PyGILState_GetThisThreadState (void);
OPTIONAL int PyGILState_Check (void);
OPTIONAL int PySys_AddAuditHook (AuditFunc hook, void *data);
OPTIONAL void *PyTuple_GetItem (void *tuple, ssize_t index);
OPTIONAL extern void *PyExc_KeyboardInterrupt;

/* The arguments are the hook, the type, the value and the traceback. */
static int
on_audit (const char *event, void *arguments, void *data)
{
  if (strcmp (event, "sys.excepthook") == 0 &&
      PyTuple_GetItem (arguments, 1) != PyExc_KeyboardInterrupt)
    lw_captured_report ((LwEvent){ LW_EVENT_UNCAUGHT,
                                   .exception_type = (uintptr_t) PyTuple_GetItem (arguments, 1),
                                   .traceback = (uintptr_t) PyTuple_GetItem (arguments, 3) });
  return 0;
}

void
lw_captured_watch_python (void)
{
  static bool is_watching;

  if (is_watching || PySys_AddAuditHook == NULL || PyGILState_GetThisThreadState () == NULL ||
      !PyGILState_Check ())
    return;
  is_watching = true;
  PySys_AddAuditHook (on_audit, NULL);
}
