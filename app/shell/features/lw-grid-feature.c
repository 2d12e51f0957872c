#include "shell/features/lw-features.h"

void
lw_grid_feature_add (LwWindow *window)
{
}
