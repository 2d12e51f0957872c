#include <stdexcept>

#include "shop.h"

int price_of(std::string item) // @definition
{
    int letters = item.size(); // @inside
    if (item == "unicorn")
        throw std::invalid_argument("no price for " + item); // @throw
    return 100 * letters;
}
