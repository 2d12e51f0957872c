#include "core/checker/lw-sanitizer-record.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/base/lw-words.h"
#include "core/cubin/lw-inline-calls.h"
#include "core/system/lw-toolkit.h"

#define ALL_AXES 0x3f

typedef struct
{
  char *function;
  char *file;
  int line;
  char *module;
  guint64 offset;
} Frame;

/* One side of a race. */
typedef struct
{
  GPtrArray *places; /* its own, and then the calls that it was inlined by */
  guint count;
} Access;

struct _LwSanitizerRecord
{
  GHashTable *groups; /* the findings so far, by their place and text */
  LwProgramModules *modules;

  char *kind;
  char *text;
  char *detail;
  gboolean is_warning;
  guint64 size;
  Frame frame;    /* the one being read */
  GArray *device; /* of Frame, innermost first */
  GArray *host;
  guint known_axes; /* a bit for each of the six coordinates */
  LwBadAccess bad_access;

  GArray *accesses; /* of a race: the first meets each of the others */
  LwPlaceRole role; /* of the one being read */
  guint count;
};

static void
frame_clear (gpointer data)
{
  Frame *self = data;

  g_free (self->function);
  g_free (self->file);
  g_free (self->module);
  *self = (Frame){ 0 };
}

static void
access_clear (gpointer self)
{
  g_ptr_array_unref (((Access *) self)->places);
}

static GArray *
new_array (guint element_size, GDestroyNotify clear)
{
  GArray *array = g_array_new (FALSE, FALSE, element_size);

  g_array_set_clear_func (array, clear);
  return array;
}

LwSanitizerRecord *
lw_sanitizer_record_new (LwProgramModules *modules)
{
  LwSanitizerRecord *self = g_new0 (LwSanitizerRecord, 1);

  self->groups = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->modules = modules;
  self->device = new_array (sizeof (Frame), frame_clear);
  self->host = new_array (sizeof (Frame), frame_clear);
  self->accesses = new_array (sizeof (Access), access_clear);
  return self;
}

static void
reset (LwSanitizerRecord *self)
{
  g_free (self->kind);
  g_free (self->text);
  g_free (self->detail);
  frame_clear (&self->frame);
  *self = (LwSanitizerRecord){ self->groups, self->modules,
                               .device = g_array_set_size (self->device, 0),
                               .host = g_array_set_size (self->host, 0),
                               .accesses = g_array_set_size (self->accesses, 0) };
}

void
lw_sanitizer_record_free (LwSanitizerRecord *self)
{
  reset (self);
  g_hash_table_unref (self->groups);
  g_array_unref (self->device);
  g_array_unref (self->host);
  g_array_unref (self->accesses);
  g_free (self);
}

/* A launch goes through a stub that nvcc has written, and deleted since. */
static gboolean
is_users (const Frame *frame)
{
  return frame->file != NULL && frame->line > 0 && !lw_toolkit_owns_source (frame->file) &&
         !g_str_has_suffix (frame->file, ".stub.c");
}

static gboolean
is_cudas (const Frame *frame)
{
  return (frame->module != NULL && lw_text_matches (frame->module, "/libcuda(rt)?[.-][^/]*$")) ||
         (frame->function != NULL &&
          lw_text_matches (frame->function, "^(\\w+ )?(cuda[A-Z]|_*(lib)?cudart|__device_stub)"));
}

/* The user's innermost one, or else @otherwise. */
static const Frame *
find_users_frame (const GArray *frames, const Frame *otherwise)
{
  for (guint i = 0; i < frames->len; i++)
    if (is_users (&g_array_index (frames, Frame, i)))
      return &g_array_index (frames, Frame, i);
  return otherwise;
}

/* The one that has called CUDA. */
static const Frame *
find_caller (const GArray *frames)
{
  static const Frame nowhere;

  for (guint i = 0; i < frames->len; i++)
    if (!is_cudas (&g_array_index (frames, Frame, i)))
      return &g_array_index (frames, Frame, i);
  return &nowhere;
}

static guint64
parse_number (const char *text, guint64 max)
{
  guint64 number = 0;

  g_ascii_string_to_unsigned (text, 10, 0, max, &number, NULL);
  return number;
}

static void
read_frame_field (Frame *frame, const char *name, const char *text)
{
  if (g_str_equal (name, "/func"))
    lw_text_set (&frame->function, text);
  else if (g_str_equal (name, "/module"))
    lw_text_set (&frame->module, text);
  else if (g_str_equal (name, "/path") && *text != '\0' && frame->file == NULL)
    frame->file = lw_bytes_from_text (text);
  else if (g_str_equal (name, "/pc"))
    frame->offset = g_ascii_strtoull (text, NULL, 16);
  else if (g_str_equal (name, "/line"))
    frame->line = (int) parse_number (text, G_MAXINT);
}

static void
end_frame (LwSanitizerRecord *self, GArray *frames)
{
  g_array_append_val (frames, self->frame);
  self->frame = (Frame){ 0 };
}

static void
read_coordinate (LwSanitizerRecord *self, const char *path, const char *text)
{
  static const char *const paths[] = { "/who/blockIdx/x",  "/who/blockIdx/y",  "/who/blockIdx/z",
                                       "/who/threadIdx/x", "/who/threadIdx/y", "/who/threadIdx/z" };
  LwBadAccess *bad_access = &self->bad_access;
  guint *fields[] = { &bad_access->block.x,  &bad_access->block.y,  &bad_access->block.z,
                      &bad_access->thread.x, &bad_access->thread.y, &bad_access->thread.z };
  guint64 number;

  for (guint i = 0; i < G_N_ELEMENTS (paths); i++)
    if (g_str_equal (path, paths[i]) &&
        g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT, &number, NULL))
      {
        *fields[i] = (guint) number;
        self->known_axes |= 1U << i;
      }
}

/* The user's lines, or else the library's own. */
static void
end_access (LwSanitizerRecord *self)
{
  const Frame *frame =
      self->device->len > 0 ? &g_array_index (self->device, Frame, 0) : &self->frame;
  Access access = { g_ptr_array_new_with_free_func (g_object_unref), self->count };
  g_autoptr (GArray) lines =
      self->modules != NULL && frame->file != NULL
          ? lw_program_modules_list_lines (self->modules, frame->file, frame->line, frame->offset)
          : NULL;

  if (is_users (frame))
    g_ptr_array_add (access.places,
                     lw_finding_place_new (self->role, frame->function, frame->file, frame->line));
  for (guint i = 1; lines != NULL && i < lines->len; i++)
    {
      const LwInlineCall *call = &g_array_index (lines, LwInlineCall, i);
      gboolean is_first = access.places->len == 0;

      if (!lw_toolkit_owns_source (call->file))
        g_ptr_array_add (access.places,
                         lw_finding_place_new (is_first ? self->role : LW_ROLE_CALLER,
                                               is_first ? frame->function : NULL, call->file,
                                               call->line));
    }
  if (access.places->len == 0)
    g_ptr_array_add (access.places,
                     lw_finding_place_new (self->role, frame->function, frame->file, frame->line));

  g_array_append_val (self->accesses, access);
  g_array_set_size (self->device, 0);
  self->role = LW_ROLE_NONE;
  self->count = 0;
}

void
lw_sanitizer_record_add (LwSanitizerRecord *self, const char *path, const char *text)
{
  const char *name = strrchr (path, '/');

  if (g_str_has_suffix (path, "/where") || g_str_has_suffix (path, "/deviceStack/frame"))
    end_frame (self, self->device);
  else if (g_str_equal (path, "/hostStack/frame"))
    end_frame (self, self->host);
  else if (lw_text_matches (path, "(/where|/deviceStack/frame|^/hostStack/frame)/"))
    read_frame_field (&self->frame, name, text);
  else if (g_str_has_prefix (path, "/who/"))
    read_coordinate (self, path, text);
  else if (g_str_equal (path, "/kind"))
    lw_text_set (&self->kind, text);
  else if (g_str_equal (path, "/level"))
    self->is_warning = lw_text_matches (text, "^(?i)(warn|info)");
  else if (g_str_equal (path, "/what/text"))
    lw_text_set (&self->text, text);
  else if (g_str_equal (path, "/what/type"))
    lw_text_set (&self->detail, text);
  else if (g_str_equal (path, "/what/size"))
    self->size = parse_number (text, G_MAXINT64 / LW_SANITIZER_MAX_ERRORS);
  else if (g_str_equal (path, "/what/address"))
    self->bad_access.has_address =
        g_str_has_prefix (text, "0x") &&
        g_ascii_string_to_unsigned (text + 2, 16, 0, G_MAXUINT64, &self->bad_access.address, NULL);
  else if (g_str_equal (path, "/what/source") || g_str_equal (path, "/what/destination"))
    end_access (self);
  else if (g_str_equal (name, "/direction"))
    self->role = g_ascii_strcasecmp (text, "read") == 0    ? LW_ROLE_READ
                 : g_ascii_strcasecmp (text, "write") == 0 ? LW_ROLE_WRITE
                                                           : LW_ROLE_NONE;
  else if (g_str_equal (name, "/count"))
    self->count = (guint) parse_number (text, G_MAXUINT);
}

/* Takes @candidate, and gives the finding that is like it in its place and in @rest. */
static LwFinding *
get_group (LwSanitizerRecord *self,
           LwSanitizerOutput *output,
           LwFinding *candidate,
           const char *rest)
{
  g_autofree char *name = lw_text_for_display (candidate->function);
  char *key = g_strdup_printf ("%d %d %s\n%s", candidate->kind, candidate->line,
                               candidate->file != NULL ? candidate->file : name, rest);
  LwFinding *finding = g_hash_table_lookup (self->groups, key);

  if (finding == NULL)
    g_ptr_array_add (output->findings, finding = g_object_ref (candidate));
  g_hash_table_insert (self->groups, key, finding);
  g_object_unref (candidate);
  return finding;
}

static LwFinding *
new_finding (LwFindingKind kind, const Frame *frame)
{
  return lw_finding_new (kind, frame->function, frame->file, frame->line);
}

/* The finding's own place is that of a write. */
static char *
describe_race (LwFindingPlace *other)
{
  g_autofree char *place = lw_finding_place_describe (other);

  return g_strdup_printf (other->role == LW_ROLE_READ ? _ ("Write races with a read at %s")
                                                      : _ ("Write races with a write at %s"),
                          place);
}

static void
add_places (LwFinding *finding, const Access *access, GString *key)
{
  for (guint i = 0; i < access->places->len; i++)
    {
      g_autofree char *place = lw_finding_place_describe (access->places->pdata[i]);

      g_ptr_array_add (finding->places, g_object_ref (access->places->pdata[i]));
      g_string_append_printf (key, "%d %s\n", LW_FINDING_PLACE (access->places->pdata[i])->role,
                              place);
    }
}

/* The sanitizer reports a race anew for each launch and instruction, and from either side. */
static void
add_race (LwSanitizerRecord *self, LwSanitizerOutput *output, const Access *other)
{
  const Access *sides[] = { &g_array_index (self->accesses, Access, 0), other };
  const LwFindingPlace *a = *sides[0]->places->pdata;
  const LwFindingPlace *b = *sides[1]->places->pdata;
  gboolean is_reversed = a->role == b->role ? a->line > b->line : b->role == LW_ROLE_WRITE;
  LwFindingPlace *first = *sides[is_reversed]->places->pdata;
  LwFinding *finding = lw_finding_new (LW_FINDING_RACE, first->function, first->file, first->line);
  g_autoptr (GString) key = g_string_new (NULL);

  add_places (finding, sides[is_reversed], key);
  add_places (finding, sides[!is_reversed], key);
  finding = get_group (self, output, finding, key->str);
  if (finding->text == NULL)
    {
      finding->text = describe_race (*sides[!is_reversed]->places->pdata);
      finding->is_warning = TRUE;
      output->n_read++;
      output->n_warnings++;
    }
  output->n_warnings -= finding->is_warning && !self->is_warning;
  finding->is_warning &= self->is_warning;
  finding->count += MIN (MAX (other->count, 1), G_MAXUINT - finding->count);
}

static void
add_users_stack (LwSanitizerRecord *self, GPtrArray *places, GString *key)
{
  for (guint i = 0; i < self->host->len; i++)
    {
      const Frame *frame = &g_array_index (self->host, Frame, i);

      if (!is_users (frame))
        continue;
      g_ptr_array_add (places,
                       lw_finding_place_new (places->len > 0 ? LW_ROLE_CALLER : LW_ROLE_ALLOCATION,
                                             frame->function, frame->file, frame->line));
      g_string_append_printf (key, "%s:%d\n", frame->file, frame->line);
    }
}

/* A library, such as PyTorch's allocator, keeps its memory on purpose, whoever has called it. All
 * of that is one finding. */
static void
add_leak (LwSanitizerRecord *self, LwSanitizerOutput *output)
{
  const Frame *caller = find_caller (self->host);
  g_autofree char *library = caller->file == NULL && caller->module != NULL &&
                                     lw_text_matches (caller->module, "\\.so(\\.[^/]*)?$")
                                 ? g_path_get_basename (caller->module)
                                 : NULL;
  LwFinding *finding = library != NULL
                           ? lw_finding_new (LW_FINDING_LEAK, library, NULL, 0)
                           : new_finding (LW_FINDING_LEAK, find_users_frame (self->host, caller));
  g_autoptr (GString) stack = g_string_new (NULL);
  g_autofree char *size = NULL;

  if (library == NULL)
    add_users_stack (self, finding->places, stack);
  finding = get_group (self, output, finding, stack->str);
  finding->is_warning = TRUE;
  finding->count++;
  finding->size += self->size;
  output->n_read++;
  output->n_leaks++;

  size = g_strdup_printf ("%" G_GUINT64_FORMAT, finding->size);
  g_free (finding->text);
  finding->text = g_strdup_printf (
      library != NULL ? ngettext ("The library keeps %s bytes in %u allocation",
                                  "The library keeps %s bytes in %u allocations", finding->count)
                      : ngettext ("Leaked %s bytes in %u allocation",
                                  "Leaked %s bytes in %u allocations", finding->count),
      size, finding->count);
}

/* On the GPU, a library's line is better than none. */
static void
add_error (LwSanitizerRecord *self, LwSanitizerOutput *output)
{
  g_autofree char *text =
      g_strjoin (": ", self->text != NULL ? self->text : _ ("An error without a description"),
                 self->detail, NULL);
  const Frame *caller = find_caller (self->host);
  LwFinding *finding =
      self->device->len > 0
          ? new_finding (LW_FINDING_THREAD,
                         find_users_frame (self->device, &g_array_index (self->device, Frame, 0)))
          : new_finding (LW_FINDING_CALL,
                         find_users_frame (self->host, &(Frame){ caller->function }));

  finding->text = g_strdup (text);
  finding->is_warning = self->is_warning;
  finding = get_group (self, output, finding, text);
  finding->count++;
  if (self->known_axes == ALL_AXES)
    g_array_append_val (finding->bad_accesses, self->bad_access);
  output->n_read++;
  output->n_warnings += finding->is_warning;
}

void
lw_sanitizer_record_end (LwSanitizerRecord *self, LwSanitizerOutput *output)
{
  if (g_strcmp0 (self->kind, "Leak") == 0)
    add_leak (self, output);
  else if (self->accesses->len < 2)
    add_error (self, output);
  else
    for (guint i = 1; i < self->accesses->len; i++)
      add_race (self, output, &g_array_index (self->accesses, Access, i));
  reset (self);
}
