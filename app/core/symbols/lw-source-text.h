#pragma once

#include <glib.h>

/* What can be told of C++ text without compiling it. Results point into the text. */

/* A name, as it is used somewhere. */
typedef struct
{
  char *name;
  char *qualifier;     /* the “B” of “A::B::name”, or NULL */
  gboolean is_member;  /* it follows “.” or “->” */
  gboolean is_call;    /* arguments follow it */
  gboolean is_include; /* it is the file of an #include */
  const char *start;
  int line;
  int column; /* of its start, in bytes */
} LwReference;

/* The name that the cursor touches. @column counts bytes. FALSE if there is none. */
gboolean lw_reference_parse (LwReference *self, const char *text, int line, int column);
void lw_reference_clear (LwReference *self);

/* Where @name stands in code, on the line nearest to @line, which it updates. NULL if nowhere. */
const char *lw_source_find_name (const char *text, const char *name, int *line, gboolean looks_up);
/* Whether a local variable or a parameter is in scope at @use. */
gboolean lw_source_is_in_scope (const char *declaration, const char *use);
/* Whether @name is followed by parameters, and then by no body. */
gboolean lw_source_is_prototype (const char *name);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwReference, lw_reference_clear)
