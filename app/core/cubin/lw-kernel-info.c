#include "core/cubin/lw-kernel-info.h"

#include "core/cubin/lw-cursor.h"

#define SHT_CUDA_INFO SHT_LOPROC
/* The other formats have their value in place of the size. */
#define EIFMT_SVAL 4

#define EIATTR_PARAM_CBANK 0x0a
#define EIATTR_KPARAM_INFO 0x17
#define EIATTR_MBARRIER_INSTR_OFFSETS 0x39
#define MBARRIER_ENTRY_SIZE 16
/* Where the parameters take more than 4 KiB. */
#define EIATTR_KPARAM_INFO_V2 0x45

#define BANK_SIZE 0x10000

static LwCursor
find_attributes (const LwCodeSection *self)
{
  LwElfFile *image = lw_cubin_get_image (self->cubin);

  for (gsize i = 1; i < lw_elf_file_count_sections (image); i++)
    {
      GElf_Shdr header = lw_elf_file_get_section_header (image, i);

      if (header.sh_type == SHT_CUDA_INFO && header.sh_info == self->index)
        {
          LwSection section = lw_elf_file_get_section (image, i);

          return (LwCursor){ section.data, section.size };
        }
    }
  return (LwCursor){ 0 };
}

static gboolean
read_attribute (LwCursor *attributes, guint8 *kind, LwSection *value)
{
  guint format = (guint) lw_cursor_read (attributes, 1);

  *kind = (guint8) lw_cursor_read (attributes, 1);
  value->size = format == EIFMT_SVAL ? lw_cursor_read (attributes, 2) : 2;
  value->data = attributes->next;
  lw_cursor_skip (attributes, value->size);
  return !attributes->has_failed;
}

LwSection
lw_code_section_get_attribute (const LwCodeSection *self, guint8 kind, guint nth)
{
  LwCursor attributes = find_attributes (self);
  LwSection value;
  guint8 found;

  while (read_attribute (&attributes, &found, &value))
    if (found == kind && nth-- == 0)
      return value;
  return (LwSection){ 0 };
}

gboolean
lw_code_section_uses_mbarrier (const LwCodeSection *self, guint64 address)
{
  LwSection list = lw_code_section_get_attribute (self, EIATTR_MBARRIER_INSTR_OFFSETS, 0);

  for (LwCursor entries = { list.data, list.size }; entries.left >= MBARRIER_ENTRY_SIZE;
       lw_cursor_skip (&entries, MBARRIER_ENTRY_SIZE - sizeof (guint32)))
    if (lw_cursor_read (&entries, sizeof (guint32)) == address - self->start)
      return TRUE;
  return FALSE;
}

static void
add_parameter (GArray *parameters, guint start, guint8 kind, LwSection value)
{
  LwCursor cursor = { value.data, value.size };
  LwKernelParameter parameter;
  guint ordinal;

  lw_cursor_skip (&cursor, sizeof (guint32));
  ordinal = (guint) lw_cursor_read (&cursor, 2);
  parameter.offset = start + (guint) lw_cursor_read (&cursor, 2);
  parameter.size = (guint) (kind == EIATTR_KPARAM_INFO ? lw_cursor_read (&cursor, 4) >> 18
                                                       : lw_cursor_read (&cursor, 2));
  g_array_set_size (parameters, MAX (parameters->len, ordinal + 1));
  g_array_index (parameters, LwKernelParameter, ordinal) = parameter;
}

GArray *
lw_code_section_list_parameters (const LwCodeSection *self)
{
  g_autoptr (GArray) parameters = g_array_new (FALSE, TRUE, sizeof (LwKernelParameter));
  LwSection value = lw_code_section_get_attribute (self, EIATTR_PARAM_CBANK, 0);
  LwCursor bank = { value.data, value.size };
  LwCursor attributes = find_attributes (self);
  guint end;
  guint8 kind;

  if (self->kernel_size == 0 || attributes.left == 0)
    return NULL;

  lw_cursor_skip (&bank, sizeof (guint32));
  end = (guint) lw_cursor_read (&bank, 2);
  while (read_attribute (&attributes, &kind, &value))
    if (kind == EIATTR_KPARAM_INFO || kind == EIATTR_KPARAM_INFO_V2)
      add_parameter (parameters, end, kind, value);

  for (guint i = 0; i < parameters->len; i++)
    {
      const LwKernelParameter *parameter = &g_array_index (parameters, LwKernelParameter, i);

      if (bank.has_failed || parameter->size == 0 || parameter->offset < end)
        return NULL;
      end = parameter->offset + parameter->size;
    }
  return end <= BANK_SIZE ? g_steal_pointer (&parameters) : NULL;
}
