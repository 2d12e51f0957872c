#include "shell/features/lw-features.h"

void
lw_cuda_info_feature_add (LwWindow *window)
{
}
