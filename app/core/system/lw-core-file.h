#pragma once

#include "core/system/lw-elf-file.h"

/* What the notes of a host process's core file say. What is missing or damaged is 0 or NULL. */
typedef struct
{
  int pid;
  int signal;    /* that ended the process */
  char *program; /* where it was */
  GBytes *start; /* the program's first page, which has its build ID */
} LwCoreFile;

gboolean lw_is_host_core (const char *path);
void lw_core_file_parse (LwCoreFile *self, LwElfFile *file);
void lw_core_file_read (LwCoreFile *self, const char *path);
void lw_core_file_clear (LwCoreFile *self);
/* FALSE only if @program is known to be another build than the one that ran. */
gboolean lw_core_file_fits (const LwCoreFile *self, const char *program);
/* The program where it was, or else beside the core file @path. NULL if no such file fits. */
char *lw_core_file_find_program (const LwCoreFile *self, const char *path);
/* For a GPU dump, the core file of the same process in the same folder, and the other way round.
 * They have one stem, or the dump's name has the process ID. NULL unless there is exactly one. */
char *lw_core_file_find_partner (const char *path);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwCoreFile, lw_core_file_clear)
