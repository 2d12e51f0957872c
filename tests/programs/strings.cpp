// Strings of the standard library, which a debugger without Python shows as their members.
#include <string>
#include <string_view>
#include <utility>
#include <vector>

int main() {
  std::vector<std::string> words = {"one", "\xc3\xa9\n", ""};
  const std::string &alias = words[0];
  std::string_view middle = std::string_view(alias).substr(1, 1);
  std::string_view nothing;
  std::string gap = {'a', '\0', '1'};
  std::string longest(300, 'x');
  std::pair<int, std::string> entry = {1, "two"};

  return middle == nothing; // @ready
}
