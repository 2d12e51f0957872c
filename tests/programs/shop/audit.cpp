#include <cstdio>

#include "shop.h"

int main()
{
#ifdef GREETING
    std::puts(GREETING);
#endif
    std::printf("A pear costs %d.\n", price_of("pear")); // @audit
    return 3;
}
