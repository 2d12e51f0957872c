namespace {
int hidden(int n) {
  return n - 1; // @inside
}
}

int main() { return hidden(1); }
