// Characters, strings and numbers that are wider than the usual ones.
#include <string>
#include <string_view>

typedef wchar_t Letter;
typedef const char *Name;
typedef unsigned __int128 Key;

struct Label {
  char16_t text[4];
  __int128 id;
};

int main() {
  const wchar_t *wide = L"wide 世界";
  const char8_t *utf8 = u8"café";
  const char16_t *utf16 = u"a\U0001F600\n";
  const char32_t *utf32 = U"\U0001F600\"";
  const Letter *letters = L"abc";
  Name name = "typed";
  const wchar_t *none = nullptr;
  wchar_t buffer[8] = L"ab";
  char16_t lone[4] = {0xd800, u'1', u'z'};
  char32_t beyond[3] = {0x110000, 0x200b};
  wchar_t full[2] = {L'x', L'y'};
  wchar_t lines[2][3] = {L"ab", L"c"};
  wchar_t world = L'世', negative = -1;
  char8_t unit8 = u8'a', lead = 0xc3;
  char16_t unit16 = u'é';
  char32_t unit32 = U'\U0001F600';
  int code = 0x4e16;
  std::wstring wide_string = L"世 string";
  std::u16string string16 = u"sixteen";
  std::u32string_view view32 = U"view";
  std::u8string string8 = u8"é";
  __int128 large = ((__int128)1 << 100) + 255, minus = -2, least = (__int128)1 << 127;
  unsigned __int128 most = ~(unsigned __int128)0;
  Key key = (Key)1 << 64;
  Label label = {u"hi", -1};
  long double tenth = 0.1L, third = 1.0L / 3, vast = 1e4000L, tiny = -1e-4000L, zero = -0.0L;
  long double undefined = __builtin_nanl(""), endless = -__builtin_infl();
  long double odd = 9007199254740993.0L;
  __float128 quad = 1.5;
  long long stamps[4] = {(1LL << 62) + 1, (1LL << 62) + 3, (1LL << 62) + 5, (1LL << 62) + 3};
  unsigned long long masks[2] = {~0ULL, ~0ULL - 2};
  _Float16 small = 0.1;
  return 0; // @ready
}
