#include <cstdio>
#include <stdexcept>

#include "shop.h"

int main(int argc, char **argv)
{
    std::string fruit = "apple";
    int total = price_of(fruit + "s"); // @call
    total = discount(total); // @priced
    try {
        total += price_of("unicorn"); // @try
    } catch (const std::invalid_argument &error) {
        std::printf("%s\n", error.what()); // @catch
    }
    std::printf("%d arguments, %d cents\n", argc - 1, total);
    return 0;
}
