#pragma once // @top

#define SIDES 4 // @SIDES

namespace geo {

enum class Finish {
  Matt,
  Glossy, // @Glossy
};

struct Box { // @Box
  explicit Box (float side) : width (side) {}
  float width; // @width
  float area () const;
};

struct Disc {
  float radius;
  float area () const;
};

float scale (float length);
int scale (int count);

}
