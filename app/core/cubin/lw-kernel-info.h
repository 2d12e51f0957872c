#pragma once

#include "core/cubin/lw-cubin.h"

/* The attributes that ptxas writes for each function, and "cuobjdump -elf" lists as EIATTR_*. */

typedef struct
{
  guint offset; /* in constant bank 0 */
  guint size;
} LwKernelParameter;

/* The value of the @nth attribute of this kind, from 0. Its data is NULL if there is none. */
LwSection lw_code_section_get_attribute (const LwCodeSection *self, guint8 kind, guint nth);
/* Whether the instruction at @address works on an mbarrier. Before sm_90 it looks like any other.
 */
gboolean lw_code_section_uses_mbarrier (const LwCodeSection *self, guint64 address);
/* A new array of a kernel's LwKernelParameters, in order. NULL if it is no kernel, or they are
 * damaged.
 */
GArray *lw_code_section_list_parameters (const LwCodeSection *self);
