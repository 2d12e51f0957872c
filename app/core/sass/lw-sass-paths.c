/* What a thread may write on its way. */

#include "core/sass/lw-sass.h"
