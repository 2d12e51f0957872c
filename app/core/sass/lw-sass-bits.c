/* The instructions that shift, rearrange, count and compare bits. */

#include "core/sass/lw-sass.h"
