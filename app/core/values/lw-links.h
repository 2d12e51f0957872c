#pragma once

#include "core/inferior/lw-scope.h"

/* The nodes of a list or a binary tree, found in the program's memory through the pages of a scope.
 */

#define LW_NO_LINK (-1)
#define LW_UNKNOWN_SIZE G_MAXUINT64

typedef enum
{
  LW_LINK_NEXT,
  LW_LINK_PREVIOUS,
  LW_LINK_LEFT,
  LW_LINK_RIGHT,
  LW_LINK_PARENT,
  LW_N_LINKS,
} LwLink;

typedef struct
{
  guint64 first; /* or the root */
  guint64 end;   /* what a link to no node holds */
  guint64 size;
  gint64 offsets[LW_N_LINKS]; /* in a node. The links back only serve to check the others */
} LwLinks;

/* FALSE ends the walk. */
typedef gboolean (*LwNodeFunc) (guint64 node, gpointer data);

/* Visits the nodes in order. Fails where they prove to be no such structure of that size, and so
 * always ends. May wait. */
gboolean lw_links_walk (
    const LwLinks *self, const LwScope *scope, LwNodeFunc visit, gpointer data, GError **error);
/* The guint64 addresses of up to @count nodes, from the one with the index @first. May wait. */
GArray *lw_links_list (
    const LwLinks *self, const LwScope *scope, guint64 first, guint count, GError **error);
