#include "shell/features/lw-features.h"

int
lw_report_main (const LwOptions *options, GSettings *settings)
{
  return EXIT_FAILURE;
}

void
lw_diagnosis_feature_add (LwWindow *window)
{
}
