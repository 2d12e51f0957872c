#include "shapes.h" // @include

int total; // @global-total

static int
helper () // @helper-of-main
{
  return total; // @use-global
}

static int
sum (int limit) // @limit
{
  int total = 0; // @local-total

  for (int i = 0; i < limit; i++) // @first-i
    total += i;                   // @use-local
  for (int i = 0; i < SIDES; i++) // @second-i
    {
      /* Größe: "}" */ total -= i; // @use-second-i
    }
  return total;
}

int
main ()
{
  geo::Box box (2);                              // @use-type
  geo::Finish finish = geo::Finish::Glossy;      // @use-enumerator
  float area = box.area () + box.width;          // @use-members
  int count = geo::scale (sum (3)) + helper ();  // @use-functions

  return finish == geo::Finish::Matt || area < count;
}
