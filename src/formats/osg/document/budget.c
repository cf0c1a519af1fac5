// The limits on what one file may ask for.
#include "formats/osg/document/budget.h"

#include "base/error.h"

bool lr_osg_add_expense(lr_osg_budget *budget, lr_osg_expense expense, uint64_t amount, lr_error *error)
{
    static const struct {
        int limit;
        const char *what;
    } limits[LR_OSG_EXPENSES] = {
        [LR_OSG_FONTS] = {64, "fonts"},
        [LR_OSG_CHARACTERS] = {1 << 22, "characters"},
        [LR_OSG_ANIMATION_NUMBERS] = {1 << 27, "numbers in keys, weights and morphs"},
        [LR_OSG_PARTICLES] = {LR_OSG_MOST_PARTICLES, "particles, or 10000 emitters"},
    };
    budget->spent[expense] += amount;
    return budget->spent[expense] <= (uint64_t)limits[expense].limit ||
           lr_fail(error, LR_ERROR_LIMIT, "the file asks for over %d %s", limits[expense].limit, limits[expense].what);
}
