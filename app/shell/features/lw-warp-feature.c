#include "shell/features/lw-features.h"

void
lw_warp_feature_add (LwWindow *window)
{
}
