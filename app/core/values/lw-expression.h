#pragma once

#include "core/base/lw-error.h"
#include "core/values/lw-type.h"

/* Turns what users type, in Visual Studio's syntax, into expressions for the debugger. */

#define LW_EXPRESSION_MAX_LENGTH 16384
#define LW_EXPRESSION_MAX_DEPTH 200

/* What follows the comma in "p,3" or "n,x". */
typedef struct
{
  char *body;
  char *count; /* an expression, or NULL */
  char format; /* one of d x X o b c s e g, or 0 */
} LwWatchSyntax;

/* How an expression gets at its memory. */
typedef enum
{
  LW_ACCESS_NATIVE,  /* by the program's own types, whose spaces the debugger keeps track of */
  LW_ACCESS_SPELLED, /* by a cast that names the space, which the debugger's type may not show */
  LW_ACCESS_FETCHED, /* in a struct that such a cast has read whole: right to read, not to write */
} LwAccess;

/* An expression for the debugger, and what the debugger's type for it will not tell. */
typedef struct
{
  char *text;
  LwSpace space; /* where a pointer leads, if a cast chose that */
  LwSpace home;  /* where the value itself lies, if a dereference found out */
  LwAccess access;
  gboolean is_computed; /* so it lies nowhere */
  LwStandIn stand_in;
  gboolean points_to_stand_in;
} LwOperand;

typedef struct
{
  const char *type;       /* "const float" */
  const char *declarator; /* "*", "**" or "(*)[4]" */
  LwSpace space;          /* that the user named, if any */
} LwCast;

/* The questions that only the stopped program can answer. Most rewrite the operand. */
typedef struct
{
  gboolean (*is_type) (gpointer data, const char *name);
  /* Whether a pointer may be followed unseen, as it must be if a side effect computes it. */
  gboolean (*trusts_pointers) (gpointer data);
  gboolean (*variable) (gpointer data, LwOperand *name, GError **error);
  /* The debugger follows a pointer before a '.' by itself, and a reference after it. */
  gboolean (*owner) (gpointer data, LwOperand *owner, gboolean conditional, GError **error);
  gboolean (*member) (gpointer data, LwOperand *member, GError **error);
  gboolean (*cast) (gpointer data, const LwCast *cast, LwOperand *operand, GError **error);
  /* @index is NULL for "*pointer". With @conditional, the result may never be evaluated. */
  gboolean (*dereference) (
      gpointer data, LwOperand *pointer, const char *index, gboolean conditional, GError **error);
  /* Optional. Works out "owner.name ()" without a call, or leaves @owner alone and says no. */
  gboolean (*method) (gpointer data, LwOperand *owner, const char *name);
  /* Optional. The operand is about to be computed with. */
  void (*number) (gpointer data, LwOperand *operand);
  /* Optional. Any pointers among the operands are about to be compared, subtracted or assigned. */
  gboolean (*pointers) (
      gpointer data, LwOperand *operands, guint n_operands, gboolean assigns, GError **error);
  /* Optional. Whether @target may be written to. */
  gboolean (*writable) (gpointer data, const LwOperand *target, GError **error);
} LwOracle;

/* threadIdx and its kin. */
extern const char *const lw_built_in_variables[];

void lw_watch_syntax_clear (LwWatchSyntax *self);
gboolean lw_watch_syntax_parse (LwWatchSyntax *self, const char *text, GError **error);

void lw_operand_clear (LwOperand *self);
void lw_operand_set_text (LwOperand *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void lw_operand_mark_computed (LwOperand *self);
LwSpace lw_operand_get_hidden_home (const LwOperand *self);
void lw_operand_follow (LwOperand *self, const char *index);

gboolean lw_expression_translate (const char *text,
                                  gboolean allow_side_effects,
                                  const LwOracle *oracle,
                                  gpointer data,
                                  LwOperand *result,
                                  GError **error);
char *lw_expression_translate_condition (const char *text, GError **error);
char *lw_expression_wrap (const char *text);
char *lw_expression_dup_owner (const char *text);
gboolean lw_expression_find (const char *line, gsize offset, gsize *start, gsize *end);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwWatchSyntax, lw_watch_syntax_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwOperand, lw_operand_clear)
