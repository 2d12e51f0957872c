#include "shell/features/lw-features.h"

void
lw_editor_feature_add (LwWindow *window)
{
}
