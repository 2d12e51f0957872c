#include "shapes.h"

static int
helper () // @helper-of-shapes
{
  return 1;
}

float
geo::Box::area () const // @Box::area
{
  return width * width * helper (); // @in-method
}

float
geo::Disc::area () const // @Disc::area
{
  return 3 * radius * radius;
}

float
geo::scale (float length) // @scale-float
{
  return 2 * length;
}

int
geo::scale (int count) // @scale-int
{
  return 2 * count;
}
