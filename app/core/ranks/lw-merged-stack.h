#pragma once

#include "core/ranks/lw-rank.h"

/* The stacks of many ranks as one tree, outermost frame first, written out line by line. The
 * tree and each of its branches begin with a heading, and the smallest branch comes first. */
typedef struct
{
  LwStackKind kind;
  guint depth;          /* how often the stacks have parted on the way to it */
  const LwFrame *frame; /* of one of the ranks; NULL in a heading */
  GPtrArray *ranks;     /* that have come this far */
} LwStackLine;

/* A new array of LwStackLines, with a tree for each kind of stack. */
GArray *lw_merged_stack_new (const GPtrArray *ranks);
/* Adds the member "stacks" to an open object. */
void lw_json_add_merged_stack (JsonBuilder *builder, const GArray *lines);

/* The function, or a heading such as "Host: ranks 0-3". */
char *lw_stack_line_dup_text (const LwStackLine *self);
/* The same for frames that are taken for one. Addresses differ from process to process, so those
 * of a library that have no names are all alike. */
char *lw_frame_dup_key (const LwFrame *frame);

#define lw_stack_line_at(lines, index) (&g_array_index (lines, LwStackLine, index))
