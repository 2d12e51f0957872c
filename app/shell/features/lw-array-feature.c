#include "shell/features/lw-features.h"

void
lw_array_feature_add (LwWindow *window)
{
}
