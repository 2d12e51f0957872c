#include "shell/features/lw-features.h"

void
lw_open_process (LwWindow *window, const LwOptions *options)
{
}

void
lw_targets_feature_add (LwWindow *window)
{
}
