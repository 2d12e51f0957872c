#pragma once

#include <glib.h>

/* The sources of kernels that were compiled while a program ran, and are no longer where the
 * compiler had them, or never were. */
typedef struct _LwGeneratedSources LwGeneratedSources;

LwGeneratedSources *lw_generated_sources_new (void);
void lw_generated_sources_free (LwGeneratedSources *self);
/* For a new run. Takes the @folders in which CuPy keeps what it has compiled. */
void lw_generated_sources_reset (LwGeneratedSources *self, GStrv folders);
/* Copies the @text of what NVRTC knew by this @name. NULL says that it is not known. */
void lw_generated_sources_set (LwGeneratedSources *self, const char *name, const char *text);
/* Whether the compiled file at @path has been given a text. */
gboolean lw_generated_sources_has (LwGeneratedSources *self, const char *path);
/* A file that holds the source which was compiled as @path, or NULL. It lasts as long as @self. */
char *lw_generated_sources_find (LwGeneratedSources *self, const char *path);
