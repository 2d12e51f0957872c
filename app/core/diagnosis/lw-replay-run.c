#include "core/diagnosis/lw-replay.h"
