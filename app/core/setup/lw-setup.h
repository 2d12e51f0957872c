#pragma once

#include <gio/gio.h>

/* The things outside Lanewise that it works with. */
typedef enum
{
  LW_SETUP_DEBUGGER,
  LW_SETUP_CUOBJDUMP,
  LW_SETUP_NVDISASM,
  LW_SETUP_NVCC,
  LW_SETUP_SANITIZER,
  LW_SETUP_DRIVER,
  LW_SETUP_GPU,
  LW_SETUP_PTRACE,
  LW_N_SETUP_PARTS,
} LwSetupPart;

typedef enum
{
  LW_SETUP_GOOD,
  LW_SETUP_LIMITED,
  LW_SETUP_MISSING,
} LwSetupGrade;

typedef struct
{
  LwSetupPart part;
  LwSetupGrade grade;
  char *found;  /* what is there, or what is wrong */
  char *remedy; /* what is lost, and what to do; NULL if all is well */
} LwSetupCheck;

const char *lw_setup_part_get_title (LwSetupPart part);
const char *lw_setup_grade_get_title (LwSetupGrade grade);

/* It blocks. @wanted_debugger is the user's choice, or empty to search for one. */
LwSetupCheck *
lw_setup_check_run (LwSetupPart part, const char *wanted_debugger, GCancellable *cancellable);
void lw_setup_check_free (LwSetupCheck *self);
void lw_setup_check_print (const LwSetupCheck *self, GString *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwSetupCheck, lw_setup_check_free)
