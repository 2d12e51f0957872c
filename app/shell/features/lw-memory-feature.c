#include "shell/features/lw-features.h"

void
lw_memory_feature_add (LwWindow *window)
{
}
