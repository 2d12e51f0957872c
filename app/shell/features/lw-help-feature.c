#include "shell/features/lw-features.h"

void
lw_help_feature_add (LwWindow *window)
{
}
