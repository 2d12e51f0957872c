#pragma once

#include "recorder/lw-recorder.h"

/* lw-stack.c. These need the lock, and return the id of the calling thread's stack. */

/* Where there are Python frames, the machine's end at the interpreter. */
uint64_t lw_stack_record (void);
/* Under Python it has only Python's frames, if any, which takes less time. */
uint64_t lw_stack_record_briefly (void);

/* lw-python-frames.c */

typedef struct
{
  const char *code; /* a PyCodeObject */
  int offset;       /* of the instruction, in bytes */
} LwPythonFrame;

/* Looks for an interpreter in the process. Call it without the lock. */
void lw_python_prepare (void);
/* An address in the interpreter's code, or 0. */
uintptr_t lw_python_get_address (void);
/* Fills in up to LW_RECORDER_MAX_FRAMES, innermost first, and mixes them into @hash. */
size_t lw_python_list_frames (LwPythonFrame *frames, uint64_t *hash);
/* Needs the lock. */
LwPythonFrameEntry lw_python_record_frame (const LwPythonFrame *frame);
