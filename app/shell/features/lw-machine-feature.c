#include "shell/features/lw-features.h"

void
lw_machine_feature_add (LwWindow *window)
{
}
