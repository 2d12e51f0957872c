#include "core/ranks/lw-merged-stack.h"

#include <glib/gi18n.h>

#include "core/base/lw-short-name.h"
#include "core/base/lw-text.h"

typedef struct
{
  const LwFrame *frame; /* NULL at the root */
  GPtrArray *ranks;
  GPtrArray *callees; /* of Node */
} Node;

static const struct
{
  const char *name;
  const char *heading;
} kinds[] = {
  [LW_STACK_GPU] = { "gpu", N_ ("GPU: %s") },
  [LW_STACK_PYTHON] = { "python", N_ ("Python: %s") },
  [LW_STACK_HOST] = { "host", N_ ("Host: %s") },
};

static Node *
node_new (const LwFrame *frame)
{
  Node *self = g_new (Node, 1);

  *self = (Node){ frame, lw_rank_array_new (), g_ptr_array_new () };
  return self;
}

static void
node_free (gpointer data)
{
  Node *self = data;

  g_ptr_array_unref (self->ranks);
  g_ptr_array_unref (self->callees);
  g_free (self);
}

static gboolean
is_nameless (const LwFrame *frame)
{
  return frame != NULL && frame->function == NULL && frame->file == NULL;
}

char *
lw_frame_dup_key (const LwFrame *frame)
{
  g_autofree char *origin = lw_frame_dup_origin (frame);

  return g_strconcat (origin, "\t", frame->function, NULL);
}

/* @nodes owns them all, by their caller and frame. */
static Node *
get_callee (GHashTable *nodes, Node *caller, const LwFrame *frame)
{
  g_autofree char *own_key = lw_frame_dup_key (frame);
  g_autofree char *key = g_strdup_printf ("%p %s", (gpointer) caller, own_key);
  Node *callee = g_hash_table_lookup (nodes, key);

  if (callee == NULL)
    {
      callee = node_new (frame);
      g_ptr_array_add (caller->callees, callee);
      g_hash_table_insert (nodes, g_steal_pointer (&key), callee);
    }
  return callee;
}

static void
add_stack (GHashTable *nodes, Node *node, LwRank *rank, const GPtrArray *frames)
{
  g_ptr_array_add (node->ranks, lw_rank_ref (rank));
  for (guint i = frames->len; i > 0; i--)
    {
      const LwFrame *frame = g_ptr_array_index (frames, i - 1);

      if (is_nameless (frame) && is_nameless (node->frame) &&
          g_strcmp0 (frame->library, node->frame->library) == 0)
        continue;
      node = get_callee (nodes, node, frame);
      g_ptr_array_add (node->ranks, lw_rank_ref (rank));
    }
}

static int
compare_nodes (gconstpointer a, gconstpointer b)
{
  return (int) (*(Node *const *) a)->ranks->len - (int) (*(Node *const *) b)->ranks->len;
}

static void
add_line (GArray *lines, LwStackKind kind, guint depth, const LwFrame *frame, GPtrArray *ranks)
{
  g_array_append_vals (lines, &(LwStackLine){ kind, depth, frame, g_ptr_array_ref (ranks) }, 1);
}

static void
add_branch (GArray *lines, LwStackKind kind, guint depth, Node *node)
{
  add_line (lines, kind, depth, NULL, node->ranks);
  for (;; node = node->callees->pdata[0])
    {
      if (node->frame != NULL)
        add_line (lines, kind, depth, node->frame, node->ranks);
      if (node->callees->len != 1 ||
          ((Node *) node->callees->pdata[0])->ranks->len != node->ranks->len)
        break;
    }

  g_ptr_array_sort (node->callees, compare_nodes);
  for (guint i = 0; i < node->callees->len; i++)
    add_branch (lines, kind, depth + 1, node->callees->pdata[i]);
}

static void
line_clear (gpointer line)
{
  g_ptr_array_unref (((LwStackLine *) line)->ranks);
}

GArray *
lw_merged_stack_new (const GPtrArray *ranks)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (LwStackLine));

  g_array_set_clear_func (lines, line_clear);
  for (LwStackKind kind = 0; kind < LW_N_STACK_KINDS; kind++)
    {
      g_autoptr (GHashTable) nodes =
          g_hash_table_new_full (g_str_hash, g_str_equal, g_free, node_free);
      Node *root = node_new (NULL);

      for (guint i = 0; i < ranks->len; i++)
        {
          LwRank *rank = lw_rank_at (ranks, i);

          if (rank->stacks[kind] != NULL && rank->stacks[kind]->len > 0)
            add_stack (nodes, root, rank, rank->stacks[kind]);
        }
      if (root->ranks->len > 0)
        add_branch (lines, kind, 0, root);
      node_free (root);
    }
  return lines;
}

char *
lw_stack_line_dup_text (const LwStackLine *self)
{
  g_autofree char *text = NULL;

  if (self->frame != NULL)
    {
      text = lw_text_for_display (self->frame->function != NULL ? self->frame->function : "???");
      return lw_name_shorten (text, NULL);
    }
  text = lw_rank_array_describe (self->ranks);
  return self->depth == 0 ? g_strdup_printf (_ (kinds[self->kind].heading), text)
                          : g_steal_pointer (&text);
}

void
lw_json_add_merged_stack (JsonBuilder *builder, const GArray *lines)
{
  json_builder_begin_array (json_builder_set_member_name (builder, "stacks"));
  for (guint i = 0; i < lines->len;)
    {
      const LwStackLine *heading = lw_stack_line_at (lines, i);
      g_autoptr (GPtrArray) frames = g_ptr_array_new ();
      g_autofree char *names = lw_rank_array_describe (heading->ranks);

      while (++i < lines->len && lw_stack_line_at (lines, i)->frame != NULL)
        g_ptr_array_add (frames, (gpointer) lw_stack_line_at (lines, i)->frame);
      lw_json_add_string (json_builder_begin_object (builder), "kind", kinds[heading->kind].name);
      lw_json_add_int (builder, "depth", heading->depth);
      lw_json_add_rank_numbers (builder, heading->ranks);
      lw_json_add_string (builder, "names", names);
      lw_json_add_frames (builder, "frames", frames);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}
