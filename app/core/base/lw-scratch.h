#pragma once

#include <glib.h>

/* A private temporary folder, which is removed even if this process is killed. */
typedef struct
{
  char *path;
  int lifeline;
} LwScratch;

/* @name_template ends in XXXXXX. */
LwScratch *lw_scratch_new (const char *name_template, GError **error);
/* Starts a shell that removes @path at the end of a pipe, which comes however this process ends.
 * Returns our end of the pipe, or -1. */
int lw_scratch_start_janitor (const char *path);
/* Its files are gone when this returns; folders in it follow in a moment. */
void lw_scratch_free (LwScratch *self);
