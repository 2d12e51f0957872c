#pragma once

#include <glib.h>

/* GTK lays out a line as a whole, which for one much longer than this takes seconds. */
#define LW_TEXT_MAX_LINE_BYTES 20000
/* Highlighting is slower still. */
#define LW_TEXT_LONG_LINE_BYTES 2000

/* GtkTextBuffer ends a line at U+2029, and compilers do not. In decoded text a noncharacter stands
 * in for it. */
#define LW_TEXT_SEPARATOR "\u2029"
#define LW_TEXT_SEPARATOR_ESCAPE "\ufdd0"

typedef enum
{
  LW_LINE_ENDS_LF,
  LW_LINE_ENDS_CRLF,
  LW_LINE_ENDS_CR,
  LW_LINE_ENDS_MIXED, /* the text keeps them as they are; for the others it has LF */
} LwLineEnds;

/* What it takes to turn a file's text back into the very same bytes. */
typedef struct
{
  const char *encoding; /* interned */
  gboolean has_mark;    /* a byte order mark */
  LwLineEnds line_ends;
  gboolean has_long_lines;
  gboolean is_cut; /* overlong lines were cut, so the text must not be saved */
} LwTextFormat;

/* Returns UTF-8. A wrong guess at a legacy encoding shows wrong letters, but changes no byte. */
char *lw_text_decode (const char *data, gsize size, LwTextFormat *format, GError **error);
/* Fails with G_CONVERT_ERROR if the encoding lacks a character. */
GBytes *lw_text_encode (const char *text, const LwTextFormat *format, GError **error);
/* What lw_text_decode() does about them. lw_text_encode() undoes it. */
char *lw_text_hide_separators (const char *text);
/* The start of the next line, or the end of @text. As for compilers, LF, CRLF and CR end one. */
const char *lw_text_skip_line (const char *text);
