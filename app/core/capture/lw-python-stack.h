#pragma once

#include "core/capture/lw-thread-reader.h"
#include "recorder/lw-python-layout.h"

/* The interpreter in another process. */
typedef struct
{
  gboolean is_present;
  const LwPythonLayout *layout; /* NULL if its version is not known */
  guint64 code_type;

  /* Optional: reads its memory, and returns how many bytes came. Else a thread's ID leads there. */
  gsize (*read) (gpointer data, guint64 address, void *buffer, gsize size);
  gpointer data;
} LwInterpreter;

/* The interpreter's file, and the addresses of PyCode_Type, PyType_Type and Py_Version, or 0. */
typedef struct
{
  const char *file;
  guint64 code_type;
  guint64 type_type;
  guint64 version;
} LwPythonSymbols;

/* These block. @thread is any that is alive. */
LwInterpreter lw_interpreter_find (LwThreadReader *reader, int thread);
void lw_interpreter_recognize (LwInterpreter *self, int thread, const LwPythonSymbols *symbols);
/* The addresses of the thread's frames, as guint64s, innermost first. */
GArray *lw_interpreter_list_frames (const LwInterpreter *self, const LwStoppedThread *thread);
/* Appends LwHostFrames, innermost first. */
void lw_interpreter_read_stack (const LwInterpreter *self,
                                const LwStoppedThread *thread,
                                GPtrArray *frames);

/* The same from the address of a traceback. */
void lw_interpreter_read_traceback (const LwInterpreter *self,
                                    int thread,
                                    guint64 traceback,
                                    GPtrArray *frames);
/* Of the type at that address; NULL if it cannot be read. */
char *lw_python_dup_type_name (int thread, guint64 type);

/* The line of the instruction at the byte @offset, from a code object's table. 0 if it has none. */
int lw_python_find_line (
    int minor_version, const guint8 *table, gsize size, int first_line, int offset);
