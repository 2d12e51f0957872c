#include "core/diagnosis/lw-candidate-warps.h"
