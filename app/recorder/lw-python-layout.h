#pragma once

/* Where CPython keeps what a stack is read from. The recorder reads it inside a process, and a
 * capture's monitor from outside. */

#define LW_PYTHON_OBJECT_TYPE 8
#define LW_PYTHON_OBJECT_SIZE 16 /* also the length of a string */
#define LW_PYTHON_BYTES_DATA 32
#define LW_PYTHON_STRING_STATE 32
#define LW_PYTHON_STRING_IS_COMPACT 0x20
#define LW_PYTHON_STRING_IS_ASCII 0x40
/* The interpreter keeps frames of its own among the program's. */
#define LW_PYTHON_FIRST_HIDDEN_OWNER 3

/* Offsets in the structures of one version. */
typedef struct
{
  const char *version;
  short thread_frame;
  short cframe_frame; /* -1 where the thread points straight to its frame */
  short frame_previous;
  short frame_code;
  short frame_position;
  short frame_owner; /* or 0 */
  short code_first_line;
  short code_file;         /* the name follows it */
  short code_instructions; /* 0 where the position is an index, and no pointer */
  short index_unit;
  short ascii_text;
  short other_text;
  short thread_id;
  short code_lines;
} LwPythonLayout;

static const LwPythonLayout lw_python_layouts[] = {
  { "3.8.", 24, -1, 24, 32, 104, 0, 40, 104, 0, 1, 48, 72, 176, 120 },
  { "3.9.", 24, -1, 24, 32, 104, 0, 40, 104, 0, 1, 48, 72, 176, 120 },
  { "3.10.", 24, -1, 24, 32, 96, 0, 40, 104, 0, 2, 48, 72, 176, 120 },
  { "3.11.", 56, 8, 48, 32, 56, 0, 72, 112, 184, 0, 48, 72, 152, 136 },
  { "3.12.", 56, 0, 8, 0, 56, 70, 68, 112, 192, 0, 40, 56, 136, 136 },
  { "3.13.", 72, -1, 8, 0, 56, 70, 68, 112, 200, 0, 40, 56, 152, 136 },
  { "3.14.", 72, -1, 8, 0, 56, 74, 68, 112, 208, 0, 40, 56, 152, 136 },
};
