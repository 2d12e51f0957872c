#pragma once

#include "core/base/lw-machine.h"

/* A private temporary folder, which is removed even if this process is killed. */
typedef struct
{
  char *path;
  int lifeline;
} LwScratch;

/* @name_template ends in XXXXXX. */
LwScratch *lw_scratch_new (const char *name_template, GError **error);
/* The same on the machine that the path @anchor leads to. */
LwScratch *lw_scratch_new_beside (const char *anchor, const char *name_template, GError **error);
/* Starts a shell that removes @path at the end of a pipe, which comes however this process ends.
 * Returns our end of the pipe, or -1. */
int lw_scratch_start_janitor (const char *path);
/* Its files are gone when this returns; folders in it follow in a moment. */
void lw_scratch_free (LwScratch *self);

/* A temporary file for another process to read or write. Its native path needs no quoting. */
typedef struct
{
  char *path; /* NULL if it could not be made */
  int fd;
} LwScratchFile;

LwScratchFile lw_scratch_file_make (LwMachine *machine);
/* For one that belongs on a disk. */
LwScratchFile lw_scratch_file_make_large (LwMachine *machine);
void lw_scratch_file_clear (LwScratchFile *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwScratchFile, lw_scratch_file_clear)
