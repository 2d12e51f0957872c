/* The demo for a machine without cuda-gdb. Press F10 to step, and F5 to come round again. */

#include <stdio.h>

typedef struct
{
  float position;
  float speed;
} Ball;

int
main (void)
{
  Ball ball = { 100.0F, 0.0F };
  float heights[16] = { 0 };

  for (int tick = 0; tick < 16; tick++)
    {
      ball.speed -= 0.5F;
      ball.position += ball.speed;
      heights[tick] = ball.position; // @demo
    }

  printf ("The ball has fallen to %g.\n", heights[15]);
  return 0;
}
