#pragma once

#include <glib.h>

/* A private temporary folder, which is removed even if this process is killed. */
typedef struct
{
  char *path;
  int lifeline;
} LwScratch;

LwScratch *lw_scratch_new (const char *name_template, GError **error);
int lw_scratch_start_janitor (const char *path);
void lw_scratch_free (LwScratch *self);
