#pragma once

#include "core/info/lw-filter.h"

typedef enum
{
  /* These push a value. */
  LW_OP_CONSTANT,
  LW_OP_COLUMN,
  LW_OP_SEARCH, /* for the constant, in every column */

  /* These replace one. */
  LW_OP_NOT,
  LW_OP_X,
  LW_OP_Y,
  LW_OP_Z,

  /* These take two, and give a flag. */
  LW_OP_OR,
  LW_OP_AND,
  LW_OP_CONTAINS,
  LW_OP_STARTS_WITH,
  LW_OP_ENDS_WITH,
  LW_OP_EQUAL,
  LW_OP_UNEQUAL,
  LW_OP_LESS,
  LW_OP_AT_MOST,
  LW_OP_GREATER,
  LW_OP_AT_LEAST,

  /* These take two numbers, and give one. */
  LW_OP_BIT_OR,
  LW_OP_BIT_AND,
  LW_OP_ADD,
  LW_OP_SUBTRACT,
  LW_OP_MULTIPLY,
  LW_OP_DIVIDE,
  LW_OP_REMAINDER,
} LwFilterOp;

typedef struct
{
  LwFilterOp op;
  guint column;
  LwCellValue constant;
} LwFilterStep;

/* A program for a stack machine: however long the filter, running it does not recurse. */
struct _LwFilter
{
  GArray *steps;    /* of LwFilterStep; with none, every row passes */
  GArray *searched; /* of guint: the columns that plain text is looked for in */
  GPtrArray *texts; /* of the constants */
  LwCellValue *stack;
};
