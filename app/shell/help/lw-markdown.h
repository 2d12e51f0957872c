#pragma once

#include <gtk/gtk.h>

/* A page of Markdown, with GitHub's tables, as a column of widgets.
 *
 * Signals:
 *   follow (const char *)    a link has been clicked; its target, as it is written */
#define LW_TYPE_MARKDOWN (lw_markdown_get_type ())
G_DECLARE_FINAL_TYPE (LwMarkdown, lw_markdown, LW, MARKDOWN, GtkBox)

/* @text is UTF-8. Its pictures are looked for in @folder. */
LwMarkdown *lw_markdown_new (const char *text, const char *folder);
/* The heading that a link names after its "#", or NULL. */
GtkWidget *lw_markdown_find_heading (LwMarkdown *self, const char *anchor);
