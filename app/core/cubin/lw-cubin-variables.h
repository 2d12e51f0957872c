#pragma once

#include "core/base/lw-space.h"
#include "core/cubin/lw-cubin.h"
#include "core/cubin/lw-ptx.h"

/* Finds the variable at a shared or global @address, which the @instruction accesses in the kernel
 * with this code. An optimised module has no symbols for shared memory, but with -lineinfo it has
 * its PTX. */
gboolean lw_code_section_find_variable (LwCodeSection *kernel,
                                        guint64 instruction,
                                        LwAddress address,
                                        LwVariablePlace *place);
