#pragma once

#include "core/base/lw-space.h"
#include "core/values/lw-operand.h"

/* What users type: C++ with Visual Studio's additions. Parsing needs no program. */

#define LW_EXPRESSION_MAX_LENGTH 16384
#define LW_EXPRESSION_MAX_DEPTH 200
/* "@launch(3)" is a comparison of this name with 3. Only a breakpoint gives it a value. */
#define LW_LAUNCH_NAME "@launch"

/* What follows the comma in "p,3" or "n,x". */
typedef struct
{
  char *body;
  char *count; /* an expression, or NULL */
  char format; /* one of d x X o b c s e g, or 0 */
} LwWatchSyntax;

typedef struct
{
  char *name;       /* "const float" */
  char *declarator; /* "", "&", "*", "**" or "(*)[4]" */
  LwSpace space;    /* that the user named, if any */
} LwTypeName;

/* With the node's text and operands. */
typedef enum
{
  LW_NODE_NUMBER,     /* the literal */
  LW_NODE_STRING,     /* the literal */
  LW_NODE_OPERAND,    /* none: it has been evaluated already. Never from the parser */
  LW_NODE_NAME,       /* the name, with its scopes */
  LW_NODE_MEMBER,     /* the name; the owner. "p->m" is "(*p).m" */
  LW_NODE_INDEX,      /* the array and the index, which "*p" lacks */
  LW_NODE_ADDRESS,    /* the operand */
  LW_NODE_CALL,       /* the function and its arguments */
  LW_NODE_INTRINSIC,  /* a name for lw_is_intrinsic(); the argument */
  LW_NODE_CAST,       /* "reinterpret_cast" or NULL; the operand. It has a type */
  LW_NODE_SIZEOF,     /* the operand, unless it has a type */
  LW_NODE_UNARY,      /* + - ~ or !; the operand */
  LW_NODE_BINARY,     /* the operator; both operands */
  LW_NODE_LOGICAL,    /* && or ||; both operands */
  LW_NODE_CHOICE,     /* the condition and both branches */
  LW_NODE_COMMA,      /* both operands */
  LW_NODE_ASSIGNMENT, /* "" for "=", and "+" for "+="; the target and the value. Also "++n" */
  LW_NODE_POSTFIX,    /* "+" for "n++"; the target and 1 */
} LwNodeKind;

typedef struct
{
  LwNodeKind kind;
  char *text;
  LwScalar number;
  LwTypeName type;
  LwOperand operand;
  GPtrArray *operands;
  guint height;
} LwNode;

/* Only the program can tell whether "(a) * b" is a cast. */
typedef gboolean (*LwIsTypeFunc) (gconstpointer data, const char *name);

/* threadIdx and the like. */
extern const char *const lw_built_in_variables[];

/* lw-expression.c */

/* A comma outside all brackets is an error, since "1,5" is no way to write 5. Without @is_type,
 * only keywords and the standard's typedefs are known to be types. */
LwNode *
lw_expression_parse (const char *text, LwIsTypeFunc is_type, gconstpointer data, GError **error);

/* lw-node.c */
void lw_type_name_clear (LwTypeName *self);
LwNode *lw_node_new (LwNodeKind kind, const char *text);
LwNode *lw_node_new_number (LwScalar number);
LwNode *lw_node_new_operand (const LwOperand *operand);
/* Takes the operands, of which @second may be NULL. So is the result if @first is. */
LwNode *lw_node_new_operation (LwNodeKind kind, const char *text, LwNode *first, LwNode *second);
/* Without the operands, unless it @is_deep. */
LwNode *lw_node_copy (const LwNode *self, gboolean is_deep);
void lw_node_free (LwNode *self);
/* Takes @operand. */
void lw_node_add (LwNode *self, LwNode *operand);
/* NULL past the last operand. */
const LwNode *lw_node_get (const LwNode *self, guint index);
/* These two fail also for a part that would not be reached. A type view may answer a call. */
gboolean lw_node_check_no_writes (const LwNode *self, GError **error);
gboolean lw_node_check_no_calls (const LwNode *self, GError **error);
/* $readable and the like, which the expressions of type views have. */
gboolean lw_is_view_function (const char *name);
gboolean lw_fail_for_call (GError **error);

/* lw-watch-syntax.c */
void lw_watch_syntax_clear (LwWatchSyntax *self);
gboolean lw_watch_syntax_parse (LwWatchSyntax *self, const char *text, GError **error);
/* Brackets @text, unless ".member" or "[index]" can follow it as it is. */
char *lw_expression_wrap (const char *text);
/* The name at byte @offset of a line of source, with all that it is a member of: "a[i].b" for the
 * "b" of "a[i].b.c". FALSE if there is none, or it belongs to something else, such as a call. */
gboolean lw_expression_find (const char *line, gsize offset, gsize *start, gsize *end);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwWatchSyntax, lw_watch_syntax_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwTypeName, lw_type_name_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwNode, lw_node_free)
